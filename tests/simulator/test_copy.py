"""Copies of a Game are independent and repeat it exactly."""

import copy
import pickle

import numpy as np
import pytest

from agents.game.pitch import LEFT, RIGHT
from agents.player.cycle import step
from agents.player.team import load_team
from agents.trainer.exploring_player import create_memory
from arena.simulator.game import Game, Lineup
from arena.simulator.logs import Logs
from arena.simulator.play import lineup
from arena.simulator.settings import SimulatorSettings
from arena.simulator.trainer import move_ball
from tests.simulator.chasers import CHASERS

OPTIONS = {"server::kick_off_wait": "5"}


def get_state(game):
    """Return the bytes of the match and of the players' and coaches' memories."""
    coaches = [side.coach for side in game.lineups.values() if side.coach]
    arrays = [game.matches, *game.memories.values(), *(coach.memory for coach in coaches)]
    return [np.asarray(array).tobytes() for array in arrays]


class BallRecorder:
    """A follower that holds a view of the match."""

    def __init__(self, game):
        self.ball, self.positions = game.match.ball, []

    def take_scenes(self, scenes):
        self.positions.append(complex(self.ball.pos))


@pytest.mark.parametrize("copy_game", [copy.deepcopy, copy.copy])
def test_copy_repeats_players_coaches_and_noise(copy_game):
    team = load_team()
    game = Game(lineup(team), lineup(team), 1, OPTIONS)
    game.run(60)  # the advice of cycle 30 is still pending
    state_at_copy, clone = get_state(game), copy_game(game)
    clone.run(100)
    second_clone = copy_game(clone)
    clone.run(150)
    assert get_state(game) == state_at_copy
    game.run(250)
    second_clone.run(150)
    assert clone.match.time == game.match.time > 200
    assert get_state(game) == get_state(clone) == get_state(second_clone)
    for side in (LEFT, RIGHT):
        original, copied = (each.lineups[side].coach.advice_messages for each in (game, clone))
        assert original is not copied and len(original) == len(copied) > 1


def test_views_of_a_copy_refer_to_its_own_match():
    game = Game(CHASERS, CHASERS, 1, OPTIONS)
    game.followers.append(BallRecorder(game))
    game.run(20)
    clone, ball = copy.deepcopy((game, game.followers[0].ball))
    move_ball(clone.match, 30 + 30j, 0j)
    clone.run(1)
    assert clone.followers[0].positions[-1] == ball.pos == 30 + 30j != game.match.ball.pos
    assert len(clone.followers[0].positions) == len(game.followers[0].positions) + 1


def test_view_that_was_copied_before_its_game_is_refused():
    game = Game(CHASERS, CHASERS)
    with pytest.raises(TypeError, match="copy the Game first"):
        copy.deepcopy((game.commands, game))


def test_open_logs_are_refused(tmp_path):
    game = Game(CHASERS, CHASERS)
    with (
        Logs(game, SimulatorSettings({}), ["Ants", "Bees"], tmp_path / "match.rcg", None),
        pytest.raises(TypeError, match="cannot copy this Game: its Logs are open"),
    ):
        copy.deepcopy(game)
    assert get_state(copy.deepcopy(game)) == get_state(game)


def test_extension_is_refused(tmp_path):
    (tmp_path / "extension.py").write_text("def on_ball(player):\n    return None\n")
    (tmp_path / "team.yaml").write_text("format: 1\nextension: extension.py\ncoach: off\n")
    game = Game(CHASERS, lineup(load_team(tmp_path / "team.yaml")))
    with pytest.raises(TypeError, match="a team has an extension"):
        copy.deepcopy(game)


def test_extension_behind_a_policy_is_refused(tmp_path):
    (tmp_path / "extension.py").write_text("def on_ball(player):\n    return None\n")
    (tmp_path / "team.yaml").write_text("format: 1\nextension: extension.py\n")
    memory = create_memory(load_team(tmp_path / "team.yaml"), 0.0, False, 0)
    with pytest.raises(TypeError, match="a team has an extension"):
        Game(CHASERS, Lineup(step=step, memory=memory)).take_snapshot()


def test_pickle_is_refused():
    with pytest.raises(TypeError, match="cannot pickle a Game"):
        pickle.dumps(Game(CHASERS, CHASERS))


def test_a_restored_game_repeats_whatever_was_played_in_between():
    game, reference = (Game(lineup("formica"), lineup("press"), 1, OPTIONS) for _ in range(2))
    game.run(60)  # the advice of cycle 30 is still pending
    early = game.take_snapshot()
    game.run(700)
    late = game.take_snapshot()
    reference.run(1500)
    for snapshot in (early, late, early):
        game.restore_snapshot(snapshot)
        move_ball(game.match, 30 + 30j, 0j)
        game.run(700)
        game.restore_snapshot(snapshot)
        game.run(1500 - game.cycle)
        assert get_state(game) == get_state(reference)
    for side in (LEFT, RIGHT):
        restored, expected = (each.lineups[side].coach for each in (game, reference))
        assert restored.knowledge.history == expected.knowledge.history != []
        assert len(restored.advice_messages) == len(expected.advice_messages) > 2


def test_a_game_without_coaches_or_memories_is_restored():
    game = Game(CHASERS, CHASERS, 1, OPTIONS)
    state, snapshot = get_state(game), game.take_snapshot()
    game.run(50)
    game.restore_snapshot(snapshot)
    assert get_state(game) == state


def test_the_snapshot_of_another_game_is_refused():
    game = Game(CHASERS, CHASERS)
    with pytest.raises(ValueError, match="another Game"):
        copy.deepcopy(game).restore_snapshot(game.take_snapshot())
