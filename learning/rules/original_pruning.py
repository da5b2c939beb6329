"""The original Ant-Miner's pruning, which repeatedly removes the term that helps least.

Removing a term adds the rows that fail only that term. A binary tree over the rule's terms keeps
these rows up to date, so a removal costs the depth of the tree and not the length of the rule.
Node 1 is the root, node n has the children 2n and 2n + 1, and the leaves start at the term count.
"""

from typing import NamedTuple

import numpy as np

from learning.compiled import compiled
from learning.rules.bitset import ONE, Bitset, copy_bitset, popcount
from learning.rules.dataset import BoolArray, IntArray
from learning.rules.original_terms import TermSet

ROOT = 1


class PruningBuffers(NamedTuple):
    """The scratch buffers of `prune_rule`."""

    covered: Bitset  # by node, the rows that satisfy all terms below it
    nearly_covered: Bitset  # by node, the rows that fail at most one term below it
    counted: Bitset  # the rows that are in `counts`
    counts: IntArray  # by node and class. Root: covered rows. Leaf: rows that fail only its term.
    is_redundant: BoolArray  # by leaf, whether all its counts are 0
    leaves: IntArray  # by index in the path


def allocate_pruning_buffers(terms: TermSet, max_length: int) -> PruningBuffers:
    """Return buffers for rules of at most `max_length` terms."""
    shape = (2 * max_length, len(terms.all_rows))
    return PruningBuffers(
        covered=np.zeros(shape, np.uint64),
        nearly_covered=np.zeros(shape, np.uint64),
        counted=np.zeros_like(terms.all_rows),
        counts=np.zeros((2 * max_length, len(terms.class_sizes)), np.int64),
        is_redundant=np.zeros(2 * max_length, bool),
        leaves=np.zeros(max_length, np.int64),
    )


@compiled
def prune_rule(path: IntArray, terms: TermSet, buffers: PruningBuffers) -> tuple[int, float]:
    """Remove terms from `path` while the quality does not fall. Return its length and quality."""
    length, leaves, counts = len(path), buffers.leaves, buffers.counts
    is_redundant = buffers.is_redundant
    _build_tree(path, terms, buffers)
    quality = _compute_quality(counts, np.uint64(0), terms.class_sizes)
    while length > 1:
        _count_new_rows(len(path), terms, buffers)
        weakest_index, best_quality = 0, -1.0
        for index in range(length):
            leaf = np.uint64(leaves[index])
            if is_redundant[leaf]:
                new_quality = quality
            else:
                new_quality = _compute_quality(counts, leaf, terms.class_sizes)
            if new_quality > best_quality:
                weakest_index, best_quality = index, new_quality
        if best_quality < quality:
            break
        _remove_leaf(leaves[weakest_index], terms, buffers)
        length, quality = length - 1, best_quality
        path[weakest_index], leaves[weakest_index] = path[length], leaves[length]
    return length, quality


@compiled
def _build_tree(path: IntArray, terms: TermSet, buffers: PruningBuffers) -> None:
    for index, term in enumerate(path):
        leaf = buffers.leaves[index] = len(path) + index
        buffers.is_redundant[leaf] = True
        copy_bitset(buffers.covered[leaf], terms.rows[term])
        copy_bitset(buffers.nearly_covered[leaf], terms.all_rows)
    for node in range(len(path) - 1, 0, -1):
        _merge_children(node, buffers)
    copy_bitset(buffers.counted, buffers.covered[ROOT])
    buffers.counts[: 2 * len(path)] = 0
    for label in range(len(terms.class_sizes)):
        count = 0
        for index in range(terms.class_starts[label], terms.class_starts[label + 1]):
            count += popcount(buffers.counted[index])
        buffers.counts[ROOT, label] = count


@compiled
def _merge_children(node: int, buffers: PruningBuffers) -> None:
    left, right = buffers.covered[2 * node], buffers.covered[2 * node + 1]
    nearly_left, nearly_right = (
        buffers.nearly_covered[2 * node],
        buffers.nearly_covered[2 * node + 1],
    )
    covered, nearly_covered = buffers.covered[node], buffers.nearly_covered[node]
    for index in range(len(covered)):  # one loop for both outputs would not be vectorised
        nearly_covered[index] = (left[index] & nearly_right[index]) | (
            right[index] & nearly_left[index]
        )
    for index in range(len(covered)):
        covered[index] = left[index] & right[index]


@compiled
def _remove_leaf(leaf: int, terms: TermSet, buffers: PruningBuffers) -> None:
    for label in range(len(terms.class_sizes)):
        buffers.counts[ROOT, label] += buffers.counts[leaf, label]
    copy_bitset(buffers.covered[leaf], terms.all_rows)
    node = leaf // 2
    while node:
        _merge_children(node, buffers)
        node //= 2


@compiled
def _count_new_rows(first_leaf: int, terms: TermSet, buffers: PruningBuffers) -> None:
    """Add each row that now fails only one term to the counts of that term's leaf."""
    nearly_covered, counted = buffers.nearly_covered[ROOT], buffers.counted
    for index in range(len(counted)):
        while nearly_covered[index] != counted[index]:
            new_rows = nearly_covered[index] & ~counted[index]
            node, row = ROOT, new_rows & ~(new_rows - ONE)
            while node < first_leaf:
                node = 2 * node + ((buffers.covered[2 * node, index] & row) != 0)
            buffers.is_redundant[node] = False
            _count_leaf_rows(node, terms, buffers)


@compiled
def _count_leaf_rows(leaf: int, terms: TermSet, buffers: PruningBuffers) -> None:
    nearly_covered, term_rows = buffers.nearly_covered[ROOT], buffers.covered[leaf]
    for label in range(len(terms.class_sizes)):
        count = 0
        for index in range(terms.class_starts[label], terms.class_starts[label + 1]):
            rows = nearly_covered[index] & ~term_rows[index]
            count += popcount(rows)
            buffers.counted[index] |= rows
        buffers.counts[leaf, label] = count


@compiled
def _compute_quality(counts: IntArray, leaf: np.uint64, class_sizes: IntArray) -> float:
    """Return sensitivity times specificity of the majority class without `leaf`; 0 is no leaf."""
    true_positives = positives = covered_count = row_count = 0
    for label in range(len(class_sizes)):
        count = counts[ROOT, label] + counts[leaf, label]
        covered_count += count
        row_count += class_sizes[label]
        if count > true_positives:
            true_positives, positives = count, class_sizes[label]
    negatives = row_count - positives
    if not true_positives or not negatives:
        return 0.0
    return true_positives / positives * (negatives - (covered_count - true_positives)) / negatives
