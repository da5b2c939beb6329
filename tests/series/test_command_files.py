"""The files that the fingerprint of a start command covers."""

import os
from pathlib import Path

import pytest

from arena.series.team_specs import check_unchanged, parse_team_spec
from learning.errors import InputError

SCRIPT = """#!/bin/sh
# See notes.txt, and don't edit it.
DIR=`dirname $0`
player="${DIR}/player"
log_file="${DIR}/trace.txt"
$player --config_dir $(dirname $0)/formations "$@" >> history.txt 2> /dev/null
cat history.txt
"""
FILE_NAMES = ("player", "formations/normal.conf", "notes.txt", "trace.txt", "history.txt")


@pytest.fixture(autouse=True)
def team_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("other/formations").mkdir(parents=True)
    for name in (*FILE_NAMES, "my weights.bin", "team.log"):
        Path("other", name).write_text(name)
    Path("other/start.sh").write_text(SCRIPT)
    Path("other/start.sh").chmod(0o755)
    Path("base.yaml").write_text("format: 1\n")
    Path("mine.yaml").write_text("format: 1\nbase: base.yaml\n")


def append_comment(name):
    Path(name).write_text(Path(name).read_text() + "\n# edited\n")


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("sh other/start.sh {port}", "other/start.sh"),
        ("other/start.sh", "other/player"),
        ("other/start.sh", "other/formations/normal.conf"),
        ("env -C other ./start.sh -p {port}", "other/start.sh"),
        ("sh -c 'cd other && ./start.sh {port}'", "other/player"),
        ("true '--weights=other/my weights.bin'", "other/my weights.bin"),
        ("sh -c 'true \"other/my weights.bin\"'", "other/my weights.bin"),
        ("true --layout other/formations", "other/formations/normal.conf"),
        ("env formica team --team mine.yaml", "base.yaml"),
    ],
)
def test_an_edit_to_an_input_changes_the_fingerprint_and_is_refused(command, name):
    spec = parse_team_spec(command)
    check_unchanged(spec)
    append_comment(name)
    assert parse_team_spec(command).fingerprint != spec.fingerprint
    with pytest.raises(InputError, match=f"{name}, which the start command"):
        check_unchanged(spec)


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("other/start.sh", "other/notes.txt"),
        ("other/start.sh", "other/trace.txt"),
        ("other/start.sh", "other/history.txt"),
        ("true --pass-log other/trace.txt", "other/trace.txt"),
        ("true --log-dir=other", "other/trace.txt"),
        ("sh -c 'true >other/trace.txt'", "other/trace.txt"),
        ("true other/team.log", "other/team.log"),
        ("true {host} .", "mine.yaml"),
    ],
)
def test_outputs_and_unrelated_files_are_not_covered(command, name):
    spec = parse_team_spec(command)
    append_comment(name)
    assert parse_team_spec(command) == spec


def test_a_worker_in_another_working_directory_is_refused():
    spec = parse_team_spec("sh other/start.sh {port}")
    os.chdir("other")
    with pytest.raises(InputError, match="start command"):
        check_unchanged(spec)
