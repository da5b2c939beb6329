"""Quinlan's C4.5: gain ratio, fractional rows for missing values, pessimistic pruning."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from statistics import NormalDist

import numpy as np

from learning.rules.binning import round_cut
from learning.rules.dataset import Dataset, FloatArray, IntArray
from learning.rules.rule import Condition, Term
from learning.rules.rulelist import RuleList
from learning.rules.scoring import build_rule_list, count_matches
from learning.rules.settings import TreeSettings
from learning.rules.splits import EPSILON, evaluate_splits

MAX_DEPTH = 200  # well within Python's recursion limit
GAIN_TOLERANCE = 1e-3  # an attribute this close to the average gain is still a candidate
PRUNING_TOLERANCE = 0.1  # a subtree must reduce the estimated errors by more than this


@dataclass
class TreeNode:
    """A node of a decision tree. A leaf has no branches."""

    counts: FloatArray  # the weight of its training rows, by class
    branches: dict[Term, TreeNode] = field(default_factory=dict)
    has_missing: bool = False  # whether a training row lacked the value that it tests

    def iterate_terms(self) -> Iterator[Term]:
        """Yield the term of every branch in the subtree."""
        for term, child in self.branches.items():
            yield term
            yield from child.iterate_terms()


def grow_tree(data: Dataset, settings: TreeSettings) -> TreeNode:
    """Grow a full tree, prune it, and return its root."""
    builder = _TreeBuilder(data, settings.min_cases)
    orders = np.argsort(builder.values, axis=1)
    root = builder.grow_node(orders, data.get_weights()[orders[0]], depth=0)
    _prune_tree(root, settings.confidence)
    return root


def predict_with_tree(root: TreeNode, data: Dataset) -> FloatArray:
    """Return probabilities by row and class. A row with a missing value follows every branch."""
    probabilities = np.zeros((len(data), len(root.counts)))

    def visit_node(node: TreeNode, rows: IntArray, weights: FloatArray) -> None:
        is_final = np.ones(len(rows), bool)  # at a leaf, or with a value that no branch has
        for term, child in node.branches.items():
            column = data.get_column(term.column).take(rows)
            branch_fraction = child.counts.sum() / node.counts.sum()
            fractions = np.where(np.isnan(column.values), branch_fraction, column.satisfies(term))
            is_final &= fractions == 0
            visit_node(child, rows[fractions > 0], (weights * fractions)[fractions > 0])
        class_rates = node.counts / node.counts.sum()
        probabilities[rows[is_final]] += np.outer(weights[is_final], class_rates)

    visit_node(root, np.arange(len(data)), np.ones(len(data)))
    return probabilities


def convert_tree_to_rules(root: TreeNode, data: Dataset) -> RuleList:
    """Return a rule for each leaf, and after a node's leaves one for rows that lack its value."""
    conditions, counts = zip(*_iterate_paths(root, {}), strict=True)
    weights = np.array(counts) + 1  # Laplace's estimate, or a leaf of two rows would be certain
    return build_rule_list(data, conditions, weights, count_matches(conditions, data).sum(axis=1))


def _iterate_paths(node: TreeNode, path: dict[str, Term]) -> Iterator[tuple[Condition, FloatArray]]:
    for term, child in node.branches.items():
        earlier = path.get(term.column, term)
        above, at_most = max(term.above, earlier.above), min(term.at_most, earlier.at_most)
        merged_term = replace(term, above=above, at_most=at_most)
        yield from _iterate_paths(child, path | {term.column: merged_term})
    if not node.branches or node.has_missing or not path:
        yield tuple(path.values()), node.counts


class _TreeBuilder:
    def __init__(self, data: Dataset, min_cases: int) -> None:
        self.data = data
        self.min_cases = float(min_cases)
        self.values = np.array([column.values for column in data.columns], float)
        self.values[self.values == -np.inf] = np.nan  # it satisfies no term
        self.category_counts = np.array([len(column.categories or ()) for column in data.columns])
        self.labels = data.labels.astype(np.int64)
        self.weights = np.zeros(len(data))  # by row, in the current node

    def grow_node(self, orders: IntArray, weights: FloatArray, depth: int) -> TreeNode:
        """`orders` has the node's rows sorted by each column; `weights` follows the first order."""
        rows = orders[0]
        counts = np.bincount(self.labels[rows], weights, len(self.data.classes)).astype(float)
        node = TreeNode(counts)
        if _count_errors(node) < EPSILON or counts.sum() < 2 * self.min_cases or depth == MAX_DEPTH:
            return node
        self.weights[rows] = weights
        column_index, terms = self._find_best_split(orders)
        column = self.data.columns[column_index].take(rows)
        is_missing = np.isnan(self.values[column_index, rows])
        node.has_missing = bool(is_missing.any())
        for term in terms:
            is_match = column.satisfies(term)
            branch_fraction = weights[is_match].sum() / weights[~is_missing].sum()
            fractions = np.where(is_missing, branch_fraction, is_match)
            is_in_child = np.zeros(len(self.data), bool)
            is_in_child[rows] = fractions > 0
            child_orders = orders[is_in_child[orders]].reshape(len(orders), -1)
            child_weights = (weights * fractions)[fractions > 0]
            node.branches[term] = self.grow_node(child_orders, child_weights, depth + 1)
        return node

    def _find_best_split(self, orders: IntArray) -> tuple[int, list[Term]]:
        """Return the column of best gain ratio and at least average gain, and its terms, if any."""
        arrays = (self.values, orders, self.category_counts, self.labels, self.weights)
        gains, ratios, cuts = evaluate_splits(*arrays, len(self.data.classes), self.min_cases)
        if gains.max() < EPSILON:
            return 0, []
        average_gain = gains[gains > -np.inf].mean()
        best = int(np.argmax(np.where(gains >= average_gain - GAIN_TOLERANCE, ratios, -1)))
        column, ordered = self.data.columns[best], self.values[best, orders[best]]
        if column.categories is not None:
            present = np.unique(ordered[~np.isnan(ordered)]).astype(int)
            return best, [Term(column.name, value=column.categories[index]) for index in present]
        cut = round_cut(*ordered[cuts[best] - 1 : cuts[best] + 1].tolist())
        return best, [Term(column.name, at_most=cut), Term(column.name, above=cut)]


def _prune_tree(node: TreeNode, confidence: float) -> float:
    """Make a leaf of each subtree that does not reduce the estimated errors, and return those."""
    weight = float(node.counts.sum())
    leaf_errors = estimate_pessimistic_errors(weight, _count_errors(node), confidence)
    tree_errors = sum(_prune_tree(child, confidence) for child in node.branches.values())
    if node.branches and tree_errors + PRUNING_TOLERANCE < leaf_errors:
        return tree_errors
    node.branches = {}
    return leaf_errors


def _count_errors(node: TreeNode) -> float:
    return float(node.counts.sum() - node.counts.max())


def estimate_pessimistic_errors(weight: float, errors: float, confidence: float) -> float:
    """Return the upper confidence limit of the `errors` in a leaf whose rows have this `weight`."""
    if errors < 1:  # the normal approximation fails here, so interpolate from the exact limit
        at_zero = weight * (1 - confidence ** (1 / weight))
        return at_zero + errors * (estimate_pessimistic_errors(weight, 1, confidence) - at_zero)
    errors += 0.5  # the continuity correction
    if errors >= weight:
        return weight
    z_score = NormalDist().inv_cdf(1 - confidence)
    z_squared = z_score * z_score
    spread = z_score * math.sqrt(errors * (1 - errors / weight) + z_squared / 4)
    return weight * (errors + z_squared / 2 + spread) / (weight + z_squared)
