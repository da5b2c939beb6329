"""The ramps that a `RampModel` could gain, ranked by histograms over each column's bins."""

from collections.abc import Sequence
from itertools import combinations, product

import numpy as np

from learning.rules.binning import MISSING_BIN, BinArray
from learning.rules.bitset import pack_bits
from learning.rules.candidate_rules import sum_by_group
from learning.rules.dataset import FloatArray, IntArray
from learning.rules.ramp_model import (
    BIAS_PRECISION,
    HEIGHT_PRECISION,
    MIN_RAMP_WIDTH,
    RAMP_DTYPE,
    RampData,
    RampFit,
)

BOUND_COUNT = 12  # quantiles of a column at which a candidate can start or end
MISSING_VALUES = (0.0, 0.5, 1.0)  # of a candidate, where its column is missing
SHORTLIST_SIZE = 100


class RampCandidates:
    """Ramps between the quantiles of every column."""

    def __init__(self, data: RampData, bins: Sequence[BinArray]) -> None:
        """`bins` has the quantile bin of each row, for each of `data.columns`."""
        self.bins, self.training_rows = bins, pack_bits(data.weights > 0)
        self.by_column = [_list_ramps(index, data, row) for index, row in enumerate(bins)]

    def make_shortlist(self, fit: RampFit, sum_indices: IntArray) -> np.ndarray:
        """Return the best ramps, at most one for each sum and column, each judged in isolation."""
        shares = fit.shares[sum_indices]
        derivatives = np.vstack([shares * fit.residuals, shares**2 * fit.variances])
        row_values = np.ascontiguousarray(derivatives.T)
        best_ramps, best_gains = [], []
        for bins, (ramps, values) in zip(self.bins, self.by_column, strict=True):
            sums = np.zeros((values.shape[1], len(derivatives)))
            sum_by_group(sums, self.training_rows, bins, row_values)
            residuals, variances = np.hsplit(sums, 2)
            weighted = values @ variances
            means = weighted / (variances.sum(axis=0) + BIAS_PRECISION)
            information = values**2 @ variances - means * weighted + HEIGHT_PRECISION
            gains = (values @ residuals - means * residuals.sum(axis=0)) ** 2 / information
            best_ramps.append(ramps[gains.argmax(axis=0)])
            best_ramps[-1]["sum_index"] = sum_indices
            best_gains.append(gains.max(axis=0))
        return np.concatenate(best_ramps)[np.argsort(-np.concatenate(best_gains))[:SHORTLIST_SIZE]]


def _list_ramps(column: int, data: RampData, bins: BinArray) -> tuple[np.ndarray, FloatArray]:
    """Return the candidate ramps on a column, and their values by ramp and bin."""
    counts = np.bincount(bins)
    centres = np.bincount(bins, np.nan_to_num(data.columns[column]).clip(0, 1)) / counts.clip(1)
    present = centres[MISSING_BIN + 1 :][counts[MISSING_BIN + 1 :] > 0]
    bounds = (
        np.quantile(present, np.linspace(0, 1, BOUND_COUNT), method="nearest")
        if len(present)
        else []
    )
    pairs = combinations(np.unique(bounds), 2)
    intervals = [(low, high) for low, high in pairs if high - low >= MIN_RAMP_WIDTH] or [(0, 1)]
    missing_values = MISSING_VALUES if counts[MISSING_BIN] else MISSING_VALUES[:1]
    choices = product(intervals, missing_values)
    ramps = np.array([(0, column, 0, *ends, missing) for ends, missing in choices], RAMP_DTYPE)
    lows, highs = ramps["low"][:, np.newaxis], ramps["high"][:, np.newaxis]
    values = ((centres - lows) / (highs - lows)).clip(0, 1)
    values[:, MISSING_BIN] = ramps["missing"]
    return ramps, values
