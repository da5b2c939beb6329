"""Player types, substitutions, marking, risk and settings, from scripted percepts."""

import numpy as np
import pytest

from agents.coach.coach import Coach
from agents.coach.team_advice import compute_risk
from agents.game.advice import UNKNOWN_TYPE
from agents.game.coach_commands import TypeChange
from agents.game.modes import Mode, RefereeEvent
from agents.game.percept import Card
from agents.game.physics import Stamina, get_max_speed, recover_stamina
from agents.game.pitch import LEFT, OURS, RIGHT, THEIRS
from learning.errors import InputError
from learning.records import allocate_record
from tests.coach.scenario_builder import CoachScenario


def get_initial_types(scenario):
    return dict(change for time, change in scenario.get_commands(TypeChange) if time == 0)


def simulate_dashes(scenario, type_ids, cycles, power=100.0):
    """Move players by the server's dash model and precision. Return their true Stamina records."""
    rng, params = np.random.default_rng(0), scenario.params[0]
    staminas = {player: allocate_record(Stamina) for player in type_ids}
    for _ in range(cycles):
        for player, stamina in staminas.items():
            state = scenario.players[scenario.get_index(player)]
            player_type, used_power = params.types[type_ids[player]], min(power, stamina.level)
            effort = min(stamina.effort, player_type.effort_max)
            vel = state.vel + used_power * player_type.dash_power_rate * effort
            vel += rng.uniform(0, 0.1 * abs(vel)) * np.exp(2j * np.pi * rng.random())
            state.pos = np.round(state.pos + vel, 4)
            state.vel = np.round(vel * player_type.player_decay, 6)
            stamina.level -= used_power
            recover_stamina(params.server, player_type, stamina)
        scenario.step()
    return staminas


def start_second_half(**settings):
    scenario = CoachScenario(**settings).kick_off()
    scenario.percepts["time"] = 2999
    return scenario.set_mode(Mode.PLAY_ON, event=RefereeEvent.HALF_TIME)


def exhaust_players(scenario, unums):
    types = get_initial_types(scenario)
    simulate_dashes(scenario, {unum: types[unum] for unum in unums}, 320)
    return scenario


def build_4_4_2_opponent(side=LEFT, **settings):
    scenario = CoachScenario(side, **settings)
    scenario.players["goalie"][scenario.get_index(-1)] = True
    defence, midfield = [20 - 15j, 22 - 5j, 21 + 5j, 19 + 15j], [2 - 15j, -5j, 1 + 5j, 15j]
    for unum, pos in enumerate([50, *defence, *midfield, -17 - 6j, -19 + 6j], start=1):
        scenario.set_position(-unum, pos)
    for unum, pos in enumerate([-50, -22 - 5j, -22 + 5j, -20 - 18j, -20 + 18j, -5], start=1):
        scenario.set_position(unum, pos)
    return scenario.kick_off()


def test_types_are_distinct_and_the_fast_ones_go_to_centre_backs_and_forwards():
    scenario = CoachScenario().step(3, time_step=0)
    types, params = get_initial_types(scenario), scenario.params[0]
    assert len(scenario.get_commands(TypeChange)) == len(set(types.values())) == 11
    speeds = np.array([get_max_speed(params.server, player_type) for player_type in params.types])
    unused_speeds = np.delete(speeds, list(types.values()))
    assert min(speeds[types[unum]] for unum in (2, 3, 9, 10, 11)) > np.median(unused_speeds)


@pytest.mark.parametrize(
    ("field", "value", "expected_unums"),
    [
        ("catchable_area_l_stretch", 1.0, [1]),
        ("kickable_margin", 0.8, [11]),
        ("stamina_inc_max", 52.0, [6, 7, 8]),
        ("kick_rand", 0.0, [11]),
    ],
)
def test_a_type_with_one_advantage_goes_to_the_role_that_weights_it_most(
    field, value, expected_unums
):
    scenario = CoachScenario()
    types = scenario.params["types"][0]
    types[:] = types[0]
    types["catchable_area_l_stretch"] = 1.2
    types["foul_detect_probability"] = np.linspace(0.4, 0.6, 18)
    types[field][13] = value
    assigned = get_initial_types(scenario.step(time_step=0))
    assert 13 in [assigned[unum] for unum in expected_unums]


def test_players_get_their_types_as_they_connect():
    scenario = CoachScenario()
    scenario.players["present"][5:11] = False
    assert sorted(get_initial_types(scenario.step(2, time_step=0))) == [1, 2, 3, 4, 5]
    scenario.players["present"] = True
    expected = get_initial_types(CoachScenario().step(time_step=0))
    assert get_initial_types(scenario.step(time_step=0)) == expected


def test_no_type_change_is_sent_that_the_server_would_reject():
    late, no_substitutions, few_types = scenarios = [CoachScenario() for _ in range(3)]
    late.percepts["time"] = 500
    no_substitutions.params["server"]["subs_max"] = 0
    few_types.params["types"][0, 7:] = few_types.params["types"][0, 0]
    assert not any(scenario.step(time_step=0).get_commands(TypeChange) for scenario in scenarios)


@pytest.mark.parametrize("side", [LEFT, RIGHT])
def test_opponent_types_are_inferred_and_reset_by_a_substitution(side):
    scenario = CoachScenario(side).kick_off()
    simulate_dashes(scenario, {-unum: 18 - unum for unum in range(2, 12)}, 15)
    assert scenario.wait_for_advice()[0].their_types.tolist() == [UNKNOWN_TYPE, *range(16, 6, -1)]
    scenario.percepts["their_changes"][0, 8] = 1
    assert scenario.wait_for_advice()[0].their_types[8] == UNKNOWN_TYPE
    simulate_dashes(scenario, {-9: 3}, 15)
    assert scenario.wait_for_advice()[0].their_types[8] == 3


def test_stamina_is_estimated_from_motion_alone():
    scenario = start_second_half()
    expected = simulate_dashes(scenario, {7: get_initial_types(scenario)[7]}, 200, power=65.0)[7]
    assert expected.level < 6000
    assert scenario.coach._observer.stamina[6].level == pytest.approx(expected.level, abs=400)


def test_exhausted_players_are_substituted_at_a_long_stoppage_within_the_limits():
    scenario = exhaust_players(start_second_half(interval=50), (6, 7, 8, 9))
    scenario.set_position(-5, 1 + 0j)  # near enough to restart at once
    scenario.set_mode(Mode.FREE_KICK, THEIRS).set_mode(Mode.PLAY_ON)
    assert len(scenario.get_commands(TypeChange)) == 11
    scenario.set_mode(Mode.OFFSIDE, THEIRS).set_mode(Mode.PLAY_ON)
    scenario.step(60).set_mode(Mode.OFFSIDE, OURS)
    changes = [change for _, change in scenario.get_commands(TypeChange)[11:]]
    new_types = {change.type_id for change in changes} - set(get_initial_types(scenario).values())
    assert len(changes) == len(new_types) == 3
    assert {change.unum for change in changes} < {6, 7, 8, 9}


@pytest.mark.parametrize("side", [LEFT, RIGHT])
def test_the_opponents_lines_are_detected_and_their_forwards_marked(side):
    scenario = build_4_4_2_opponent(side)
    assert scenario.wait_for_advice()["mark"].tolist() == [0, 10, 11] + [0] * 8
    assert [len(line) for line in scenario.coach.opponent_lines] == [4, 4, 2]


def test_risk_and_formation_depend_on_the_score_late_in_the_match():
    assert compute_risk(-1, 0.3) == compute_risk(0, 0.95) == compute_risk(5, 0.95) == 0.0
    assert -1 <= compute_risk(1, 1.2) < compute_risk(2, 0.9) < 0
    assert 0 < compute_risk(-1, 0.7) < compute_risk(-2, 0.7) <= 1
    scenario = CoachScenario(RIGHT, chasing_formation=2, guarding_formation=1).kick_off()
    scenario.percepts["time"] = 3800
    advice = scenario.set_mode(Mode.GOAL, THEIRS, goals=1).wait_for_advice()[0]
    assert (0.0 < advice.risk < 0.5, advice.formation) == (True, 0)
    scenario.percepts["time"] = 5200
    advice = scenario.wait_for_advice()[0]
    assert (advice.risk > 0.5, advice.formation) == (True, 2)
    advice = scenario.set_mode(Mode.GOAL, OURS, goals=2).wait_for_advice()[0]
    assert (advice.risk < -0.5, advice.formation) == (True, 1)


def test_disconnected_and_sent_off_teammates_are_reported_as_absent():
    scenario = CoachScenario(RIGHT, interval=100_000).kick_off().step(40)
    scenario.players["card"][scenario.get_index(3)] = Card.RED
    scenario.players["present"][scenario.get_index(9)] = False
    assert scenario.wait_for_advice()["absent"].tolist() == [1 << 2 | 1 << 8] * 11


@pytest.mark.parametrize("key", ["lineup", "substitutes", "scouting", "marking", "risk"])
def test_a_boolean_setting_disables_only_its_own_function(key):
    scenario = build_4_4_2_opponent(interval=50, **{key: False})
    is_marking = scenario.wait_for_advice()["mark"].any()
    scenario.percepts["time"] = 4500
    scenario.set_mode(Mode.GOAL, THEIRS, goals=1).set_mode(Mode.PLAY_ON)
    simulate_dashes(scenario, {7: get_initial_types(scenario).get(7, 0), -9: 3}, 320)
    advice = scenario.set_mode(Mode.OFFSIDE, OURS).wait_for_advice()[0]
    change_times = [time for time, _ in scenario.get_commands(TypeChange)]
    is_active = {
        "lineup": 0 in change_times,
        "substitutes": any(change_times),
        "scouting": advice.their_types[8] == 3,
        "marking": is_marking,
        "risk": advice.risk > 0.0,
    }
    assert is_active == {name: name != key for name in is_active}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"lerning": True}, "did you mean 'learning'"),
        ({"learning": "no"}, "learning: expected true or false"),
        ({"interval": 0}, "interval: expected a number from 1 to 100000"),
        ({"states": 2.5}, "states: expected an integer"),
        ({"states": True}, "states: expected a number"),
        ({"knowledge": "absent.yaml"}, "absent.yaml: No such file"),
        ({"save": 3}, "save: expected a file name"),
        ({"roles": {"winger": {"sped": 1}}}, "did you mean 'speed'"),
        ({"roles": {"winger": {"speed": "fast"}}}, "winger: speed: expected a number"),
        ({"roles": {"winger": {"shirts": [9]}, "goalie": {"shirts": [9]}}}, "9 is listed twice"),
        ({"roles": {"winger": {"shirts": [12]}}}, r"shirts\[1\]: expected a number from 1 to 11"),
        ({"payoffs": {"pass": [[1, 2]]}}, "payoffs: pass: expected a list of 5"),
        ({"replies": {"block": []}}, "replies: block"),
        ({"replies": {"block": ["drible"]}}, "did you mean 'dribble'"),
        (["learning"], "expected a mapping"),
    ],
)
def test_invalid_settings_are_rejected(settings, message):
    with pytest.raises(InputError, match=message):
        Coach(settings)
