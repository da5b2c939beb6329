"""The colony of the original Ant-Miner, which finds one rule among the uncovered rows."""

from typing import NamedTuple

import numpy as np

from learning.compiled import allocating, compiled
from learning.rules.bitset import Bitset, copy_bitset, count_intersection, popcount
from learning.rules.dataset import BoolArray, FloatArray, IntArray
from learning.rules.original_pruning import PruningBuffers, prune_rule
from learning.rules.original_terms import TermSet
from learning.rules.roulette import draw_index

MAX_REJECTED_DRAWS = 3  # consecutive ones, before all ineligible terms are filtered out
MIN_PHEROMONE = 1e-200  # after thousands of ants it would otherwise underflow to zero


class ColonyBuffers(NamedTuple):
    """The pheromone and scratch buffers of `find_rule`."""

    pheromone: FloatArray  # by term
    path: IntArray  # the current ant's terms
    covered: Bitset
    max_losses: IntArray  # by term, an upper bound on the covered rows that fail it
    open_terms: IntArray  # the terms that may still be eligible
    cumulative_weights: FloatArray  # of `open_terms`
    is_column_used: BoolArray
    pruning: PruningBuffers


@allocating
def find_rule(
    terms: TermSet, buffers: ColonyBuffers, max_ants: int, converge: int, rng: np.random.Generator
) -> tuple[IntArray, float, int]:
    """Return the best rule's terms and quality, and the ant count. Stop at `converge` repeats."""
    best_rule = previous_rule = buffers.path[:0]
    best_quality, repeat_count, ant_count = -1.0, 0, 0
    while ant_count < max_ants and repeat_count < converge:
        ant_count += 1
        length = _construct_rule(terms, buffers, rng)
        length, quality = prune_rule(buffers.path[:length], terms, buffers.pruning)
        rule = buffers.path[:length].copy()
        _deposit_pheromone(buffers.pheromone, rule, quality)
        repeat_count = repeat_count + 1 if _has_same_terms(rule, previous_rule) else 1
        previous_rule = rule
        if quality > best_quality:
            best_rule, best_quality = rule, quality
    return best_rule, best_quality, ant_count


@compiled
def _construct_rule(terms: TermSet, buffers: ColonyBuffers, rng: np.random.Generator) -> int:
    """Add terms to the path until none leaves `min_cases` rows covered, and return their number.

    Rejecting an ineligible draw gives the same distribution as testing all terms first.
    """
    copy_bitset(buffers.covered, terms.all_rows)
    buffers.is_column_used[:] = False
    total_weight, open_count, covered_count = 0.0, len(terms.rows), int(terms.class_sizes.sum())
    for term in range(open_count):
        total_weight += buffers.pheromone[term] * terms.heuristic[term]
        buffers.open_terms[term], buffers.cumulative_weights[term] = term, total_weight
        buffers.max_losses[term] = covered_count - terms.sizes[term]
    length = rejection_count = 0
    while open_count:
        term = buffers.open_terms[draw_index(buffers.cumulative_weights[:open_count], rng)]
        if _is_eligible(term, covered_count, terms, buffers):
            buffers.path[length] = term
            length, rejection_count = length + 1, 0
            buffers.is_column_used[terms.columns[term]] = True
            if buffers.max_losses[term]:
                covered_count = _intersect_bitsets(buffers.covered, terms.rows[term])
        elif rejection_count < MAX_REJECTED_DRAWS:
            rejection_count += 1
        else:
            open_count = _filter_terms(open_count, covered_count, terms, buffers)
    return length


@compiled
def _intersect_bitsets(target: Bitset, source: Bitset) -> int:
    count = 0
    for index in range(len(target)):
        target[index] &= source[index]
        count += popcount(target[index])
    return count


@compiled
def _is_eligible(term: int, covered_count: int, terms: TermSet, buffers: ColonyBuffers) -> bool:
    if buffers.is_column_used[terms.columns[term]]:
        return False
    max_loss = covered_count - terms.min_cases
    if buffers.max_losses[term] > max_loss:
        kept_count = count_intersection(buffers.covered, terms.rows[term])
        buffers.max_losses[term] = covered_count - kept_count
    return bool(buffers.max_losses[term] <= max_loss)


@compiled
def _filter_terms(
    open_count: int, covered_count: int, terms: TermSet, buffers: ColonyBuffers
) -> int:
    total_weight, count = 0.0, 0
    for term in buffers.open_terms[:open_count]:
        if _is_eligible(term, covered_count, terms, buffers):
            total_weight += buffers.pheromone[term] * terms.heuristic[term]
            buffers.open_terms[count], buffers.cumulative_weights[count] = term, total_weight
            count += 1
    return count


@compiled
def _deposit_pheromone(pheromone: FloatArray, rule: IntArray, quality: float) -> None:
    total = 1.0
    for term in rule:
        total += pheromone[term] * quality
        pheromone[term] *= 1 + quality
    for term in range(len(pheromone)):
        pheromone[term] = max(pheromone[term] / total, MIN_PHEROMONE)


@compiled
def _has_same_terms(rule: IntArray, other_rule: IntArray) -> bool:
    shared_count = 0
    for term in rule:
        for other_term in other_rule:
            shared_count += term == other_term
    return shared_count == len(rule) == len(other_rule)
