"""A catch or a parry in the cycle of a teammate's kick, as rcssserver's CatchRef judges it."""

import pytest

from agents.game.command import BodyCommandType
from agents.game.modes import Mode
from agents.game.numbering import get_player_index
from agents.game.pitch import LEFT, NEITHER
from arena.simulator.game import Game, Lineup
from arena.simulator.trainer import move_ball, move_player, set_mode

BALL_POSITION = -45 + 0j


def play_back_pass(catch_probability, is_same_cycle, seed):
    """Players 3 and 2 kick in turn, and the goalie catches. Return the resulting game."""
    options = {"server::catch_probability": str(catch_probability), "server::auto_mode": "false"}
    game = Game(Lineup(3), Lineup(0), seed, options)
    set_mode(game.match, Mode.PLAY_ON, NEITHER)
    move_ball(game.match, BALL_POSITION, 0j)
    for unum, offset in ((1, -1.0 + 0j), (2, 0.7j), (3, -0.7j)):
        move_player(game.match, LEFT, unum, BALL_POSITION + offset, 0.0, 0j)
    for unums in [[3], [2, 1]] if is_same_cycle else [[3], [2], [1]]:
        for unum in unums:
            command = game.commands[get_player_index(LEFT, unum)]
            command.action = BodyCommandType.CATCH if unum == 1 else BodyCommandType.KICK
            command.power = command.direction = 0.0
        game.run(1)
    return game


@pytest.mark.parametrize(
    ("catch_probability", "is_same_cycle", "expected_mode"),
    [(0, True, Mode.PLAY_ON), (1, True, Mode.BACK_PASS), (0, False, Mode.BACK_PASS)],
)
def test_only_a_parry_in_the_cycle_of_the_kick_is_exempt(
    catch_probability, is_same_cycle, expected_mode
):
    modes = set()
    for seed in range(8):
        match = play_back_pass(catch_probability, is_same_cycle, seed).match
        order = list(match.command_order)
        if order.index(get_player_index(LEFT, 2)) < order.index(get_player_index(LEFT, 1)):
            modes.add(match.mode)
    assert modes == {expected_mode}
