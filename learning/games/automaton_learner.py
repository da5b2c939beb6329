"""The general learner: any number of actions, misclassified rounds, and changing opponents."""

import functools
import math
from typing import NamedTuple

import numpy as np

from learning.games import automaton_search as search
from learning.games.automaton import Automaton, remove_unreachable
from learning.games.automaton_search import PRIOR_COUNT, RoundHistory

STATE_COUNT_LIMIT = 32  # the search keeps a bit for each state
TEMPERATURE_PER_ROUND = 0.003  # differences in score grow with the history
MIN_TEMPERATURE = 1.5
# Log-likelihood ratios that accept more than one state, and a change point. Both are tested often.
STRUCTURE_MARGIN = math.log(20.0)
CHANGE_MARGIN = math.log(20_000.0)
MIN_STRATEGY_ROUNDS = 30  # so that a few initial outliers are no strategy
CHANGE_STRIDE = 5  # rounds between candidate change points


class _NoChangeHypothesis(NamedTuple):
    """The alternative to the last change point: one automaton for the rounds on both sides."""

    first_round: int  # of the strategy before the change point
    table: np.ndarray  # the best transitions so far, for all rounds from `first_round`
    earlier_score: float  # of the rounds from `first_round` to the change point


class AutomatonLearner:
    """Fits an automaton to observed rounds, from any number of separate episodes."""

    def __init__(self, our_count: int, their_count: int, max_states: int, seed: int = 0) -> None:
        """`our_count` and `their_count` are the numbers of actions."""
        if not 1 <= max_states <= STATE_COUNT_LIMIT:
            raise ValueError(f"max_states must be from 1 to {STATE_COUNT_LIMIT}, not {max_states}")
        self.rounds: list[tuple[int, int, int]] = []  # episode, our action, their action
        self.change_points: list[int] = []  # the first round of each new strategy
        self._counts = np.zeros((1, their_count), np.int64)  # [state, their action]
        self.model = _build_model(np.zeros((1, our_count), np.int64), self._counts)
        self._fitted_rounds = np.zeros((0, 3), np.int64)
        self._order = np.zeros(0, np.int64)  # sorts `_fitted_rounds` by episode
        self._terms: list[np.ndarray] = []  # see RoundHistory
        self._no_change: _NoChangeHypothesis | None = None
        self._table = np.zeros((max_states, our_count), np.int64)  # the best transitions so far
        self._rng = np.random.default_rng(seed)
        self._episodes: dict[int, list[tuple[int, int]]] = {}

    @property
    def first_round(self) -> int:
        """The index of the first round of the opponent's current strategy."""
        return self.change_points[-1] if self.change_points else 0

    def observe_round(self, ours: int, theirs: int, episode: int = 0) -> None:
        """Append both players' actions to `episode`. The model changes only in `fit`."""
        if not (0 <= ours < self._table.shape[1] and 0 <= theirs < self._counts.shape[1]):
            raise ValueError(f"action out of range: ours={ours}, theirs={theirs}")
        self.rounds.append((episode, ours, theirs))
        self._episodes.setdefault(episode, []).append((ours, theirs))

    def get_episode(self, episode: int) -> list[tuple[int, int]]:
        """Return our action and theirs for each round of `episode`."""
        return self._episodes.get(episode, [])

    def compute_state(self, episode: int = 0) -> int:
        """Return the model's state for the next round of `episode`."""
        return self.model.compute_states(ours for ours, _ in self.get_episode(episode))[-1]

    def fit(self, step_count: int = 20_000) -> Automaton:
        """Continue the search, and return the model. It takes O(`step_count` * rounds) time."""
        if not self.rounds:
            return self.model
        if new_rounds := self.rounds[len(self._fitted_rounds) :]:
            self._fitted_rounds = np.concatenate([self._fitted_rounds, new_rounds])
        self._order = self._fitted_rounds[:, 0].argsort(kind="stable")
        self._terms = [
            np.concatenate([[0.0], np.log(prior + np.arange(len(self.rounds))).cumsum()])
            for prior in (PRIOR_COUNT, PRIOR_COUNT * self._counts.shape[1])
        ]
        recent_score = self._select_model(step_count)
        if self._no_change and self._is_false_alarm(self._no_change, recent_score, step_count):
            self.change_points.pop()
            self._table, self._no_change = self._no_change.table, None
            self._select_model(0)
        if change_point := self._find_change_point():
            earlier = self._build_history(self.first_round, change_point)
            score = self._score_table(self._table, earlier)
            self._no_change = _NoChangeHypothesis(self.first_round, self._table.copy(), score)
            self.change_points.append(change_point)
            self._select_model(step_count)
        return self.model

    def _build_history(self, start: int, stop: float = math.inf) -> RoundHistory:
        """Return all rounds, with a weight of 1 for the indices in [`start`, `stop`)."""
        episodes, ours, theirs = self._fitted_rounds[self._order].T
        is_first = np.ones(len(episodes), bool)
        is_first[1:] = episodes[1:] != episodes[:-1]
        is_counted = (start <= self._order) & (self._order < stop)
        ours, theirs, weights = (column.astype(np.uint8) for column in (ours, theirs, is_counted))
        action_count = int(np.count_nonzero(np.bincount(ours)))
        return RoundHistory(is_first, ours, theirs, weights, action_count, *self._terms)

    def _allocate_counts(self, table: np.ndarray) -> np.ndarray:
        return np.zeros((len(table), self._counts.shape[1]), np.int64)

    def _score_table(self, table: np.ndarray, history: RoundHistory) -> float:
        return search.compute_score(table, history, self._allocate_counts(table))

    def _improve_table(self, table: np.ndarray, history: RoundHistory, step_count: int) -> float:
        """Anneal `table` in place, and return its score."""
        temperature = TEMPERATURE_PER_ROUND * np.count_nonzero(history.weights)
        draws = self._rng.random((step_count, search.DRAWS_PER_STEP))
        tables, counts = np.stack([table] * 3), self._allocate_counts(table)
        score = search.anneal(tables, history, counts, draws, max(MIN_TEMPERATURE, temperature))
        table[:] = tables[0]
        return score

    def _select_model(self, step_count: int) -> float:
        history, one_state = self._build_history(self.first_round), np.zeros_like(self._table)
        baseline = self._score_table(one_state, history)
        if self._score_table(self._table, history) < baseline:
            self._table = one_state.copy()
        score = self._improve_table(self._table, history, step_count)
        table = self._table if score > baseline + STRUCTURE_MARGIN else one_state
        # The search leaves arbitrary targets in transitions that no round took. Reset them to 0.
        taken, successor = (_compute_states(table, history), history.ours), np.zeros_like(table)
        successor[taken] = table[taken]
        successor = remove_unreachable(successor)
        self._counts = self._allocate_counts(successor)
        search.compute_score(successor, history, self._counts)
        self.model = _build_model(successor, self._counts)
        return score

    def _is_false_alarm(self, no_change: _NoChangeHypothesis, score: float, steps: int) -> bool:
        """Return whether one table fits both sides better. A wrong model can mimic a change."""
        history, table = self._build_history(no_change.first_round), no_change.table
        if self._score_table(self._table, history) > self._score_table(table, history):
            table[:] = self._table
        return self._improve_table(table, history, steps) > no_change.earlier_score + score

    def _find_change_point(self) -> int:
        """Return the round from which new counts for the model's states fit better, or 0."""
        start, order = self.first_round, self._order
        history, is_recent = self._build_history(start), order >= start
        states = _compute_states(self.model.successor, history)
        block_count = (len(order) - start - 1) // CHANGE_STRIDE + 1
        block_counts = np.zeros((block_count, *self._counts.shape), np.int64)
        blocks = (order[is_recent] - start) // CHANGE_STRIDE
        np.add.at(block_counts, (blocks, states[is_recent], history.theirs[is_recent]), 1)
        earlier = block_counts.cumsum(axis=0)
        scores = _sum_evidence(earlier, history) + _sum_evidence(self._counts - earlier, history)
        first_block = min(MIN_STRATEGY_ROUNDS // CHANGE_STRIDE, block_count) - 1
        best_block = first_block + int(scores[first_block:].argmax())
        is_change = scores[best_block] >= scores[-1] + CHANGE_MARGIN
        return start + (best_block + 1) * CHANGE_STRIDE if is_change else 0


@functools.cache
def precompile_search() -> None:
    """Compile or load the search now, so that no later `fit` waits for it."""
    learner = AutomatonLearner(1, 1, 1)
    learner.observe_round(0, 0)
    learner.fit(1)


def _compute_states(successor: np.ndarray, history: RoundHistory) -> np.ndarray:
    states = np.zeros(len(history.ours), np.int64)
    search.fill_states(successor, history, states)
    return states


def _sum_evidence(counts: np.ndarray, history: RoundHistory) -> np.ndarray:
    action_terms = history.action_terms[counts].sum(axis=-1)
    return (action_terms - history.state_terms[counts.sum(axis=-1)]).sum(axis=-1)


def _build_model(successor: np.ndarray, counts: np.ndarray) -> Automaton:
    smoothed = counts + PRIOR_COUNT
    return Automaton(successor, smoothed / smoothed.sum(axis=1, keepdims=True))
