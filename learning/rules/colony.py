"""The default Ant-Miner's colony, which finds the best rule to insert into a list, and where.

As in cAnt-Miner, an ant draws a column by pheromone and heuristic, and then cuts it to fit the
covered rows. A rule's quality is the reduction in the log loss of the whole list, in nats.
"""

import math
from typing import NamedTuple

import numpy as np

from learning.compiled import compiled
from learning.records import Array
from learning.rules.bitset import Bitset
from learning.rules.candidate_rules import (
    CandidateRule,
    RowPartition,
    add_term,
    compute_coverage,
    count_bounds,
    remove_term,
    sum_by_group,
)
from learning.rules.dataset import FloatArray
from learning.rules.roulette import draw_index

COLUMN_DRAW_COUNT = 5  # per ant
PARTIAL_START_PROBABILITY = 0.4  # that an ant starts from a random subset of a rule's terms
TERM_DROP_PROBABILITY = 0.5  # that a term is not in that subset
ANTS_PER_ITERATION = 10  # the best of them deposits pheromone
PHEROMONE_RETENTION = 0.98  # per iteration
MIN_PHEROMONE = 1.0
SMOOTHING = 0.5  # the weight of the prior in a rule's probabilities, in rows
CURRENT, ITERATION_BEST, BEST = range(3)  # indices into `Colony.candidates`


class Colony(NamedTuple):
    """The parameters, pheromone and scratch buffers of one search."""

    heuristic: FloatArray  # by column
    pheromone: FloatArray  # by column
    max_pheromone: float
    prior: FloatArray  # by class
    min_cases: float
    max_terms: int
    bound_cost: float  # the loss reduction that each bound in a term must achieve
    candidates: Array[CandidateRule]
    cumulative_weights: FloatArray  # by column
    covered: Bitset
    sums: FloatArray  # cumulative `RowPartition.row_values` by bin or by rule, from a row of zeros


@compiled
def run_ants(
    colony: Colony,
    partition: RowPartition,
    ant_count: int,
    start_rules: Array[CandidateRule],
    cumulative_start_weights: FloatArray,
    rng: np.random.Generator,
) -> float:
    """Let each ant modify one of `start_rules`. Store the best at BEST, and return its quality."""
    candidates = colony.candidates
    best_quality = iteration_quality = -math.inf
    _update_column_weights(colony)
    for ant_number in range(1, ant_count + 1):
        candidates[CURRENT] = start_rules[draw_index(cumulative_start_weights, rng)]
        quality = _construct_rule(candidates[CURRENT], colony, partition, rng)
        bound_count = count_bounds(candidates[CURRENT : CURRENT + 1], partition.data)
        quality -= colony.bound_cost * bound_count
        if quality > iteration_quality:
            candidates[ITERATION_BEST], iteration_quality = candidates[CURRENT], quality
        if quality > best_quality:
            candidates[BEST], best_quality = candidates[CURRENT], quality
        is_iteration_end = ant_number % ANTS_PER_ITERATION == 0 or ant_number == ant_count
        if is_iteration_end and iteration_quality > 0:
            _deposit_pheromone(colony, candidates[ITERATION_BEST], iteration_quality / best_quality)
            iteration_quality = -math.inf
    return best_quality


@compiled
def _construct_rule(
    rule: CandidateRule, colony: Colony, partition: RowPartition, rng: np.random.Generator
) -> float:
    if rng.random() < PARTIAL_START_PROBABILITY:
        for term in range(rule.term_count - 1, -1, -1):
            if rng.random() < TERM_DROP_PROBABILITY:
                remove_term(rule, term)
    for _ in range(COLUMN_DRAW_COUNT):
        _fit_term(rule, draw_index(colony.cumulative_weights, rng), colony, partition)
    for term in range(rule.term_count - 1, -1, -1):  # pruning
        _fit_term(rule, rule.columns[term], colony, partition)
    return _choose_position(rule, colony, partition) if rule.term_count else -math.inf


@compiled
def _fit_term(rule: CandidateRule, column: int, colony: Colony, partition: RowPartition) -> None:
    """Give `rule` the best term on `column`, or none if no term outweighs its cost."""
    data = partition.data
    last_bin = data.bin_counts[column]
    low, high = 1, last_bin
    for term in range(rule.term_count):
        if rule.columns[term] == column:
            low, high = rule.low_bins[term], rule.high_bins[term]
            remove_term(rule, term)
            break
    if rule.term_count == colony.max_terms:
        return
    compute_coverage(colony.covered, rule, partition.remaining_rows[rule.position], data)
    sums = colony.sums[: last_bin + 2]
    sum_by_group(sums[1:], colony.covered, data.bins[column], partition.row_values)
    _accumulate_sums(sums)
    base_quality = _compute_loss_reduction(colony, 0, last_bin) if rule.term_count else -math.inf
    if data.is_nominal[column]:
        low, high, quality = _find_best_category(colony, last_bin)
    else:
        low, high, quality = _find_best_interval(colony, low, high, last_bin)
    if quality > base_quality:
        add_term(rule, column, low, high)


@compiled
def _find_best_category(colony: Colony, last_bin: int) -> tuple[int, int, float]:
    best_bin, best_reduction = 0, -math.inf
    for bin_index in range(1, last_bin + 1):
        reduction = _compute_loss_reduction(colony, bin_index, bin_index)
        if reduction > best_reduction:
            best_bin, best_reduction = bin_index, reduction
    return best_bin, best_bin, best_reduction - colony.bound_cost


@compiled
def _find_best_interval(
    colony: Colony, low: int, high: int, last_bin: int
) -> tuple[int, int, float]:
    """Return the best interval that keeps one end of `low` to `high`, and its quality."""
    best = (low, high, -math.inf)
    for bin_index in range(1, last_bin + 1):
        for first, last in ((bin_index, high), (low, bin_index)):
            bound_count = (first > 1) + (last < last_bin)
            if first <= last and bound_count:
                quality = _compute_loss_reduction(colony, first, last)
                quality -= bound_count * colony.bound_cost
                if quality > best[2]:
                    best = (first, last, quality)
    return best


@compiled
def _choose_position(rule: CandidateRule, colony: Colony, partition: RowPartition) -> float:
    """Move `rule` to where it reduces the loss most. It takes rows from all later rules."""
    last_rule = len(partition.remaining_rows) - 2
    compute_coverage(colony.covered, rule, partition.data.all_rows, partition.data)
    sums = colony.sums[: last_rule + 2]
    sum_by_group(sums[1:], colony.covered, partition.rule_indices, partition.row_values)
    _accumulate_sums(sums)
    best_reduction = -math.inf
    for position in range(last_rule + 1):
        reduction = _compute_loss_reduction(colony, position, last_rule)
        if reduction > best_reduction:
            rule.position, best_reduction = position, reduction
    return best_reduction


@compiled
def _accumulate_sums(sums: FloatArray) -> None:
    for index in range(sums.shape[1]):
        total = 0.0
        for group in range(len(sums)):
            total += sums[group, index]
            sums[group, index] = total


@compiled
def _compute_loss_reduction(colony: Colony, first: int, last: int) -> float:
    """Return the loss reduction if the groups `first` to `last` get their own probabilities."""
    upper, lower = colony.sums[last + 1], colony.sums[first]
    row_count = 0.0
    for label in range(len(colony.prior)):
        row_count += upper[label] - lower[label]
    if row_count < colony.min_cases:
        return -math.inf
    reduction = upper[-1] - lower[-1]
    for label in range(len(colony.prior)):
        count = upper[label] - lower[label]
        probability = (count + SMOOTHING * colony.prior[label]) / (row_count + SMOOTHING)
        reduction += count * math.log(probability)
    return reduction


@compiled
def _deposit_pheromone(colony: Colony, rule: CandidateRule, amount: float) -> None:
    for term in range(rule.term_count):
        colony.pheromone[rule.columns[term]] += amount
    for column in range(len(colony.pheromone)):
        retained = colony.pheromone[column] * PHEROMONE_RETENTION
        colony.pheromone[column] = min(max(retained, MIN_PHEROMONE), colony.max_pheromone)
    _update_column_weights(colony)


@compiled
def _update_column_weights(colony: Colony) -> None:
    total = 0.0
    for column in range(len(colony.pheromone)):
        total += colony.pheromone[column] * colony.heuristic[column]
        colony.cumulative_weights[column] = total
