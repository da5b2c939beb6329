"""`formica match` with a start command, on each server."""

import gzip
import os
import signal
import subprocess
import sys

import psutil
import pytest

from arena.series import match
from arena.series.models import MatchSpec
from arena.series.series_builder import build_series
from arena.series.server import Kind
from arena.series.summary import format_summary
from tests.series.helpers import (
    SHORT_MATCH,
    TIMEOUT_SECONDS,
    build_idle_team_command,
    is_alive,
    needs_rcssserver,
    read_stored_results,
    start_match,
    wait_for_summary,
    wait_until,
)

RCSSSERVER = pytest.param("rcssserver", marks=needs_rcssserver)


@pytest.mark.parametrize("server", ["embedded", RCSSSERVER])
def test_a_start_command_is_measured_and_retried_if_a_player_dies(tmp_path, server):
    opponent = build_idle_team_command(
        "--cpu-seconds", 0.3, "--malformed-at", 5, "--die-at", 20, "--once", tmp_path / "died"
    )
    arguments = ("--server", server, "--opponent", opponent, "--out", tmp_path / "series")
    summary = wait_for_summary(start_match(*arguments, *SHORT_MATCH))
    assert (summary["server"], summary["matches"], summary["losses"]) == (server, 1, 0)
    assert [attempt["fault"][:22] for attempt in summary["spoiled"]] == ["player 11 of idle_team"]
    ours, theirs = summary["team"], summary["opponent"]
    assert (ours["error_replies"], theirs["error_replies"]) == (0, 1)
    assert ours["cpu_seconds"] > 0
    assert theirs["cpu_seconds"] > 0.3
    assert (theirs["passes"], theirs["final_stamina"]) == (0, 8000)


@pytest.mark.parametrize("server", ["embedded", RCSSSERVER])
def test_ctrl_c_leaves_no_process_and_the_series_resumes(tmp_path, server):
    teams = ("--team", build_idle_team_command(), "--opponent", build_idle_team_command())
    arguments = ("--server", server, *teams, "-n", 4, "--jobs", 2, "--out", tmp_path, *SHORT_MATCH)
    process = start_match(*arguments)
    parent = psutil.Process(process.pid)
    wait_until(lambda: read_stored_results(tmp_path) and len(parent.children(recursive=True)) > 6)
    descendants, before = parent.children(recursive=True), read_stored_results(tmp_path)
    os.killpg(process.pid, signal.SIGINT)
    assert "to resume" in process.communicate(timeout=TIMEOUT_SECONDS)[1]
    assert not any(map(is_alive, descendants))

    assert wait_for_summary(start_match(*arguments))["draws"] == 4
    after = read_stored_results(tmp_path)
    assert {number: after[number] for number in before} == before
    assert len({result["server_seed"] for result in after.values()}) == 4


def test_a_missing_coach_is_recorded_and_shown(tmp_path):
    teams = (
        "--team",
        build_idle_team_command(),
        "--opponent",
        build_idle_team_command("--no-coach"),
    )
    summary = wait_for_summary(start_match(*teams, "--out", tmp_path, *SHORT_MATCH))
    result = read_stored_results(tmp_path)[1]
    assert (result["team"]["has_coach"], result["opponent"]["has_coach"]) == (True, False)
    assert [summary[role]["matches_without_coach"] for role in ("team", "opponent")] == [0, 1]
    expected = "idle_team_B played without a coach in 1 of 1 matches"
    assert expected in format_summary(summary)
    assert expected in (tmp_path / "report.html").read_text()


def test_real_time_between_our_teams_is_played_by_separate_processes(tmp_path):
    options = ("server::half_time=1", "server::kick_off_wait=20")
    summary = wait_for_summary(start_match("--real-time", "--out", tmp_path, *options))
    assert summary["team"]["missed_cycles"] is not None
    assert b"(synch_mode 0)" in gzip.decompress((tmp_path / "0001/match.rcg.gz").read_bytes())


@pytest.mark.parametrize("server", ["embedded", RCSSSERVER])
def test_a_configuration_cannot_start_another_team(tmp_path, server):
    marker = tmp_path / "started"
    options = {"server::half_time": "1", "server::team_l_start": f"'touch {marker}'"}
    series = build_series(
        Kind(server), build_idle_team_command(), build_idle_team_command(), options=options
    )
    assert match.play_match(MatchSpec(series, 1)).error == ""
    assert not marker.exists()


def test_an_incomplete_team_invalidates_the_match_and_its_output_is_quoted():
    series = build_series(
        Kind.EMBEDDED, build_idle_team_command("--quit"), build_idle_team_command(), seed=0
    )
    attempt = match.play_match(MatchSpec(series, 1))
    assert attempt.result is None
    assert attempt.error.startswith("1 of the 11 players of idle_team joined")
    assert "out of players" in attempt.error
    assert b"out of players" in attempt.files["left.txt"]


@needs_rcssserver
def test_an_option_that_rcssserver_refuses_is_named(tmp_path):
    teams = ("--team", build_idle_team_command(), "--opponent", build_idle_team_command())
    process = start_match("--server", "rcssserver", *teams, "--out", tmp_path, "server::nonsense=1")
    stderr = process.communicate(timeout=TIMEOUT_SECONDS)[1]
    assert process.returncode == 1
    assert "nonsense" in stderr.splitlines()[-1]


def test_the_supervising_process_does_not_load_numba():
    program = "import sys, arena.series.udp_match; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
