"""Simulated annealing over transition tables, for the automaton that best explains noisy rounds.

A table's evidence is the log-probability of each opponent action given the earlier ones, from
smoothed counts per state. It has a closed form in the final counts. The score is the evidence minus
the table's description length, so that a misclassified action costs less than an extra state.
"""

import math
from typing import NamedTuple

import numpy as np

from learning.compiled import compiled

PRIOR_COUNT = 0.5  # Jeffreys' prior, for each action in each state
DRAWS_PER_STEP = 6  # uniform random numbers: five for the mutation, and one for its acceptance
# The probabilities of two mutations. The third redirects one transition.
NEW_START_PROBABILITY = 0.03
MERGE_PROBABILITY = 0.1


class RoundHistory(NamedTuple):
    """Rounds grouped by episode. Each episode is a separate game against the same automaton."""

    is_first: np.ndarray  # of its episode
    ours: np.ndarray
    theirs: np.ndarray
    weights: np.ndarray  # 1, or 0 for a round that only advances the state
    action_count: int  # the distinct values in `ours`
    # The log-gamma terms of the evidence, indexed by the count of an action and of a state.
    action_terms: np.ndarray
    state_terms: np.ndarray


@compiled
def fill_states(successor: np.ndarray, history: RoundHistory, states: np.ndarray) -> None:
    """Fill `states` with the state in which each round was played."""
    state = 0
    for index in range(len(states)):
        states[index] = state = 0 if history.is_first[index] else state
        state = successor[state, history.ours[index]]


@compiled
def compute_score(successor: np.ndarray, history: RoundHistory, counts: np.ndarray) -> float:
    """Return the score of `successor` in nats, and fill `counts[state, their action]`."""
    is_first, ours, theirs, weights, action_count, action_terms, state_terms = history
    counts.fill(0)
    state = np.uint64(0)  # an unsigned index needs no test for wraparound
    for index in range(len(ours)):
        if is_first[index]:
            state = np.uint64(0)
        counts[state, theirs[index]] += weights[index]
        state = np.uint64(successor[state, ours[index]])

    evidence, state_count = 0.0, 0
    for row in range(len(counts)):
        visit_count = 0
        for action in range(counts.shape[1]):
            visit_count += counts[row, action]
            evidence += action_terms[counts[row, action]]
        evidence -= state_terms[visit_count]
        state_count += visit_count > 0
    # Each transition names a state, but the numbering of all states but the first is arbitrary.
    size = max(state_count, 1)
    return evidence - (size * action_count * math.log(size) - math.lgamma(size))


@compiled
def anneal(
    tables: np.ndarray,
    history: RoundHistory,
    counts: np.ndarray,
    draws: np.ndarray,
    start_temperature: float,
) -> float:
    """Improve the first of three equal `tables`, one step per row of `draws`. Return its score.

    The temperature falls linearly to 0. Unreachable rows of a table are spare states.
    """
    best, current, trial = tables[0], tables[1], tables[2]
    best_score = current_score = compute_score(current, history, counts)
    visited_mask = _compute_visited_mask(counts)
    for step in range(len(draws)):
        if not _mutate_table(trial, visited_mask, draws[step]):
            continue
        trial_score = compute_score(trial, history, counts)
        temperature = start_temperature * (1.0 - step / len(draws))
        if trial_score - current_score < temperature * math.log(draws[step, DRAWS_PER_STEP - 1]):
            _copy_table(current, trial)
            continue
        _copy_table(trial, current)
        current_score, visited_mask = trial_score, _compute_visited_mask(counts)
        if current_score > best_score:
            best_score = current_score
            _copy_table(current, best)
    return best_score


@compiled
def _mutate_table(successor: np.ndarray, visited_mask: int, draws: np.ndarray) -> bool:
    """Apply the mutation that `draws` select. Return False if it changes no visited state."""
    state_count, action_count = successor.shape
    mutation_draw, source_draw, target_draw, action_draw, copy_draw, _ = draws
    source, target = int(source_draw * state_count), int(target_draw * state_count)
    action = int(action_draw * action_count)
    old_target = successor[source, action]
    if not visited_mask >> source & 1:
        return False
    if mutation_draw < NEW_START_PROBABILITY:
        _swap_with_start(successor, source)
        return source != 0
    if mutation_draw < NEW_START_PROBABILITY + MERGE_PROBABILITY:
        if source == target or not visited_mask >> target & 1:
            return False
        _merge_states(successor, max(source, target), min(source, target), copy_draw < 0.5)
        return True
    if not visited_mask >> target & 1:  # a spare state copies a random state or the old target
        original = int(copy_draw * 2 * state_count) if copy_draw < 0.5 else old_target
        for column in range(action_count):
            successor[target, column] = successor[original, column]
    successor[source, action] = target
    return target != old_target


@compiled
def _swap_with_start(successor: np.ndarray, start: int) -> None:
    for action in range(successor.shape[1]):
        column = successor[:, action]
        column[0], column[start] = column[start], column[0]
        for state in range(len(column)):
            if column[state] in (0, start):
                column[state] = start - column[state]


@compiled
def _merge_states(successor: np.ndarray, removed: int, kept: int, copies_row: bool) -> None:
    """Redirect all transitions to `removed` at once, as the score gains only with the last one."""
    for action in range(successor.shape[1]):
        if copies_row:
            successor[kept, action] = successor[removed, action]
        for state in range(len(successor)):
            if successor[state, action] == removed:
                successor[state, action] = kept


@compiled
def _copy_table(source: np.ndarray, target: np.ndarray) -> None:
    for state in range(len(source)):
        for action in range(source.shape[1]):
            target[state, action] = source[state, action]


@compiled
def _compute_visited_mask(counts: np.ndarray) -> int:
    mask = 1
    for state in range(len(counts)):
        for action in range(counts.shape[1]):
            if counts[state, action]:
                mask |= 1 << state
    return mask
