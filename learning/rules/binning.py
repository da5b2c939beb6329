"""Columns divided into a few numbered bins, the form in which the ants read them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from learning.rules.dataset import Column, FloatArray
from learning.rules.rule import Term

BinArray = NDArray[np.uint8]

MISSING_BIN = 0  # the others are numbered from 1
MAX_BINS = 64  # of a numeric column
MAX_CATEGORIES = 255  # rarer values of a nominal column count as missing
MAX_ROUNDING_EXPONENT = 300  # rounding to a higher power of ten can overflow


@dataclass(frozen=True)
class Binning:
    """The bins of a column: intervals (low, high] between `cuts`, or single categories."""

    column: Column
    cuts: tuple[float, ...] = ()
    categories: tuple[int, ...] = ()  # indices into `column.categories`

    @property
    def is_nominal(self) -> bool:
        """Whether the bins are categories."""
        return self.column.categories is not None

    def __len__(self) -> int:
        return len(self.categories) if self.is_nominal else len(self.cuts) + 1

    def assign_bins(self) -> BinArray:
        """Return the bin of each row."""
        values = self.column.values
        if self.column.categories is None:
            return ((np.searchsorted(self.cuts, values) + 1) * (values > -np.inf)).astype(np.uint8)
        bins = {category: number for number, category in enumerate(self.categories, 1)}
        numbers = [bins.get(index, MISSING_BIN) for index in range(len(self.column.categories))]
        return np.nan_to_num(self.column.map_categories(numbers), nan=MISSING_BIN).astype(np.uint8)

    def make_term(self, low: int, high: int) -> Term:
        """Return the term that holds in the bins `low` to `high`."""
        if self.column.categories is not None:
            return Term(self.column.name, value=self.column.categories[self.categories[low - 1]])
        edges = (-math.inf, *self.cuts, math.inf)
        return Term(self.column.name, edges[low - 1], edges[high])


def make_binning(
    column: Column, cuts: Sequence[float], weights: FloatArray | None = None
) -> Binning:
    """Return bins at `cuts`, thinned evenly to MAX_BINS, or for the most frequent categories."""
    if column.categories is None:
        return Binning(column, tuple(cuts[:: len(cuts) // MAX_BINS + 1]))
    is_known = ~np.isnan(column.values)
    known_weights = None if weights is None else weights[is_known]
    counts = np.bincount(column.values[is_known].astype(int), known_weights)
    frequent = np.argsort(-counts, kind="stable")[: min(MAX_CATEGORIES, np.count_nonzero(counts))]
    return Binning(column, categories=tuple(sorted(frequent.tolist())))


def find_quantile_cuts(values: FloatArray) -> list[float]:
    """Return round numbers that divide `values` into bins of about equal size."""
    ordered = np.sort(values[values > -np.inf]).astype(float)
    quantiles = np.unique(ordered)
    if len(quantiles) > MAX_BINS:
        quantiles = np.unique(ordered[np.linspace(0, len(ordered) - 1, MAX_BINS).astype(int)])
    return [round_cut(low, high) for low, high in pairwise(quantiles.tolist())]


def round_cut(low: float, high: float) -> float:
    """Return the shortest decimal in the middle half of [low, high), for readable rules."""
    width, middle = high - low, low / 2 + high / 2
    if not math.isfinite(width):
        return low
    min_digits = -math.ceil(math.log10(width))
    for digits in range(max(min_digits - 1, -MAX_ROUNDING_EXPONENT), min_digits + 3):
        cut = round(middle, digits) + 0.0  # no negative zero
        if abs(cut - middle) <= width / 4 and low <= cut < high:
            return cut
    return low  # there is no float between adjacent ones
