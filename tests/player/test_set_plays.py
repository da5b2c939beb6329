"""Decisions at stoppages. `python -m tests.player.mutants` checks that each part is tested."""

import pytest

from agents.game.command import BodyCommandType
from agents.game.modes import Mode
from agents.game.pitch import LEFT, OURS, RESTART_CLEARANCE, RIGHT, THEIRS
from agents.strategy.action import ActionType
from tests.player.scenario_builder import PlayerScenario

on_both_sides = pytest.mark.parametrize("side", [LEFT, RIGHT])


@on_both_sides
@pytest.mark.parametrize("unum", [1, 4, 11])
def test_lines_up_in_our_half(side, unum):
    scenario = PlayerScenario(unum, side).set_mode(Mode.BEFORE_KICK_OFF)
    scenario.decide(-3 - 37j, 0)
    assert scenario.command.action == BodyCommandType.MOVE
    assert scenario.command.spot.real < 0


def test_keeps_the_legal_distance_at_their_free_kick():
    scenario = PlayerScenario(6).set_mode(Mode.FREE_KICK, THEIRS)
    target = scenario.decide(-12, -10, opponents={7: -9 + 0j}, cycles=4).target
    assert abs(target + 10) > RESTART_CLEARANCE


def test_a_back_follows_an_opponent_behind_the_line_at_their_kick_in():
    opponents = {1: 50 + 0j, 5: -26 - 34.5j, 10: -45 - 27j}
    scenario = PlayerScenario(4).set_mode(Mode.KICK_IN, THEIRS)
    mark = scenario.decide(-36 - 22j, -26 - 34j, opponents=opponents, cycles=6)
    assert abs(mark.target - opponents[10]) < 3


def test_the_player_with_the_nearest_home_takes_our_kick_in():
    positions = {4: -20 + 24j, 5: -20 + 20j}
    for unum in positions:
        scenario = PlayerScenario(unum).set_mode(Mode.KICK_IN, OURS)
        action = scenario.decide(positions[unum], -20 + 34j, positions)
        assert (action.aim == ActionType.STEP_UP) == (unum == 5)


def test_a_receiver_draws_away_and_breaks_back_at_our_kick_in():
    scenario, ball_pos = PlayerScenario(8).set_mode(Mode.KICK_IN, OURS), 34j
    early = scenario.decide(8 + 22j, ball_pos, {5: -0.5 + 34j}, cycles=12).target
    late = scenario.decide(8 + 22j, ball_pos, {5: -0.5 + 34j}, cycles=12).target
    assert abs(early - ball_pos) > abs(late - ball_pos) + 2


def test_the_taker_looks_around_then_passes_and_does_not_touch_the_ball_again():
    scenario, scene = PlayerScenario(6).set_mode(Mode.FREE_KICK, OURS), (-0.5, 0, {11: 25 + 0j})
    assert scenario.decide(*scene, cycles=25).aim == ActionType.WAIT
    assert scenario.decide(*scene).aim == ActionType.PASS
    scenario.mind.world.last_touch_side = OURS
    scenario.set_mode(Mode.PLAY_ON).decide(*scene)
    assert scenario.command.action != BodyCommandType.KICK


def test_a_receiver_goes_for_a_goal_kick_before_it_leaves_the_penalty_area():
    scenario, goalie = PlayerScenario(4).set_mode(Mode.GOAL_KICK, OURS), {1: -47.5 - 9j}
    scenario.decide(-30 - 9j, -47 - 9j, goalie, cycles=3)
    scenario.mind.world.announced_pass = (0, 1, 4)
    assert scenario.decide(-30 - 9j, -44 - 9j, goalie, vel=2 + 0j).aim == ActionType.INTERCEPT


def test_penalty_takers_take_turns_from_the_highest_unum():
    scenario = PlayerScenario(10).set_mode(Mode.PENALTY_SETUP, OURS)
    assert scenario.decide(0, 10, {11: 5j}).aim == ActionType.POSITION
    scenario.set_mode(Mode.PENALTY_SCORE, OURS).decide(0, 10, {11: 5j})
    scenario.set_mode(Mode.PENALTY_SETUP, OURS)
    assert scenario.decide(0, 10, {11: 5j}).aim == ActionType.STEP_UP


@on_both_sides
@pytest.mark.parametrize("mode_side", [OURS, THEIRS])
@pytest.mark.parametrize("unum", [1, 2, 11])
def test_every_mode_gives_a_valid_command_with_no_other_player(side, mode_side, unum):
    scenario = PlayerScenario(unum, side)
    for mode in Mode:
        scenario.set_mode(mode, mode_side).decide(-20 + 5j, -19.5 + 5j, opponents={}, cycles=30)
        assert scenario.command.action != BodyCommandType.NONE
        assert abs(scenario.command.direction) <= 180
        assert 0 <= scenario.command.left.power <= 100
        assert 0 <= scenario.command.power <= 100
