import numpy as np
import pytest
import yaml

from agents.player.team import FORMATION_DIRECTORY, RULES_DIRECTORY, list_presets, load_team
from agents.strategy.models.formation import compute_home
from learning.errors import InputError


def write_team(directory, text):
    path = directory / "team.yaml"
    path.write_text(f"format: 1\n{text}\n")
    return path


def test_presets_differ():
    assert len({load_team(name).fingerprint for name in list_presets()}) == len(list_presets())


def test_a_file_changes_only_what_it_names(tmp_path):
    default = load_team().config.tactics
    team = load_team(write_team(tmp_path, "tactics: {roaming: 1}\ncoach: false"))
    assert (team.config.tactics.roaming, team.config.tactics.haste) == (1, default.haste)
    assert team.coach is None


@pytest.mark.parametrize("name", sorted(path.stem for path in FORMATION_DIRECTORY.glob("*.yaml")))
def test_a_formation_follows_the_ball_and_is_symmetric(tmp_path, name):
    formation = load_team(write_team(tmp_path, f"formation: {name}")).config.formations[0]

    def list_homes(ball, attack_weight=0.5):
        return [compute_home(formation, slot, ball, attack_weight) for slot in range(1, 11)]

    assert all(
        a.real < b.real for a, b in zip(list_homes(-30 + 0j), list_homes(30 + 0j), strict=True)
    )
    assert sum(list_homes(0j, 1.0)).real > sum(list_homes(0j, 0.0)).real
    mirrored, other = np.conj(list_homes(5 + 20j)).round(6), np.round(list_homes(5 - 20j), 6)
    assert set(mirrored) == set(other)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("tactic: {}", "did you mean 'tactics'"),
        ("tactics: {romaing: 3}", "did you mean 'roaming'"),
        ("tactics: {roaming: far}", "roaming: expected a number"),
        ("tactics: {roaming: .nan}", "roaming: expected a number"),
        ("tactics: [3]", "expected a mapping"),
        ("formation: 4-3-4", "did you mean '4-3-3'"),
        ("rules: missing.yaml", "is no file"),
        ("base: team.yaml", "leads back to this file"),
        ("worth: team.yaml", "unknown key 'worth'"),
        ("extension: missing.py", "No such file"),
        ("coach: " + "[" * 40 + "]" * 40, "nested deeper"),
        ("coach: 3", "coach: expected a mapping"),
        ("tactics: {", "not valid YAML"),
    ],
)
def test_an_error_is_named_in_one_line(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause) as raised:
        load_team(write_team(tmp_path, text))
    assert "\n" not in str(raised.value)


def test_the_suffix_of_a_team_or_formation_file_may_be_upper_case(tmp_path):
    (tmp_path / "shape.YML").write_bytes((FORMATION_DIRECTORY / "4-4-2.yaml").read_bytes())
    path = write_team(tmp_path, "formation: shape.YML").rename(tmp_path / "team.YAML")
    expected = load_team(write_team(tmp_path, "formation: 4-4-2"))
    assert load_team(path).fingerprint == expected.fingerprint


def test_a_formation_needs_every_unum(tmp_path):
    formation = yaml.safe_load((FORMATION_DIRECTORY / "4-3-3.yaml").read_text())
    formation["posts"].pop()
    (tmp_path / "short.yaml").write_text(yaml.safe_dump(formation))
    with pytest.raises(InputError, match="each of the shirts 2 to 11"):
        load_team(write_team(tmp_path, "formation: short.yaml"))


@pytest.mark.parametrize(("columns", "warning_count"), [(["receiver_age"], 1), ([], 0), (3, 0)])
def test_rules_from_the_papers_scenario_get_one_warning(tmp_path, caplog, columns, warning_count):
    rules = yaml.safe_load((RULES_DIRECTORY / "margin.yaml").read_text())
    rules["about"] = {"constant_columns": columns}
    (tmp_path / "rules.yaml").write_text(yaml.safe_dump(rules))
    for _ in range(2):
        load_team(write_team(tmp_path, "rules: rules.yaml"))
    assert caplog.text.count("--scenario counterfactual") == warning_count
