import re

import pytest

from arena.series.team_specs import build_start_command, get_team, parse_team_spec
from learning.errors import InputError

ADDRESS_VALUES = {"host": "127.0.0.1", "port": "7000", "coach_port": "7002", "trainer_port": "7001"}


@pytest.fixture
def script(tmp_path):
    path = tmp_path / "my team; $(x)" / "src" / "start.sh"
    path.parent.mkdir(parents=True)
    path.write_text("#!/bin/sh\n")
    path.chmod(0o755)
    return path


def test_a_bare_command_gets_the_default_flags_and_a_valid_name(script):
    spec = parse_team_spec(str(script))
    assert spec.name == "my_team_x"
    assert build_start_command(spec, ADDRESS_VALUES | {"name": spec.name}) == [
        *("env", "-C", str(script.parent)),
        str(script),
        *["-h", "127.0.0.1", "-p", "7000", "-P", "7002", "-t", "my_team_x"],
    ]


def test_placeholders_are_filled_within_words_and_a_shell_keeps_its_own():
    spec = parse_team_spec("sh -c 'run ${HOME} --at={host}:{port}' {name}")
    assert build_start_command(spec, ADDRESS_VALUES | {"name": "a b; c"})[1:] == [
        "-c",
        "run ${HOME} --at=127.0.0.1:7000",
        "a b; c",
    ]


def test_names_are_legal_and_distinct(tmp_path):
    path = tmp_path / "<b>très long name of a team.yaml"
    path.write_text("format: 1\n")
    names = []
    for _ in range(3):
        names.append(parse_team_spec(str(path), names).name)
    assert len(set(names)) == 3
    assert all(re.fullmatch(r"\w[\w-]{,14}", name, re.ASCII) for name in names)


def test_the_suffix_of_a_team_file_may_be_upper_case(tmp_path):
    (path := tmp_path / "mine.YAML").write_text("format: 1\n")
    assert parse_team_spec(str(path)).team == str(path)


def test_a_team_file_that_changes_is_refused(tmp_path):
    path = tmp_path / "mine.yaml"
    path.write_text("format: 1\n")
    spec = parse_team_spec(str(path))
    path.write_text("format: 1\ncoach: false\n")
    with pytest.raises(InputError, match="has changed since"):
        get_team(spec)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("formika", "did you mean 'formica'"),
        ("missing.yaml", "is no file"),
        ("./missing/start.sh -p {port}", "not an executable"),
        ("sh start.sh {prot}", "unknown placeholder {prot}"),
        ("cd team && ./start.sh", "no shell"),
        ("sh -c 'unclosed", "cannot read the command"),
        ("", "cannot be empty"),
    ],
)
def test_invalid_text_is_rejected_with_its_cause(text, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        parse_team_spec(text)
