"""Equilibria, best responses, assignments and payoff tables."""

import itertools

import numpy as np
import pytest
import yaml
from scipy.optimize import linear_sum_assignment

from agents.coach.settings import ATTACKER_ACTION_NAMES, DEFAULTS_PATH
from agents.game.advice import AttackerAction
from learning.games.assignment import solve_assignment
from learning.games.automaton import Automaton
from learning.games.best_response import compute_best_average, compute_best_response
from learning.games.nash import find_equilibria, find_pure_equilibria
from learning.games.payoffs import PayoffTable


def compute_average_payoff(opponent, payoffs, policy):
    """Return the long-run payoff per round of playing `policy[state]`."""
    state, path = 0, []
    while state not in path:
        path.append(state)
        state = opponent.successor[state, policy[state]]
    cycle = path[path.index(state) :]
    return opponent.compute_rewards(payoffs)[cycle, policy[cycle]].mean()


def test_the_papers_matrix_has_one_pure_equilibrium():
    payoffs = yaml.safe_load(DEFAULTS_PATH.read_text())["payoffs"]
    game = np.array([payoffs[name] for name in ATTACKER_ACTION_NAMES], float)
    rows, columns = game[..., 0], game[..., 1]
    dribble, outplay = AttackerAction.DRIBBLE, AttackerAction.OUTPLAY
    assert find_pure_equilibria(rows, columns) == [[dribble, outplay]]
    equilibria = find_equilibria(rows, columns)
    assert any(row[dribble] == column[outplay] == 1 for row, column in equilibria)
    for row, column in equilibria:
        assert row @ rows @ column >= (rows @ column).max() - 1e-6
        assert row @ columns @ column >= (row @ columns).max() - 1e-6


def test_mixed_and_pure_equilibria_are_found():
    equilibria = find_equilibria(np.array([[3, 0], [0, 2]]), np.array([[2, 0], [0, 3]]))
    probabilities = sorted((row[0], column[0]) for row, column in equilibria)
    assert np.allclose(probabilities, [(0, 0), (0.6, 0.4), (1, 1)])


@pytest.mark.parametrize("seed", range(40))
def test_the_best_response_is_the_best_of_all_policies(seed):
    rng = np.random.default_rng(seed)
    size = rng.integers(1, 6)  # with absorbing and unreachable states, and tied payoffs
    opponent = Automaton(rng.integers(size, size=(size, 3)), rng.dirichlet([1, 1], size))
    payoffs = rng.integers(4, size=(3, 2)).astype(float)
    policies = map(np.array, itertools.product(range(3), repeat=size))
    expected = max(compute_average_payoff(opponent, payoffs, policy) for policy in policies)
    assert compute_best_average(opponent, payoffs) == pytest.approx(expected)
    response = compute_best_response(opponent, payoffs)
    assert compute_average_payoff(opponent, payoffs, response) == pytest.approx(expected)


def test_assignments_have_the_same_sum_as_scipys():
    rng = np.random.default_rng(0)
    for _ in range(200):
        row_count = rng.integers(12)
        values = rng.normal(size=(row_count, row_count + rng.integers(8))).round(rng.integers(3))
        columns = solve_assignment(values)
        assert len(set(columns)) == row_count
        expected = values[linear_sum_assignment(values, maximize=True)].sum()
        assert values[range(row_count), columns].sum() == pytest.approx(expected)


def test_a_players_matrix_is_shrunk_toward_the_teams():
    table = PayoffTable(np.full((2, 2), 4.0), player_count=3)
    initial_variance = table.compute_variances()[2, 0, 0]
    for _ in range(100):
        table.add_round(0, 0, 0, 1.0)
        table.add_round(1, 0, 0, 3.0)
    matrices = table.compute_player_matrices()
    assert matrices[:, 0, 0] == pytest.approx([1.17, 2.83, 2.0], abs=0.02)
    assert (matrices[:, 1] == 4.0).all()
    assert table.compute_variances()[2, 0, 0] < initial_variance / 100
