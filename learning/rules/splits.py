"""The best split of weighted rows on one column, by information gain."""

import math
from typing import NamedTuple

import numpy as np

from learning.compiled import allocating, compiled
from learning.rules.dataset import FloatArray, IntArray

EPSILON = 1e-9
MIN_SIDE_FRACTION = 0.1  # of the weight per class, which each side of a cut must have
MAX_REQUIRED_SIDE_WEIGHT = 25.0  # the cap on that requirement
MIN_PENALIZED_CATEGORIES = 256  # from here on, a nominal split must gain more than by chance


class SortedRows(NamedTuple):
    """Some rows whose value in a column is known."""

    order: IntArray  # their indices, sorted by value
    values: FloatArray  # like `labels` and `weights`, for all rows of the dataset
    labels: IntArray
    weights: FloatArray
    counts: FloatArray  # their weight by class


@compiled
def compute_information(counts: FloatArray) -> float:
    """Return the entropy of the class `counts` times their sum, in bits."""
    total = bits = 0.0
    for count in counts:
        total += count
        bits -= _x_log_x(count)
    return bits + _x_log_x(total)


@compiled
def _x_log_x(x: float) -> float:
    return x * math.log2(x) if x > EPSILON else 0.0


@allocating
def find_best_cut(rows: SortedRows, min_side_weight: float) -> tuple[int, float, int]:
    """Return the row count below the best cut, its gain in bits, and the number of valid cuts.

    A valid cut leaves `min_side_weight` on each side. If none gains, the row count is 0.
    """
    order, values, labels, weights, counts = rows
    below, above = np.zeros(len(counts)), counts.copy()
    total_weight, weight_below = counts.sum(), 0.0
    best_cut, min_bits, cut_count = 0, compute_information(counts), 0
    for cut in range(1, len(order)):
        row, next_row = order[cut - 1], order[cut]
        below[labels[row]] += weights[row]
        above[labels[row]] -= weights[row]
        weight_below += weights[row]
        if values[row] < values[next_row] and min_side_weight <= weight_below + EPSILON:
            if total_weight - weight_below + EPSILON < min_side_weight:
                break
            cut_count += 1
            bits = compute_information(below) + compute_information(above)
            if bits < min_bits - EPSILON:
                best_cut, min_bits = cut, bits
    return best_cut, compute_information(counts) - min_bits, cut_count


@allocating
def evaluate_splits(
    values: FloatArray,
    orders: IntArray,
    category_counts: IntArray,
    labels: IntArray,
    weights: FloatArray,
    class_count: int,
    min_cases: float,
) -> tuple[FloatArray, FloatArray, IntArray]:
    """Return C4.5's gain, gain ratio and row count below the cut, for each column of a node.

    `orders` has the node's rows sorted by each column, missing values last. `category_counts` is 0
    for a numeric column. A column that cannot split the node has a gain of minus infinity.
    """
    gains, ratios = np.full(len(orders), -np.inf), np.zeros(len(orders))
    cuts = np.zeros(len(orders), np.int64)
    for column in range(len(orders)):
        counts, missing_weight, known_count = np.zeros(class_count), 0.0, 0
        for row in orders[column]:
            if math.isnan(values[column, row]):
                missing_weight += weights[row]
            else:
                counts[labels[row]] += weights[row]
                known_count += 1
        rows = SortedRows(orders[column][:known_count], values[column], labels, weights, counts)
        if category_counts[column]:
            bits, sizes = _split_by_category(rows, min_cases, category_counts[column])
        else:
            bits, sizes, cuts[column] = _split_at_cut(rows, min_cases)
        sizes[-1] = missing_weight  # the rows without a value count as another branch
        if bits > -np.inf:
            gains[column] = bits / sizes.sum()
            ratios[column] = bits / compute_information(sizes)
    return gains, ratios, cuts


@allocating
def _split_at_cut(rows: SortedRows, min_cases: float) -> tuple[float, FloatArray, int]:
    side_weight = MIN_SIDE_FRACTION * float(rows.counts.sum()) / len(rows.counts)
    side_weight = max(min_cases, min(MAX_REQUIRED_SIDE_WEIGHT, side_weight))
    cut, bits, cut_count = find_best_cut(rows, side_weight)
    bits -= math.log2(max(cut_count, 1))  # the cost of encoding the cut
    sizes = np.zeros(3)  # below, above and missing
    for index in range(len(rows.order)):
        sizes[int(index >= cut)] += rows.weights[rows.order[index]]
    return bits if cut and bits > EPSILON else -np.inf, sizes, cut


@allocating
def _split_by_category(
    rows: SortedRows, min_cases: float, category_count: int
) -> tuple[float, FloatArray]:
    order, values, labels, weights, counts = rows
    branches, sizes = np.zeros((category_count, len(counts))), np.zeros(category_count + 1)
    for row in order:
        branches[int(values[row]), labels[row]] += weights[row]
        sizes[int(values[row])] += weights[row]
    bits, large_branch_count = compute_information(counts), 0
    for category in range(category_count):
        bits -= compute_information(branches[category])
        large_branch_count += sizes[category] + EPSILON >= min_cases
    if category_count >= MIN_PENALIZED_CATEGORIES:
        # Akaike's penalty, one nat per added parameter. Without it the tree memorises identifiers.
        bits -= (np.count_nonzero(sizes) - 1) * (np.count_nonzero(counts) - 1) / math.log(2)
        if bits < EPSILON:
            return -np.inf, sizes
    return bits if large_branch_count >= 2 else -np.inf, sizes
