import pytest

from agents.game.command import BodyCommandType, Command
from agents.game.modes import Mode
from agents.game.pitch import OURS, THEIRS
from learning.records import allocate_record
from tests.world.scenario_builder import WorldScenario


@pytest.mark.parametrize("is_executed", [True, False])
def test_a_kick_is_applied_only_if_the_command_count_rises(is_executed):
    scenario, kick = WorldScenario(), allocate_record(Command)
    scenario.set_positions(0j, 0.385)
    kick.action, kick.power, kick.direction = BodyCommandType.KICK, 100.0, 90.0
    scenario.percept.body.counts.kick += is_executed
    world = scenario.step(kick)
    assert world.ball.pos == pytest.approx(0.385 + 2.7j * is_executed)
    assert world.last_touch_side == (OURS if is_executed else 0)


def test_a_kick_by_another_player_is_detected_and_attributed():
    scenario = WorldScenario()
    scenario.set_positions(0j, 15, opponents={4: 15.7})
    world = scenario.add_see(13.2, [(4, 15.7)], ball_speed=-1.88).step()
    assert world.ball.vel == pytest.approx(-1.88, abs=0.1)
    assert world.ball.pos == pytest.approx(13.0, abs=0.15)
    assert world.last_touch_side == THEIRS


def test_a_far_balls_velocity_is_estimated_from_its_positions():
    scenario = WorldScenario()
    world = scenario.set_positions(0j, 45, opponents={4: 45.7})
    pos, vel = 45 + 0j, 2j
    for _ in range(6):
        pos, vel = pos + vel, vel * 0.94
        scenario.add_see(pos, ball_speed=float("nan")).step()
    assert world.ball.vel == pytest.approx(vel, abs=0.25)


@pytest.mark.parametrize(("ball", "is_lost"), [(10, True), (-2, True), (10j, False)])
def test_the_ball_is_lost_if_it_should_have_been_sensed(ball, is_lost):
    scenario = WorldScenario()
    scenario.set_positions(0j, ball)
    assert scenario.add_see().step().ball.is_lost == is_lost


def test_a_move_is_applied_before_any_see():
    scenario, move = WorldScenario(), allocate_record(Command)
    scenario.set_positions(0j, 5j)
    move.action, move.spot = BodyCommandType.MOVE, -20 + 5j
    scenario.percept.body.counts.move += 1
    assert scenario.add_referee_message(Mode.BEFORE_KICK_OFF).step(move).me.pos == -20 + 5j


def test_a_catch_is_followed_by_the_ban():
    scenario, catch = WorldScenario(), allocate_record(Command)
    scenario.set_positions(0j, 5j)
    scenario.step()
    catch.action = BodyCommandType.CATCH
    bans = [scenario.step(catch).me.catch_ban_cycles] + [
        scenario.step().me.catch_ban_cycles for _ in range(5)
    ]
    assert bans == [4, 3, 2, 1, 0, 0]


def test_players_without_a_unum_keep_their_identity():
    scenario = WorldScenario()
    scenario.set_positions(0j, 5j, opponents={4: 30 + 2j, 5: 30 - 1j})
    world = scenario.add_see(opponents=[(0, 30 - 0.4j), (0, 30 + 2.7j)]).step()
    assert [world.opponents[index].pos.imag for index in (3, 4)] == pytest.approx(
        [2.7, -0.4], abs=0.4
    )


def test_a_unum_identifies_a_player_that_was_tracked_without_one():
    scenario = WorldScenario()
    scenario.set_positions(0j, 5j)
    scenario.add_see(opponents=[(0, 25)]).step()
    world = scenario.add_see(opponents=[(9, 25)]).step()
    assert [opponent.number for opponent in world.opponents if opponent.is_known] == [9]


def test_a_missing_player_is_moved_out_of_the_view_cone_or_dropped():
    scenario = WorldScenario()
    world = scenario.set_positions(0j, 5j, teammates={2: 10 + 5.3j, 3: 30})
    for _ in range(4):
        scenario.add_see().step()
    assert world.teammates[1].is_known
    assert world.teammates[1].pos.imag > world.teammates[1].pos.real * 0.577
    assert not world.teammates[2].is_known


def test_an_unseen_teammate_converges_to_its_home():
    scenario = WorldScenario()
    teammate = scenario.set_positions(0j, 5j, teammates={2: -10}).teammates[1]
    teammate.home = -20 + 5j
    for _ in range(40):
        scenario.step()
    assert (teammate.pos, teammate.age) == (pytest.approx(teammate.home, abs=1.5), 40)


@pytest.mark.parametrize(
    ("ball", "opponents", "expected_x"),
    [
        (0j, {1: 50, 2: 30, 3: 20}, 30),
        (0j, {2: 30, 3: 20}, 30),  # their goalie is unknown
        (0j, {1: 25, 2: 30, 3: 20}, 25),
        (35, {1: 50, 2: 30}, 35),
        (-9, {1: 50, 2: -5}, 0),
    ],
)
def test_offside_line(ball, opponents, expected_x):
    assert WorldScenario().set_positions(9j, ball, opponents=opponents).offside_line == expected_x


def test_types_follow_the_server_and_the_coach():
    scenario = WorldScenario()
    scenario.params.types[5].kickable_margin = 0.79
    scenario.step()
    scenario.percept.our_types[6] = scenario.percept.advice.their_types[2] = 5
    world = scenario.step()
    players = [world.me, world.teammates[6], world.opponents[2], world.teammates[0]]
    assert [player.player_type.kickable_margin for player in players] == [0.79, 0.79, 0.79, 0.7]
