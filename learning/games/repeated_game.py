"""Learners that play a matrix game repeatedly against a hidden automaton."""

from typing import Protocol

import numpy as np

from learning.games.automaton import Automaton
from learning.games.automaton_learner import AutomatonLearner
from learning.games.best_response import compute_best_response

MAX_MODEL_STATES = 10
DISCOUNT = 0.99
FIT_INTERVAL = 100  # rounds
EPSILON = 0.005  # the probability of a random action after the exploration phase


class GamePlayer(Protocol):
    """Our side of a repeated game."""

    def choose_action(self) -> int:
        """Return our action for the next round."""

    def observe_round(self, ours: int, theirs: int) -> None:
        """Learn from both players' actions in one round."""


class BestResponder:
    """Explores at random, again after each change point, and then best-responds to its model."""

    def __init__(self, payoffs: np.ndarray, exploration_rounds: int, seed: int = 0) -> None:
        self.learner = AutomatonLearner(len(payoffs), payoffs.shape[1], MAX_MODEL_STATES, seed)
        self._payoffs, self._exploration_rounds = payoffs, exploration_rounds
        self._rng = np.random.default_rng(seed)
        self._policy, self._state = [0], 0

    def choose_action(self) -> int:
        """Return our action for the next round."""
        round_count = len(self.learner.rounds) - self.learner.first_round
        if round_count < self._exploration_rounds or self._rng.random() < EPSILON:
            return int(self._rng.integers(len(self._payoffs)))
        return self._policy[self._state]

    def observe_round(self, ours: int, theirs: int) -> None:
        """Record a round, and refit the model every FIT_INTERVAL rounds."""
        self.learner.observe_round(ours, theirs)
        self._state = self.learner.model.successor[self._state, ours]
        if len(self.learner.rounds) % FIT_INTERVAL == 0:
            policy = compute_best_response(self.learner.fit(), self._payoffs, DISCOUNT)
            self._policy, self._state = policy.tolist(), self.learner.compute_state()


def play_repeated_game(
    player: GamePlayer,
    opponent: Automaton,
    payoffs: np.ndarray,
    round_count: int,
    error_rate: float = 0.0,
    seed: int = 0,
) -> np.ndarray:
    """Return each round's payoff. `player` observes a wrong action at `error_rate`."""
    rng, action_count = np.random.default_rng(seed), payoffs.shape[1]
    thresholds = opponent.probabilities.cumsum(axis=1)[:, :-1]
    is_error = rng.random(round_count) < error_rate
    errors = is_error * rng.integers(1, action_count, size=round_count)
    round_payoffs, state = np.zeros(round_count), 0
    for index, draw in enumerate(rng.random(round_count)):
        ours, theirs = player.choose_action(), int(thresholds[state].searchsorted(draw, "right"))
        round_payoffs[index] = payoffs[ours, theirs]
        player.observe_round(ours, int(theirs + errors[index]) % action_count)
        state = opponent.successor[state, ours]
    return round_payoffs
