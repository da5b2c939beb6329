"""The team in whole embedded matches."""

import numpy as np
import pytest

from agents.game.modes import Mode
from agents.player.team import load_team
from arena.simulator.game import Game, Lineup
from arena.simulator.play import lineup
from tests.player.play_mode_observer import PlayModeObserver

FAULT_MODES = {Mode.DROP_BALL, Mode.FREE_KICK_FAULT, Mode.CATCH_FAULT}
SHOOTOUT_ONLY = {"server::half_time": "1", "server::extra_half_time": "1"}


@pytest.mark.parametrize("team_index", [0, 1])
def test_outscores_standing_players(team_index):
    lineups = [Lineup(), Lineup()]
    lineups[team_index] = lineup(load_team())
    game = Game(*lineups, seed=1)
    game.run(2000)
    assert game.match.teams[team_index].goals >= 4
    assert game.match.teams[1 - team_index].goals == 0


@pytest.mark.parametrize("seed", range(4))
def test_kicks_off_promptly_with_a_pass(seed):
    team = load_team()
    game = Game(lineup(team), lineup(team), seed, {"server::kick_off_wait": "10"})
    game.run(70)
    assert game.match.mode == Mode.PLAY_ON
    assert abs(game.match.ball.pos) > 3


def test_takes_its_restarts_without_a_fault():
    team, observer = load_team(), PlayModeObserver()
    game = Game(lineup(team), lineup(team), seed=2)
    game.followers.append(observer)
    game.run(3500)
    assert Mode.KICK_IN in observer.modes or Mode.FREE_KICK in observer.modes
    assert not observer.modes & FAULT_MODES


def test_both_teams_score_most_of_their_penalties():
    """One shoot-out may end 3:0, so this tests the rate, whose standard error is about 0.04."""
    team, counts = load_team(), np.zeros((2, 2))
    for seed in range(36):
        game = Game(lineup(team), lineup(team), seed, SHOOTOUT_ONLY)
        game.run()
        assert not any(each.goals for each in game.match.teams)
        counts += [(each.penalties_scored, each.penalties_taken) for each in game.match.teams]
    assert (counts[:, 1] >= 108).all()
    assert (counts[:, 0] / counts[:, 1] > 0.55).all()
