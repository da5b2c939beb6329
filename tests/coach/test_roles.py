"""The coach of a loaded team: roles from the formation, and settings from the team file."""

import pytest

from agents.coach.coach import Coach
from agents.coach.settings import DEFAULT_ROLES, read_settings
from agents.game.coach_commands import TypeChange
from agents.game.numbering import UNUMS, get_unum_index
from agents.player.team import load_team
from agents.strategy.models.formation import Role
from learning.errors import InputError
from tests.coach.scenario_builder import CoachScenario


def write_team(directory, text):
    path = directory / "team.yaml"
    path.write_text(f"format: 1\n{text}\n")
    return path


@pytest.mark.parametrize(
    ("formation", "unums_in_4_3_3"),
    [
        ("4-3-3", [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]),
        ("4-4-2", [1, 2, 3, 4, 5, 6, 6, 7, 8, 11, 11]),
        ("5-3-2", [1, 2, 3, 4, 5, 2, 7, 8, 6, 11, 11]),
        ("[5-3-2, 4-3-3]", [1, 2, 3, 4, 5, 2, 7, 8, 6, 11, 11]),
    ],
)
def test_weights_follow_the_roles_of_the_formation(tmp_path, formation, unums_in_4_3_3):
    team = load_team(write_team(tmp_path, f"formation: {formation}"))
    expected = read_settings({}).weights[[get_unum_index(unum) for unum in unums_in_4_3_3]]
    assert Coach(team.coach).settings.weights.tolist() == expected.tolist()


def test_the_type_with_the_best_stamina_goes_to_a_midfielder_of_5_3_2(tmp_path):
    text = "formation: 5-3-2\ncoach: {roles: {holding_midfielder: {economy: 5}}}"
    scenario = CoachScenario(**load_team(write_team(tmp_path, text)).coach)
    types = scenario.params["types"][0]
    types[:] = types[0]
    types["foul_detect_probability"] += [index / 100 for index in range(len(types))]
    types["stamina_inc_max"][13] = 52.0
    assert (0, TypeChange(9, 13)) in scenario.step(time_step=0).get_commands(TypeChange)


def test_listed_shirts_override_the_formation(tmp_path):
    text = "formation: 4-4-2\ncoach: {roles: {winger: {shirts: [8, 9], speed: 2e0}}}"
    settings = Coach(load_team(write_team(tmp_path, text)).coach).settings
    assert settings.roles[5:] == (Role.HOLDER,) * 2 + (Role.WINGER,) * 2 + (Role.STRIKER,) * 2
    assert settings.weights[7].tolist() == [2.0, 0.5, 0.4, 0.3, 0.15, 0.0]


def test_markers_are_chosen_by_role():
    roles = {"centre_back": {"shirts": [10, 11]}, "winger": {"shirts": [2, 3]}}
    scenario = CoachScenario(roles=roles)
    for unum in UNUMS:
        scenario.set_position(unum, complex(-20, 3 * unum))
        scenario.set_position(-unum, complex(-20 if unum > 9 else 10 * (unum // 5), 3 * unum))
    assert scenario.kick_off().wait_for_advice()["mark"].tolist() == [0] * 9 + [10, 11]


def test_a_coach_added_to_a_team_gets_the_roles_of_its_formation(tmp_path):
    team = load_team(write_team(tmp_path, "formation: 5-3-2\ncoach: false"))
    coached = team.with_coach({"states": 1})
    assert read_settings(coached.coach).roles == read_settings(load_team("block").coach).roles
    assert read_settings(coached.coach).roles != DEFAULT_ROLES
    assert coached.fingerprint != team.fingerprint and coached.with_coach(None).coach is None


def test_numbers_in_settings_are_decimal(tmp_path):
    text = "coach: {interval: 010, roles: {goalie: {speed: 1e-3}}}"
    settings = read_settings(load_team(write_team(tmp_path, text)).coach)
    assert (settings.interval, settings.weights[0, 0]) == (10, 0.001)


def test_an_unknown_setting_is_rejected_on_loading(tmp_path):
    with pytest.raises(InputError, match=r"team.yaml: coach: unknown key 'lerning'"):
        load_team(write_team(tmp_path, "coach: {lerning: false}"))
