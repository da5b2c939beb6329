"""Decisions off the ball. `python -m tests.player.mutants` checks that each part is tested."""

import pytest

from agents.game.command import BodyCommandType
from agents.game.pitch import LEFT, OURS, RIGHT, THEIR_GOAL
from agents.strategy.action import ActionType
from tests.player.scenario_builder import DISTANT_DEFENDERS, PlayerScenario, mirror

on_both_sides = pytest.mark.parametrize("side", [LEFT, RIGHT])
on_both_flanks = pytest.mark.parametrize("y_sign", [1, -1])
SETTLE_CYCLES = 12  # for the formation to turn to attack, and for a search


def get_home(unum, ball_pos, is_ours=True, **tactics):
    scenario, holder = PlayerScenario(unum, team="handset", **tactics), {6: ball_pos - 0.5}
    teammates, opponents = (holder, {}) if is_ours else ({}, holder)
    scenario.decide(-30j, ball_pos, teammates, DISTANT_DEFENDERS | opponents, cycles=SETTLE_CYCLES)
    return scenario.mind.formation.own_home


def test_homes_follow_the_ball():
    assert get_home(8, 20 + 0j).real > get_home(8, -20 + 0j).real + 20
    assert get_home(8, 20j).imag > get_home(8, -20j).imag + 5


def test_homes_are_further_forward_in_attack():
    assert get_home(8, 0j).real > get_home(8, 0j, is_ours=False).real + 3


def test_tactics_advance_and_widen_homes():
    usual, changed = get_home(4, 0j), get_home(4, 0j, overlap=6, attacking_width=1.2)
    assert changed == pytest.approx(complex(usual.real + 6, 1.2 * usual.imag))


def test_a_forward_stays_onside():
    opponents = {1: 50 + 0j, 2: 12 + 20j}
    run = PlayerScenario(11).decide(11, 5, {6: 4.5 + 0j}, opponents, cycles=SETTLE_CYCLES)
    assert 8 < run.target.real < 12


def test_the_holder_takes_the_slot_of_an_absent_centre_back():
    scenario = PlayerScenario(6)
    scenario.percept.advice.serial, scenario.percept.advice.absent = 1, 1 << 1
    scenario.decide(-10, 20, {7: 19.5 + 0j})
    assert scenario.mind.formation.slots[5] == 1


def test_backs_that_have_crossed_swap_homes():
    opponents = {1: 50 + 0j, 2: 40 + 0j, 7: 20.5 + 0j}
    at_home = PlayerScenario(4).decide(-4 - 18j, 20, {5: -4 + 18j, 7: 18 + 0j}, opponents).target
    crossed = PlayerScenario(4).decide(-4 + 18j, 20, {5: -4 - 18j, 7: 18 + 0j}, opponents).target
    assert at_home.imag < 0
    assert crossed == at_home.conjugate()


def test_the_coach_can_call_another_formation(tmp_path):
    path = tmp_path / "team.yaml"
    path.write_text("format: 1\nformation: [4-3-3, 5-3-2]\n")
    scenario, opponents = PlayerScenario(9, team=path), {1: 50 + 0j, 2: 40 + 0j, 7: 0.5 + 30j}
    as_winger = scenario.decide(-20j, 30j, {8: -2 + 30j}, opponents).target
    scenario.percept.advice.serial = scenario.percept.advice.formation = 1
    as_holder = scenario.decide(-20j, 30j, {8: -2 + 30j}, opponents).target
    assert as_holder.real < 0 < as_winger.real


def find_support_target(teammates=None, opponents=None, **tactics):
    """Return where the striker supports a ball on the centre spot, from its home."""
    scenario, teammates = PlayerScenario(11, team="handset", **tactics), teammates or {}
    scene = get_home(11, 0j), 0j, {6: -0.5 + 0j} | teammates, DISTANT_DEFENDERS | (opponents or {})
    run = scenario.decide(*scene, cycles=SETTLE_CYCLES)
    assert run.aim == ActionType.GET_FREE
    return run.target


@on_both_flanks
def test_a_supporter_moves_away_from_a_marker(y_sign):
    marker = get_home(11, 0j) + complex(3, 2 * y_sign)
    target = find_support_target(opponents={4: marker})
    assert abs(target - marker) > 5
    assert y_sign * target.imag < -2


@on_both_flanks
def test_a_supporter_moves_out_of_a_blocked_lane(y_sign):
    assert y_sign * find_support_target(opponents={4: complex(5, y_sign)}).imag < -2


@on_both_flanks
def test_a_supporter_keeps_away_from_a_teammate(y_sign):
    teammate = get_home(11, 0j) + 5j * y_sign
    assert y_sign * find_support_target({9: teammate}).imag < -2


def test_a_forward_goes_to_the_offside_line_for_a_through_pass():
    def get_target_x(weight):
        scenario = PlayerScenario(11, team="handset", running_behind=weight)
        opponents = {1: 50 + 0j, 2: 22 + 25j, 3: 22 - 25j}
        return scenario.decide(
            14, -18, {6: -18.5 + 0j}, opponents, cycles=SETTLE_CYCLES
        ).target.real

    assert get_target_x(0) < 22 - 5 < get_target_x(1)


def test_a_forward_looks_for_a_shooting_position():
    def get_goal_distance(weight):
        scenario = PlayerScenario(11, team="handset", poaching=weight, running_behind=0)
        opponents = {1: 50 - 3j, 2: 45 + 25j}
        run = scenario.decide(30, 10, {6: 9.5 + 0j}, opponents, cycles=SETTLE_CYCLES)
        return abs(THEIR_GOAL - run.target)

    assert get_goal_distance(1) < get_goal_distance(0) - 3


def test_a_forward_gets_free_more_urgently_than_a_back():
    back, forward = (PlayerScenario(unum).decide(-20j, -10, {6: -10.5 + 0j}) for unum in (4, 9))
    assert back.aim == forward.aim == ActionType.GET_FREE
    assert 0 < back.urgency < forward.urgency


def test_a_forward_waits_behind_the_offside_line_until_the_passer_has_the_ball():
    def get_target_x(passer_pos):
        scenario = PlayerScenario(11, team="handset", run_up=4, roaming=0)
        opponents = {1: 50 + 0j, 2: 20 + 30j}
        return scenario.decide(19, 5, {6: passer_pos}, opponents, cycles=SETTLE_CYCLES).target.real

    assert get_target_x(4.5 + 0j) - get_target_x(-1 + 0j) == pytest.approx(4)


def test_only_the_fastest_teammate_intercepts():
    assert PlayerScenario().decide(0, 6, {8: 6 + 15j}).aim == ActionType.INTERCEPT
    assert PlayerScenario().decide(0, 6, {8: 6 + 2j}).aim != ActionType.INTERCEPT


def test_the_announced_receiver_intercepts_although_a_teammate_is_slightly_faster():
    def decide(receiver):
        scenario = PlayerScenario()
        world = scenario.mind.world
        world.announced_pass, world.last_touch_side = (0, 6, receiver), OURS
        return scenario.decide(0, 8, {8: 2.5 + 0j}).aim

    assert decide(receiver=7) == ActionType.INTERCEPT != decide(receiver=9)


def test_leaves_the_ball_to_a_nearer_teammate_that_can_kick_it_too():
    scenario = PlayerScenario()
    scenario.decide(0, 0.9, {8: 1.3 + 0j})
    assert scenario.command.action != BodyCommandType.KICK


def test_blocks_a_dribbler_on_the_goal_side():
    block = PlayerScenario(6).decide(-25 + 6j, -15, opponents={1: 50 + 0j, 11: -14.5 + 0j})
    assert block.aim == ActionType.BLOCK
    assert block.target.real < -16


def test_a_second_player_presses_only_from_nearby():
    def decide(pos):
        return PlayerScenario(8).decide(pos, -15, {6: -17.5 + 0j}, {1: 50 + 0j, 11: -14.5 + 0j}).aim

    assert decide(-12 + 2j) == ActionType.BLOCK != decide(-9 + 4j)


def decide_marking(opponents, teammates=None, pos=-24 + 19j, unum=5):
    scenario, opponents = PlayerScenario(unum, team="handset"), {1: 50, 7: -9.5} | opponents
    return scenario.decide(pos, -10, {6: -13 + 0j} | (teammates or {}), opponents, cycles=4)


def test_a_back_marks_the_forward_in_its_zone_on_the_goal_side():
    mark = decide_marking({9: -24 + 14j})
    assert mark.aim == ActionType.MARK
    assert abs(mark.target - (-24 + 14j)) < 3
    assert mark.target.real < -24


def test_a_back_marks_nobody_outside_its_zone():
    assert decide_marking({9: -24 - 14j}).aim == ActionType.POSITION


def test_two_players_do_not_mark_one_opponent():
    assert decide_marking({9: -24 + 9j}).aim == ActionType.MARK
    assert decide_marking({9: -24 + 9j}, {3: -25 + 8j}).aim == ActionType.POSITION


def test_a_vigilant_back_marks_the_more_dangerous_of_two_opponents():
    def get_marked_unum(vigilance):
        scenario = PlayerScenario(5, team="handset", vigilance=vigilance)
        opponents = {1: 50 + 0j, 7: -29.5 - 5j, 9: -36 + 14j, 10: -44 + 5j}
        scenario.decide(-36 + 15j, -30 - 5j, {6: -33 - 5j}, opponents, cycles=4)
        return scenario.mind.world.opponents[scenario.mind.decision.positioning.marked_index].number

    assert (get_marked_unum(0), get_marked_unum(100)) == (9, 10)


def test_tackles_a_ball_in_front_but_not_one_behind():
    assert PlayerScenario(2).decide(-30, -28.7, opponents={11: -28 + 0j}).aim == ActionType.TACKLE
    assert PlayerScenario(2).decide(-30, -31.3, opponents={11: -32 + 0j}).aim != ActionType.TACKLE


def test_does_not_tackle_a_ball_that_it_reaches_first():
    assert PlayerScenario(2).decide(-30, -28.7).aim == ActionType.INTERCEPT


def test_risks_an_unlikely_tackle_only_near_our_goal():
    def decide(x):
        return PlayerScenario(2, team="handset").decide(x, x + 1.65, opponents={11: x + 2.3}).aim

    assert decide(-48) == ActionType.TACKLE != decide(-15)


@on_both_sides
def test_the_goalie_catches_inside_the_penalty_area_only(side):
    assert PlayerScenario(1, side).decide(-48, -47.2, vel=-1).aim == ActionType.CATCH
    assert PlayerScenario(1, side).decide(-33, -32.2, vel=-1).aim != ActionType.CATCH


def test_the_goalie_kicks_a_harmless_ball_that_may_be_a_back_pass():
    assert PlayerScenario(1).decide(-48, -47.2, vel=0.1j).aim != ActionType.CATCH


@on_both_flanks
def test_the_goalie_moves_to_the_nearest_point_of_a_shot(y_sign):
    save = PlayerScenario(1).decide(-50, complex(-38, 5 * y_sign), vel=-2.8 + 0j)
    assert save.aim == ActionType.INTERCEPT
    assert abs(save.target - complex(-50, 5 * y_sign)) < 2.5


def test_the_goalie_leaves_the_goal_only_for_a_ball_that_it_reaches_first():
    assert PlayerScenario(1).decide(-50, -42, opponents={9: -25 + 0j}).aim == ActionType.INTERCEPT
    assert PlayerScenario(1).decide(-50, -42, opponents={9: -39 + 0j}).aim == ActionType.GUARD


@on_both_flanks
def test_the_goalie_guards_the_near_post(y_sign):
    opponents = mirror({9: -41.5 + 15j}, y_sign)
    guard = PlayerScenario(1).decide(-50, opponents[9] - 0.5, opponents=opponents)
    assert guard.aim == ActionType.GUARD
    assert guard.target.real < -46
    assert 3 < y_sign * guard.target.imag < 8


def test_a_tired_player_keeps_its_recovery():
    scenario = PlayerScenario()
    scenario.percept.body.stamina = 2480.0
    scenario.decide(0, 15)
    assert scenario.command.action == BodyCommandType.DASH
    assert 2480.0 - scenario.command.left.power > 2400.0


@pytest.mark.parametrize("shortage", [{"stamina": 4000.0}, {"capacity": 60000.0}])
def test_a_player_that_is_short_of_stamina_runs_home_more_slowly(shortage):
    powers = []
    for body in ({}, shortage):
        scenario = PlayerScenario(2)
        for name, value in body.items():
            setattr(scenario.percept.body, name, value)
        scenario.decide(-30 - 7j, 30, {7: 29.5 + 0j})
        powers.append(scenario.command.left.power)
    assert powers[0] > 1.5 * powers[1] > 0
