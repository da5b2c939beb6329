import re
import subprocess
from pathlib import Path

import pytest
import yaml

from agents.player.loaders.model_files import parse_tactic
from agents.player.team import FORMATION_DIRECTORY, load_team
from agents.strategy.models.tactic_parameters import TACTICS
from arena.series.processes import FORMICA_COMMAND
from arena.tuning.search_space import DEFAULT_SPACE_PATH as DEFAULT_SPACE
from learning.errors import InputError

FORMATION_TEXT = (FORMATION_DIRECTORY / "4-4-2.yaml").read_text()
NETWORK_TEXT = "format: 1\noffset: 0.001\nunits: [{output: 10, bias: -2}]\n"


def load_text(directory, text):
    path = directory / "team.yaml"
    path.write_text(f"format: 1\n{text}\n", encoding="utf-8")
    return load_team(path)


def load_with_file(directory, key, text):
    (directory / "part.yaml").write_text(text, encoding="utf-8")
    return load_text(directory, f"{key}: part.yaml")


def test_handset_has_the_declared_defaults_and_they_are_in_range():
    tactics = load_team("handset").config.tactics
    for name, default in TACTICS.items():
        assert getattr(tactics, name) == parse_tactic(name, default, "default")


def test_the_search_space_is_within_the_ranges():
    for name, (low, high, _) in yaml.safe_load(DEFAULT_SPACE.read_text())["tactics"].items():
        assert TACTICS[name].minimum <= low < high <= TACTICS[name].maximum


@pytest.mark.parametrize(
    ("text", "expected"), [("010", 10), ("1e-3", 0.001), ("\N{MINUS SIGN}2.5", -2.5), ("+4", 4)]
)
def test_a_tactic_is_read_as_decimal(tmp_path, text, expected):
    assert load_text(tmp_path, f"tactics: {{overlap: {text}}}").config.tactics.overlap == expected


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ("learned_worth: 50", "learned_worth: expected a number from 0 to 1, not 50 (the network"),
        ("roaming: -1", "roaming: expected a number from 0 to 125"),
        ("goalmouth_range: 0", "goalmouth_range: expected a number from 0.001"),
        ("roaming: yes", "not True"),
        ("roaming: 1:30", "not '1:30'"),
    ],
)
def test_an_invalid_tactic_is_refused(tmp_path, entry, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        load_text(tmp_path, f"tactics:\n  {entry}")


def test_with_tactics_checks_the_range():
    with pytest.raises(InputError, match="from 0 to 1"):
        load_team().with_tactics({"foresight": 2})


@pytest.mark.parametrize(
    ("key", "text", "replacements"),
    [
        ("formation", FORMATION_TEXT, {"[2, 3]": "[02, 03]", "0.15": "15e-2", " 12,": " 012,"}),
        ("formation", FORMATION_TEXT, {"[-": "[\N{MINUS SIGN}"}),
        ("worth", NETWORK_TEXT, {"0.001": "1e-3", "10": "010", "-2": "\N{MINUS SIGN}2"}),
    ],
    ids=["formation_digits", "formation_minus", "worth"],
)
def test_the_spelling_of_numbers_does_not_change_a_team(tmp_path, key, text, replacements):
    expected = load_with_file(tmp_path, key, text).config_bytes
    for old, new in replacements.items():
        assert old in text
        text = text.replace(old, new)
    assert load_with_file(tmp_path, key, text).config_bytes == expected


@pytest.mark.parametrize(
    ("key", "text", "cause"),
    [
        ("formation", FORMATION_TEXT.replace("-46,", "-460,"), "attack: x.1.: .* from -60 to 60"),
        (
            "formation",
            FORMATION_TEXT.replace("-18, 6", "-18, 60"),
            "kick_off.2.: .* from -45 to 45",
        ),
        ("formation", FORMATION_TEXT.replace("0.15", "15"), "toward: .* from -5 to 5"),
        ("worth", NETWORK_TEXT.replace("-2", "1e39"), "units.1.: bias: expected a number from"),
    ],
    ids=["x", "kick_off", "toward", "bias"],
)
def test_a_formation_or_network_out_of_range_is_refused(tmp_path, key, text, cause):
    with pytest.raises(InputError, match=cause):
        load_with_file(tmp_path, key, text)


def test_match_refuses_nested_aliases_in_one_short_line(tmp_path):
    path = Path(__file__).with_name("cases") / "nested_aliases.yaml"
    command = [*FORMICA_COMMAND, "match", "--team", path]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    (line,) = result.stderr.splitlines()
    assert result.returncode == 1
    assert "aliases" in line.removeprefix(f"formica: {path}")
    assert len(line) < len(str(path)) + 100
