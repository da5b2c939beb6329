"""Mor's learner and the general learner, against hidden automata."""

import numpy as np
import pytest

from arena.bench.games import run_general_trial, run_mor_trial
from learning.games.automaton import Automaton, draw_automaton
from learning.games.automaton_learner import AutomatonLearner
from learning.games.best_response import compute_best_average
from learning.games.repeated_game import BestResponder, play_repeated_game
from learning.games.simple_automaton_learner import (
    DILEMMA_PAYOFFS,
    C,
    D,
    MorLearner,
    build_three_four,
    list_simple_automata,
)

NON_SIMPLE_AUTOMATA = {
    "tit for tat": Automaton.from_outputs([[0, 1], [0, 1]], [C, D], 2),
    "always defect": Automaton.from_outputs([[0, 0]], [D], 2),
    "two rounds of punishment": Automaton.from_outputs(
        [[1, 4], [2, 4], [4, 3], [4, 0], [5, 5], [0, 0]], [C, C, C, C, D, D], 2
    ),
}


class FallbackPlayer:
    """Uses Mor's learner while it has a hypothesis, and then the general learner."""

    def __init__(self):
        self.mor, self.general = MorLearner(), BestResponder(DILEMMA_PAYOFFS, 200)

    def choose_action(self):
        return (self.mor if self.mor.hypotheses else self.general).choose_action()

    def observe_round(self, ours, theirs):
        self.mor.observe_round(ours, theirs)
        self.general.observe_round(ours, theirs)


def test_learn_3_4_probes_as_the_corrected_figure_does():
    opponent = build_three_four(2, 2).to_automaton()
    payoffs = play_repeated_game(MorLearner(), opponent, DILEMMA_PAYOFFS, 17)
    assert payoffs.tolist() == [3, 4, 1, 3, 3, 4, 4, 4, 1] + [3, 3, 4, 4] * 2


def test_mors_learner_reaches_the_cycle_payoff_of_every_simple_automaton():
    assert len(list_simple_automata(12)) == 2 * 66 + 2
    for simple in list_simple_automata(12):
        round_count, payoff, best_payoff = run_mor_trial(simple)
        assert payoff == pytest.approx(simple.cycle_payoff)
        assert payoff <= best_payoff + 1e-9
        first, second = simple.runs
        if second.expected == D and first.length and second.length:
            threes, fours = first.length, second.length
            assert round_count <= threes * (threes + 1) // 2 + 2 * threes + fours


def test_mors_learner_learns_from_actions_that_it_did_not_choose():
    hidden, learner, state = build_three_four(3, 2), MorLearner(), 0
    for action in np.random.default_rng(0).integers(2, size=300):
        learner.observe_round(action, hidden.outputs[state])
        state = hidden.successor[state][action]
    ((simple, inferred_state),) = learner.hypotheses
    assert (simple.runs, inferred_state) == (hidden.runs, state)


@pytest.mark.parametrize("name", NON_SIMPLE_AUTOMATA)
def test_the_general_learner_solves_automata_that_mors_rejects(name):
    player, opponent = FallbackPlayer(), NON_SIMPLE_AUTOMATA[name]
    payoffs = play_repeated_game(player, opponent, DILEMMA_PAYOFFS, 500)
    assert not player.mor.hypotheses
    assert payoffs[300:].mean() >= 0.95 * compute_best_average(opponent, DILEMMA_PAYOFFS)


@pytest.mark.parametrize("state_count", [2, 5, 8])
def test_the_general_learner_approaches_the_best_response_despite_errors(state_count):
    assert run_general_trial(state_count, seed=state_count) >= 0.95


def test_noise_creates_neither_states_nor_change_points():
    for seed in range(20):
        rng, learner = np.random.default_rng(seed), AutomatonLearner(5, 4, 8, seed)
        for index in range(300):
            ours, theirs = rng.integers(5), rng.choice(4, p=[0.3, 0.05, 0.5, 0.15])
            learner.observe_round(ours, theirs, episode=index % 11)
            if index % 30 == 29:
                assert len(learner.fit(2000)) == 1
        assert not learner.change_points


def test_a_new_strategy_is_detected_and_learned():
    rng = np.random.default_rng(3)
    first, second = draw_automaton(3, 5, rng), draw_automaton(4, 5, rng)
    matrix = rng.uniform(0, 4, (5, 5))
    player = BestResponder(matrix, exploration_rounds=300)
    play_repeated_game(player, first, matrix, 500, error_rate=0.1)
    payoffs = play_repeated_game(player, second, matrix, 700, error_rate=0.1, seed=1)
    assert player.learner.change_points == [pytest.approx(500, abs=15)]
    assert payoffs[400:].mean() >= 0.95 * compute_best_average(second, matrix)


def test_an_action_out_of_range_is_rejected():
    with pytest.raises(ValueError, match="action out of range: ours=0, theirs=2"):
        AutomatonLearner(2, 2, 4).observe_round(0, 2)
