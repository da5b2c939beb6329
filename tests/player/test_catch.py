"""The aimed catch area, for our goalie and in the model of the opponent's."""

import math

import pytest

from agents.game.command import BodyCommandType
from agents.game.geometry import from_polar, rotate_vector
from agents.game.modes import Mode
from tests.player.scenario_builder import PlayerScenario

GOALIE_POSITION = -48 + 0j


def decide_on_shot(offset):
    """Return the goalie's command for a fast ball at `offset` from it, which is about to pass."""
    scenario = PlayerScenario(1)
    scenario.decide(GOALIE_POSITION, GOALIE_POSITION + offset, vel=-2.8 + 0j)
    return scenario.command


@pytest.mark.parametrize("bearing", [-110, -90, -30, 0, 60, 90, 110])
def test_goalie_aims_a_corner_at_a_ball_beyond_the_catch_length(bearing):
    offset = from_polar(1.28, bearing)
    command = decide_on_shot(offset)
    assert command.action == BodyCommandType.CATCH and abs(command.direction) <= 90
    in_rectangle = rotate_vector(offset, -command.direction)
    assert 0 <= in_rectangle.real <= 1.2 and abs(in_rectangle.imag) <= 0.5


@pytest.mark.parametrize("offset", [from_polar(1.31, 80), from_polar(1.2, 120)])
def test_goalie_does_not_catch_a_ball_outside_every_rectangle(offset):
    assert decide_on_shot(offset).action != BodyCommandType.CATCH


@pytest.mark.parametrize(("own_type", "opponent_type", "length"), [(1, 0, 1.2), (0, 1, 1.56)])
def test_opponent_catch_radius_depends_on_its_own_type(own_type, opponent_type, length):
    scenario = PlayerScenario(11)
    scenario.params[0].types[1].catchable_area_l_stretch = 1.3
    scenario.percept.our_types[10] = own_type
    scenario.percept.advice.their_types[0] = opponent_type
    scenario.decide(40, 40.5, cycles=2)
    assert scenario.mind.reach_model.catch_radius == pytest.approx(math.hypot(length, 0.5))


@pytest.mark.parametrize("counter", ["tackle_expires", "foul_expires"])
@pytest.mark.parametrize(("unum", "taker_side"), [(1, -1), (11, 1), (5, 1)])
def test_frozen_player_does_not_dash_in_a_shootout(unum, taker_side, counter):
    actions = []
    for frozen_cycles in (0, 5):
        scenario = PlayerScenario(unum).set_mode(Mode.PENALTY_TAKEN, taker_side)
        setattr(scenario.percept.body, counter, frozen_cycles)
        scenario.decide(-30 + 10j, -20)
        actions.append(scenario.command.action)
    assert actions[0] == BodyCommandType.DASH and actions[1] != BodyCommandType.DASH
