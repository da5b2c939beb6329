"""Decisions on the ball. `python -m tests.player.mutants` checks that each part is tested."""

import pytest

from agents.game.advice import AttackerAction
from agents.game.command import BodyCommandType
from agents.game.geometry import scale_to_length
from agents.game.pitch import LEFT, RIGHT
from agents.player.memory import make_context, view_memory
from agents.skills.intermediate.kick_to_point import TWO_KICK_SPEED
from agents.strategy.action import Action, ActionType
from agents.strategy.planner.lookahead import evaluate_next_action
from agents.strategy.state import HOLD_SLOT, SHORT_PASS_SLOTS
from learning.records import allocate_record
from tests.player.scenario_builder import DISTANT_DEFENDERS, PlayerScenario, mirror

on_both_sides = pytest.mark.parametrize("side", [LEFT, RIGHT])
on_both_flanks = pytest.mark.parametrize("y_sign", [1, -1])  # so that no tie passes by chance


def make_passer(**tactics):
    """Return a player that only passes, and whose values ignore the players' positions."""
    return PlayerScenario(team="handset", dribble_worth=0, hold_worth=0, shot_worth=0.9, **tactics)


@on_both_sides
def test_shoots_at_the_corner_that_the_goalie_has_left(side):
    shot = PlayerScenario(11, side).decide(44, 44.5, opponents={1: 51 + 4j})
    assert shot.aim == ActionType.SHOOT
    assert shot.target.imag < 0


def test_does_not_shoot_along_the_goal_line_at_a_guarded_post():
    action = PlayerScenario(10).decide(51 + 13j, 51 + 12.5j, opponents={1: 51.5 + 6.5j})
    assert action.aim != ActionType.SHOOT


def test_prepares_a_shot_with_a_touch_if_the_ball_is_behind():
    scenario = PlayerScenario(11)
    shot = scenario.decide(41, 40.1, opponents={1: 51 + 3j})
    assert (shot.aim, abs(shot.vel)) == (ActionType.SHOOT, pytest.approx(TWO_KICK_SPEED))


@on_both_sides
def test_dribbles_forward_in_space(side):
    dribble = PlayerScenario(7, side).decide(0, 0.6)
    assert dribble.aim == ActionType.DRIBBLE
    assert dribble.target.real > 2


@on_both_flanks
def test_dribbles_around_an_opponent(y_sign):
    opponents = mirror(DISTANT_DEFENDERS | {4: 6 + 1j}, y_sign)
    dribble = PlayerScenario(hold_worth=0).decide(0, 0.6, opponents=opponents)
    assert dribble.odds > 0.9
    assert abs(dribble.target - opponents[4]) > 3


def test_does_not_dribble_through_a_line_of_opponents():
    line = {unum: complex(3.5, 3 * unum - 21) for unum in range(4, 11)}
    dribble = PlayerScenario(hold_worth=0).decide(0, 0.6, opponents=DISTANT_DEFENDERS | line)
    assert dribble.target.real < 3.5


def test_a_dribble_past_an_opponent_counts_as_an_outplay():
    action = PlayerScenario().decide(0, 0.6, opponents=DISTANT_DEFENDERS | {4: 1 + 3j})
    assert action.aim == ActionType.OUTPLAY


def test_a_tired_player_dribbles_less_far():
    tired = PlayerScenario()
    tired.percept.body.stamina = 2700.0
    assert tired.decide(0, 0.6).cycles <= 3 < PlayerScenario().decide(0, 0.6).cycles


def test_follows_a_rolling_ball_without_a_kick():
    scenario = PlayerScenario()
    scenario.decide(0, 0.5 + 0.5j, vel=0.9 + 0j)
    candidates = scenario.mind.decision.planner.candidates
    dribbles = candidates.actions[candidates.actions["aim"] == ActionType.DRIBBLE]
    assert 0.9 in dribbles["vel"]


def test_holding_is_riskier_between_opponents():
    def get_hold_probability(distance):
        scenario = PlayerScenario()
        opponents = {
            4: distance + 0j,
            5: complex(-distance, 0),
            6: distance * 1j,
            7: -distance * 1j,
        }
        scenario.decide(0, 0.4, opponents=opponents)
        return scenario.mind.decision.planner.candidates.actions[HOLD_SLOT].odds

    assert get_hold_probability(1.5) < 0.8 < get_hold_probability(8)


def test_a_goalie_with_no_receiver_holds_the_ball():
    assert PlayerScenario(1, team="handset").decide(-20, -19.4).aim == ActionType.HOLD


def test_clears_a_contested_ball_near_our_goal():
    scenario = PlayerScenario(2)
    clearance = scenario.decide(-44, -43.5, opponents={11: -42.7 + 0j})
    assert (clearance.aim, scenario.command.action) == (ActionType.CLEAR, BodyCommandType.KICK)


def test_neither_holds_nor_dribbles_a_ball_that_an_opponent_can_kick():
    scenario = PlayerScenario()
    scenario.decide(0, 0.6, opponents=DISTANT_DEFENDERS | {4: 1.4 + 0j})
    candidates = scenario.mind.decision.planner.candidates
    assert set(candidates.actions["aim"][candidates.is_filled == 1]) == {ActionType.CLEAR}


def test_passes_back_after_a_long_time_without_progress():
    scenario = PlayerScenario(team="handset", impatience=0.05)
    actions = [scenario.decide(0, 0.6, {6: -12 + 0j}, cycles=cycles) for cycles in (1, 12)]
    assert [action.aim for action in actions] == [ActionType.DRIBBLE, ActionType.PASS]


def test_keeps_dribbling_while_it_makes_progress():
    scenario = PlayerScenario(team="handset", impatience=0.05)
    actions = [scenario.decide(x, x + 0.6, {6: x - 12 + 0j}) for x in range(14)]
    assert {action.aim for action in actions} == {ActionType.DRIBBLE}


@on_both_flanks
def test_passes_to_the_free_teammate_rather_than_the_marked_one(y_sign):
    teammates = mirror({9: 12 - 11j, 10: 12 + 11j}, y_sign)
    opponents = mirror(DISTANT_DEFENDERS | {4: 3 + 0j, 5: 10 - 9j}, y_sign)
    action = PlayerScenario().decide(0, 0.6, teammates, opponents)
    assert (action.aim, action.receiver) == (ActionType.PASS, 10)


def test_a_blocked_pass_is_less_probable_than_an_open_one():
    def get_probability(opponent_pos):
        scenario = make_passer()
        scenario.decide(0, 0.6, {8: 25 + 0j}, DISTANT_DEFENDERS | {4: opponent_pos})
        return scenario.mind.decision.planner.candidates.actions[SHORT_PASS_SLOTS + 7].odds

    assert get_probability(15 + 0j) < 0.5 < 0.9 < get_probability(-15 + 0j)


def test_never_passes_to_a_teammate_that_is_offside():
    opponents = {1: 50 + 0j, 2: 20 + 15j, 4: -8 + 0j}
    assert make_passer().decide(5, 5.6, {11: 19 - 5j}, opponents).receiver == 11
    assert make_passer().decide(5, 5.6, {11: 21 - 5j}, opponents).receiver != 11


def test_plays_a_through_pass_behind_a_high_line():
    opponents = {1: 51 + 0j, 2: 15 + 16j, 3: 15 - 20j}
    action = make_passer().decide(0, 0.6, {11: 14 - 4j}, opponents)
    assert action.receiver == 11
    aimed_pos = action.target + scale_to_length(action.vel, action.overshoot)
    assert aimed_pos.real > 19 and action.target.real > 15


def test_a_pass_is_valued_where_the_receiver_meets_it():
    action = make_passer().decide(20, 19.4, {6: 0j}, DISTANT_DEFENDERS)
    assert action.target.real > 3 and action.overshoot > 3


def test_leads_a_receiver_that_is_too_far_back_for_a_through_pass():
    action = make_passer().decide(20, 20.6, {6: 5 + 10j})
    assert action.receiver == 6
    assert action.target.real > 6


def test_takes_two_kicks_for_a_long_pass_if_the_ball_is_behind():
    action = make_passer().decide(0, -0.9, {11: 35 + 0j})
    assert action.receiver == 11
    assert abs(action.vel) > 2.3


def test_prefers_a_prepared_pass_to_an_equal_one():
    def pass_after(first_receiver):
        scenario, teammates = make_passer(), {9: 12 - 11j, 10: 12 + 11j}
        scenario.decide(0, 0.6, teammates | {first_receiver: teammates[first_receiver] + 4})
        return scenario.decide(0, 0.6, teammates).receiver

    assert (pass_after(9), pass_after(10)) == (9, 10)


def test_a_lost_pass_costs_more_near_our_goal():
    def get_cost(x):
        scenario = make_passer()
        scenario.decide(x, x + 0.6, {8: x + 10j})
        return scenario.mind.decision.planner.candidates.actions[SHORT_PASS_SLOTS + 7].failure_cost

    assert get_cost(-45) > 5 * get_cost(20) > 0


def test_a_pass_is_worth_less_with_an_opponent_behind_the_receiver():
    def get_value(opponent_x):
        opponents = DISTANT_DEFENDERS | {4: complex(opponent_x, 0)}
        action = make_passer(foresight=0, pressure_cost=1).decide(20, 19.4, {6: 5 + 0j}, opponents)
        assert action.odds > 0.9
        return action.success_value

    assert get_value(3) < 0.9 * get_value(-30)


# Teammates 9 and 10 are mirror images, and only 10 has a good next action.
LOOKAHEAD_CASES = {
    "shot": (30, {9: 40 - 9j, 10: 40 + 9j}, {1: 50 - 5j, 2: 46 - 14j, 3: 46 + 14j, 4: 46 + 0j}),
    "dribble": (0, {9: -13 - 25j, 10: -13 + 25j}, {1: 50 + 0j, 2: 12 - 22j}),
    "second_pass": (
        0,
        {9: 5 - 22j, 10: 5 + 22j, 11: 29 + 28j},
        {1: 50, 2: 45, 4: 22 - 12j, 5: 22 + 12j},
    ),
}


@on_both_flanks
@pytest.mark.parametrize("case", LOOKAHEAD_CASES)
def test_passes_to_the_teammate_with_the_better_next_action(case, y_sign):
    x, teammates, opponents = LOOKAHEAD_CASES[case]
    teammates, opponents = mirror(teammates, y_sign), mirror(opponents, y_sign)
    assert make_passer().decide(x, x + 0.6, teammates, opponents).receiver == 10


def test_the_look_ahead_expects_an_opponent_to_close_in_during_a_slow_action():
    scenario = make_passer(haste=0)
    scenario.decide(0, 0.6, opponents={1: 50 + 0j, 2: 25 + 15j})
    context = make_context(view_memory(scenario.memory), scenario.params[0].server)
    action, features = allocate_record(Action), scenario.mind.decision.planner.pass_features
    values = []
    for cycles in (1, 15):
        action.target, action.cycles = 15 + 0j, cycles
        values.append(evaluate_next_action(context, action, features))
    assert values[0] > 1.1 * values[1] > 0


def test_the_learned_value_prefers_a_position_behind_the_defence():
    def get_value(line_x):
        scenario = PlayerScenario(learned_worth=1, foresight=0, pressure_cost=0, hold_worth=10)
        backs = {unum: complex(line_x, 8 * unum - 28) for unum in range(2, 6)}
        return scenario.decide(27, 27.5, opponents={1: 51 + 0j} | backs).success_value

    assert get_value(15) > 1.2 * get_value(38)


def test_the_coachs_advice_changes_the_action():
    def count_passes(favoured):
        scenario = PlayerScenario()
        advice = scenario.percept.advice
        advice.serial, advice.bias[0][:], advice.bias[0][favoured] = 1, -1.0, 1.0
        opponents = DISTANT_DEFENDERS | {4: -5 + 0j}
        actions = [scenario.decide(0, 0.6, {8: x + 9j}, opponents) for x in range(-8, 12, 4)]
        return sum(action.aim == ActionType.PASS for action in actions)

    assert count_passes(AttackerAction.PASS) > count_passes(AttackerAction.DRIBBLE)
