"""Each player's best response to the opponent model, as biases that are 0 without evidence."""

import math
from typing import NamedTuple

import numpy as np

from agents.coach.duel_detection import DEFENDER_ACTION_COUNT, MAX_PAYOFF, DefenderAction
from agents.coach.knowledge import DuelRound, KnowledgeBase
from agents.game.advice import ATTACKER_ACTION_COUNT, MAX_STATES, AttackerAction
from agents.game.numbering import UNUMS
from learning.games.automaton import Automaton
from learning.games.automaton_learner import AutomatonLearner
from learning.games.best_response import compute_action_values
from learning.games.payoffs import PayoffTable, estimate_variance
from learning.games.simple_automaton_learner import C, D, MorLearner

# A duel as a prisoner's dilemma: keeping the ball and challenging for it are the defections.
RELEASES = (AttackerAction.PASS, AttackerAction.SHOOT)
CHALLENGES = (DefenderAction.INTERCEPT, DefenderAction.TACKLE)
DILEMMA_PLAYS = np.array([C if play in RELEASES else D for play in AttackerAction])
DILEMMA_REPLIES = np.array([D if reply in CHALLENGES else C for reply in DefenderAction])
# Mor's hypothesis is used once the general model gives a player's rounds this log-probability.
MOR_LOG_PROBABILITY = math.log(1 / 2000)

DISCOUNT = 0.8  # per round, as a player has few rounds left in a match
SEARCH_BUDGET = 400_000  # annealing steps times rounds, for each update
MAX_SEARCH_STEPS = 3000
# A play's observed payoff is biased upward, as the planner chooses it in suitable positions, which
# it has already evaluated. The planner cannot know the opponent's next state.
PAYOFF_WEIGHT = 0.15
STATE_VALUE_WEIGHT = 2.0  # a payoff is clamped and ends at the next touch, so it understates this
MEAN_WEIGHT = 5.0  # rounds that a play's overall mean payoff counts as in each state
# Fixed standard normal samples, to propagate standard errors.
SAMPLE_COUNT, MATRIX_SHAPE = 32, (ATTACKER_ACTION_COUNT, DEFENDER_ACTION_COUNT)
MATRIX_NOISE = np.random.default_rng(0).standard_normal((SAMPLE_COUNT, *MATRIX_SHAPE))
STATE_NOISE = np.random.default_rng(1).standard_normal((SAMPLE_COUNT, MAX_STATES))
# The standard errors that are subtracted from an advantage.
PLAY_MARGIN, CHALLENGE_MARGIN = 1.0, 2.0
FULL_BIAS_ADVANTAGE = 0.5  # the remaining advantage, in payoff, that gives a bias of 1


class OpponentModel(NamedTuple):
    """The automaton that one of our players faces, and its current state."""

    automaton: Automaton
    state: int
    learner: str  # "Mor" or "general"


class DuelAdvisor:
    """Runs Mor's learner for each player, and one general learner on the rounds of all."""

    def __init__(self, knowledge: KnowledgeBase, max_states: int) -> None:
        self.general_learner = AutomatonLearner(*MATRIX_SHAPE, max_states)
        self._knowledge, self._is_stateless = knowledge, max_states == 1
        self._mor_learners = {unum: MorLearner(MAX_STATES - 1) for unum in UNUMS}
        self._match = knowledge.compute_next_match()
        for match, unum, play, reply, _ in knowledge.history:
            self.general_learner.observe_round(play, reply, _get_episode(match, unum))
        self.general_learner.fit()  # there is time for a full search before the match
        self._fitted_count = len(knowledge.history)

    def add_attack(self, unum: int, play: int, reply: int, payoff: float) -> None:
        """Record a duel in which our player `unum` had the ball."""
        self._knowledge.attack.add_round(UNUMS.index(unum), play, reply, payoff)
        self._knowledge.history.append(DuelRound(self._match, unum, play, reply, payoff))
        self.general_learner.observe_round(play, reply, _get_episode(self._match, unum))
        ours, theirs = int(DILEMMA_PLAYS[play]), int(DILEMMA_REPLIES[reply])
        self._mor_learners[unum].observe_round(ours, theirs)

    def get_rounds(self, unum: int) -> list[tuple[int, int]]:
        """Return the (play, reply) pairs of our player `unum` in this match."""
        return self.general_learner.get_episode(_get_episode(self._match, unum))

    def update_models(self) -> list[OpponentModel]:
        """Fit any new rounds, and return the model of each player, in unum order."""
        round_count = len(self.general_learner.rounds)
        if round_count > self._fitted_count:
            self._fitted_count = round_count
            self.general_learner.fit(min(MAX_SEARCH_STEPS, SEARCH_BUDGET // round_count))
        return [self._select_model(unum) for unum in UNUMS]

    def write_policies(self, advice: np.ndarray) -> None:
        """Set `state`, `successor` and `bias` in the eleven Advice records."""
        models = self.update_models()
        intercept_biases = _compute_challenge_biases(self._knowledge.defence)
        for automaton in {model.automaton for model in models}:
            players = [index for index, model in enumerate(models) if model.automaton is automaton]
            biases = self._compute_play_biases(automaton)
            biases[..., AttackerAction.INTERCEPT] = intercept_biases[:, None]
            advice["bias"][players, : len(automaton)] = biases[players]
            advice["successor"][players, : len(automaton)] = automaton.successor
        advice["state"] = [model.state for model in models]

    def _select_model(self, unum: int) -> OpponentModel:
        hypotheses, general = self._mor_learners[unum].hypotheses, self.general_learner
        if self._is_stateless or not hypotheses or self._is_explained_by_general_model(unum):
            state = general.compute_state(_get_episode(self._match, unum))
            return OpponentModel(general.model, state, "general")
        simple, state = hypotheses[0]
        # The replies that map to one dilemma action keep their observed frequencies.
        reply_counts = self._knowledge.attack.rounds.sum(axis=(0, 1)) + 1.0
        weights = reply_counts * np.equal.outer(simple.outputs, DILEMMA_REPLIES)
        probabilities = weights / weights.sum(axis=1, keepdims=True)
        successor = np.array(simple.successor)[:, DILEMMA_PLAYS]
        return OpponentModel(Automaton(successor, probabilities), state, "Mor")

    def _is_explained_by_general_model(self, unum: int) -> bool:
        model, state, log_probability = self.general_learner.model, 0, 0.0
        is_same_action = np.equal.outer(DILEMMA_REPLIES, DILEMMA_REPLIES)
        probabilities = (model.probabilities @ is_same_action).tolist()
        for play, reply in self.get_rounds(unum):
            log_probability += math.log(probabilities[state][reply])
            state = model.successor[state, play]
        return log_probability > MOR_LOG_PROBABILITY

    def _compute_play_biases(self, opponent: Automaton) -> np.ndarray:
        """Return biases [player, state, play], from each play's advantage over the team's mix."""
        table, start = self._knowledge.attack, self.general_learner.first_round
        values, errors = _estimate_state_values(opponent, self._knowledge.history, start)
        counts = table.rounds.sum(axis=(0, 2))
        matrix_errors = np.sqrt(table.compute_variances().mean(axis=0))
        matrix_samples = table.compute_team_matrix() + matrix_errors * MATRIX_NOISE
        value_samples = values + errors * STATE_NOISE[:, : len(opponent)]
        samples = _compute_advantages(opponent, matrix_samples, value_samples, counts)
        advantages = _compute_advantages(opponent, table.compute_player_matrices(), values, counts)
        return _convert_to_biases(advantages, PLAY_MARGIN * samples.std(axis=0)) * (counts > 0)


def _estimate_state_values(
    opponent: Automaton, history: list[DuelRound], start: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return each state's excess payoff for the team's mix of plays, and its standard error.

    The payoff matrices see only the reply in a duel's first cycle, which says little about the
    defence. The rounds before the index `start` only advance the players' states.
    """
    successor, cells = opponent.successor.tolist(), []  # indices of a flat [state, play] table
    states: dict[tuple[int, int], int] = {}
    for match, unum, play, _, _ in history:
        state = states.get((match, unum), 0)
        cells.append(state * ATTACKER_ACTION_COUNT + play)
        states[match, unum] = successor[state][play]
    payoffs, shape = np.array([duel.payoff for duel in history[start:]]), opponent.successor.shape
    counts, totals = (
        np.bincount(np.array(cells[start:], int), weights, opponent.successor.size).reshape(shape)
        for weights in (None, payoffs)
    )
    play_counts = counts.sum(axis=0)
    mix, means = play_counts / max(len(payoffs), 1), totals.sum(axis=0) / play_counts.clip(1)
    gains = (totals - counts * means) / (counts + MEAN_WEIGHT)

    residual_sum = payoffs @ payoffs - (totals**2 / counts.clip(1)).sum()
    variance = estimate_variance(residual_sum, len(payoffs) - int(np.count_nonzero(counts)))
    return gains @ mix, np.sqrt(variance / (counts + MEAN_WEIGHT) @ mix**2)


def _compute_advantages(
    opponent: Automaton, matrices: np.ndarray, state_values: np.ndarray, play_counts: np.ndarray
) -> np.ndarray:
    """Return advantages [matrix, state, play] under the best response."""
    mix = play_counts / max(play_counts.sum(), 1.0)
    payoffs = opponent.compute_rewards(matrices)
    gains = PAYOFF_WEIGHT * (payoffs - (payoffs @ mix)[..., None])
    gains = np.where(play_counts > 0, gains, -MAX_PAYOFF)  # never choose on the prior alone
    rewards = STATE_VALUE_WEIGHT * state_values[..., None] + gains
    values = compute_action_values(opponent.successor, rewards, DISCOUNT)
    return values - (values @ mix)[..., None]


def _compute_challenge_biases(table: PayoffTable) -> np.ndarray:
    """Return each defender's bias, from the advantage of CHALLENGES over the other replies."""
    counts = table.rounds.sum(axis=0)
    challenges, others = counts * (DILEMMA_REPLIES == D), counts * (DILEMMA_REPLIES == C)
    if not challenges.any() or not others.any():
        return np.zeros(len(UNUMS))
    contrast = challenges / challenges.sum() - others / others.sum()
    advantages = (table.compute_player_matrices() * contrast).sum(axis=(1, 2))
    errors = np.sqrt((table.compute_variances() * contrast**2).sum(axis=(1, 2)))
    return _convert_to_biases(advantages, CHALLENGE_MARGIN * errors)


def _convert_to_biases(advantages: np.ndarray, margins: np.ndarray) -> np.ndarray:
    excess = np.maximum(np.abs(advantages) - margins, 0.0)
    return np.sign(advantages) * np.minimum(excess / FULL_BIAS_ADVANTAGE, 1.0)


def _get_episode(match: int, unum: int) -> int:
    return match * len(UNUMS) + UNUMS.index(unum)
