"""95% intervals, and the sequential test of whether one variant is the better."""

import enum
import functools
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
lazy from scipy.special import betaincinv, stdtrit

ALPHA = 0.05
# The boundary falls as pairs ** -0.1: between Pocock's and O'Brien and Fleming's, after Wang and
# Tsiatis. It stops early on a large difference and keeps most of its power for the cap.
BOUNDARY_SLOPE = 0.1
SIMULATED_SERIES_COUNT = 20_000
MIN_PAIRS = 6  # equal teams win or lose all of n pairs with probability 2 / 2**n, above ALPHA at 5


class Interval(NamedTuple):
    """A confidence interval."""

    low: float
    high: float


class Verdict(enum.StrEnum):
    """How the team compares with its baseline."""

    BETTER = "better"
    WORSE = "worse"
    UNDECIDED = "undecided"


def compute_mean_interval(values: Sequence[float]) -> Interval | None:
    """Return Student's interval of the mean, or None if all `values` are equal."""
    if len(set(values)) < 2:
        return None
    mean, standard_error = float(np.mean(values)), np.std(values, ddof=1) / math.sqrt(len(values))
    half_width = float(stdtrit(len(values) - 1, 1 - ALPHA / 2) * standard_error)
    return Interval(mean - half_width, mean + half_width)


def compute_proportion_interval(count: int, total: int) -> Interval:
    """Return the Clopper-Pearson interval, which holds for a small `total` and a `count` of 0."""
    low = betaincinv(count, total - count + 1, ALPHA / 2) if count else 0
    high = betaincinv(count + 1, total - count, 1 - ALPHA / 2) if count < total else 1
    return Interval(float(low), float(high))


class SequentialTest:
    """Tests after every pair of matches, with a false positive rate of ALPHA for a whole series.

    Between equal teams the difference in a pair is as likely to be d as -d. So its sum over the
    root of its sum of squares walks in nearly the same way whatever the scores are like, and the
    boundary is set so that 5% of such walks cross it before the cap.
    """

    def __init__(self, max_pairs: int) -> None:
        self.max_pairs = max_pairs
        self.pair_count = 0
        self.verdict = Verdict.UNDECIDED
        self._sum = self._square_sum = 0.0

    @property
    def is_finished(self) -> bool:
        """Whether there is a verdict, or `max_pairs` is reached."""
        return self.verdict != Verdict.UNDECIDED or self.pair_count >= self.max_pairs

    @property
    def mean(self) -> float:
        """The mean difference of a pair, in goals."""
        return self._sum / max(self.pair_count, 1)

    def add_difference(self, difference: float) -> None:
        """Add the goal `difference` of one pair, and update the verdict."""
        self.pair_count += 1
        self._sum += difference
        self._square_sum += difference**2
        if abs(self._sum) > self._compute_boundary() * math.sqrt(self._square_sum):
            self.verdict = Verdict.BETTER if self._sum > 0 else Verdict.WORSE

    def compute_interval(self) -> Interval | None:
        """Return the true means that the test would not reject now, allowing for repeated tests."""
        if not self.pair_count or self.pair_count <= (boundary := self._compute_boundary()) ** 2:
            return None
        squared_deviations = max(self._square_sum - self._sum * self.mean, 0)
        variance = squared_deviations / (self.pair_count * (self.pair_count - boundary**2))
        half_width = boundary * math.sqrt(variance)
        return Interval(self.mean - half_width, self.mean + half_width)

    def _compute_boundary(self) -> float:
        return _simulate_boundary_height(self.max_pairs) * self.pair_count**-BOUNDARY_SLOPE


@functools.cache
def _simulate_boundary_height(max_pairs: int) -> float:
    """Return a height that holds for normal differences and for the coarsest, +1 or -1."""
    rng = np.random.default_rng(0)
    sums, squares, peaks = np.zeros((3, 2, SIMULATED_SERIES_COUNT))
    for pair_count in range(1, max_pairs + 1):
        normal = rng.standard_normal(SIMULATED_SERIES_COUNT)
        differences = np.stack([normal, np.sign(normal)])
        sums += differences
        squares += differences**2
        peaks = np.maximum(peaks, abs(sums) / np.sqrt(squares) * pair_count**BOUNDARY_SLOPE)
    tolerance = 1e-9  # a walk that only touches the boundary has not crossed it
    return float(np.quantile(peaks, 1 - ALPHA, axis=1, method="higher").max()) + tolerance
