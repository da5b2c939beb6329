import pytest

from agents.game.modes import Mode, RefereeEvent
from agents.game.pitch import LEFT, OURS, RIGHT, THEIRS
from tests.world.scenario_builder import WorldScenario

pytestmark = pytest.mark.parametrize("side", [LEFT, RIGHT])


def test_kick_off_side(side):
    scenario = WorldScenario(side=side)
    assert scenario.step().referee.kick_off_side == LEFT * side
    referee = scenario.add_referee_message(Mode.GOAL, side, 2).step().referee
    assert (referee.kick_off_side, referee.our_goals, referee.their_goals) == (THEIRS, 2, 0)
    scenario.add_referee_message(RefereeEvent.HALF_TIME).add_referee_message(
        Mode.BEFORE_KICK_OFF
    ).step()
    assert referee.kick_off_side == RIGHT * side
    scenario.add_referee_message(RefereeEvent.TIME_EXTENDED).add_referee_message(
        Mode.BEFORE_KICK_OFF
    ).step()
    assert referee.kick_off_side == LEFT * side


def test_goalie_holds_only_in_the_free_kick_after_a_catch(side):
    scenario = WorldScenario(side=side)
    scenario.add_referee_message(RefereeEvent.GOALIE_CATCH_BALL, -side).step()
    referee = scenario.add_referee_message(Mode.FREE_KICK, -side).step().referee
    assert (referee.goalie_holds, referee.side) == (True, THEIRS)
    scenario.add_referee_message(Mode.PLAY_ON).add_referee_message(Mode.FREE_KICK, -side).step()
    assert not referee.goalie_holds


def test_a_sent_off_player_becomes_unknown(side):
    scenario = WorldScenario(side=side)
    world = scenario.set_positions(0j, 5j, opponents={4: 10, 5: 20})
    scenario.add_referee_message(RefereeEvent.RED_CARD, -side, 4).step()
    assert [opponent.number for opponent in world.opponents if opponent.is_known] == [5]


@pytest.mark.parametrize(
    ("mode", "taker_side", "expected_pos"),
    [
        (Mode.KICK_OFF, THEIRS, 0j),
        (Mode.CORNER_KICK, OURS, 51.5 - 33j),
        (Mode.GOAL_KICK, THEIRS, 47 - 9.16j),
        (Mode.KICK_IN, OURS, 50 - 34j),
    ],
)
def test_ball_position_at_a_restart(side, mode, taker_side, expected_pos):
    scenario = WorldScenario(side=side)
    scenario.set_positions(0j, 50 - 30j, vel=-2j)
    world = scenario.add_referee_message(mode, taker_side * side).step()
    assert (world.ball.pos, world.ball.vel) == (pytest.approx(expected_pos), 0j)
    assert world.last_touch_side == taker_side


@pytest.mark.parametrize("end", [LEFT, RIGHT])
def test_the_frame_changes_with_each_shootout_kick(side, end):
    scenario = WorldScenario(side=side)
    goal = -52.5 * end * side
    world = scenario.set_positions(0.9 * goal, 0j)
    scenario.add_referee_message(RefereeEvent.PENALTY_ONFIELD, end).add_referee_message(
        Mode.PENALTY_SETUP, side
    ).step()
    assert (world.me.pos, world.ball.pos) == pytest.approx((0.9 * 52.5, 10.0))
    scenario.add_referee_message(Mode.PENALTY_MISS, side).add_referee_message(
        Mode.PENALTY_SETUP, -side
    ).step()
    assert (world.me.pos, world.ball.pos) == pytest.approx((-0.9 * 52.5, -10.0))
    assert (world.referee.our_penalties, world.referee.their_penalties) == (1, 0)
