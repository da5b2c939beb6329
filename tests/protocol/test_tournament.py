"""Agents that are started individually, a recorded player, and the bundle."""

import contextlib
import json
import os
import subprocess
import sys

import pytest

from arena.bundle.writer import write_bundle
from arena.series import isolation
from arena.series.series_builder import DEFAULT_MATCH_OPTIONS
from arena.series.server import Kind, serving
from learning.errors import InputError
from tests.protocol.processes import ROOT, TEAM_COMMAND, get_agent_pids, launch_team
from tests.series.helpers import needs_namespace, wait_until

pytestmark = [needs_namespace, pytest.mark.usefixtures("compiled_team")]

OPTIONS = DEFAULT_MATCH_OPTIONS | {
    "server::auto_mode": "true",
    "server::half_time": "10",
    "server::game_over_wait": "5",
    "server::text_logging": "true",
}
PAUSED_OPTIONS = OPTIONS | {"server::auto_mode": "false", "server::synch_mode": "false"}


def start_in_reverse(directory):
    with (
        serving(Kind.EMBEDDED, directory, PAUSED_OPTIONS) as server,
        contextlib.ExitStack() as stack,
    ):
        coach = stack.enter_context(launch_team("--agent", 12))
        for number in (7, 1):
            get_agent_pids(stack.enter_context(launch_team("--agent", number)))
        get_agent_pids(coach)
        with launch_team("-n", 1, "-C") as second_goalie:
            error_text = second_goalie.communicate()[1]
        return server.list_joined_players(), error_text


def test_the_first_agent_is_the_goalie_and_the_coach_waits_for_it(tmp_path):
    joined, error_text = isolation.call(start_in_reverse, tmp_path)
    assert joined == ["Formica"] * 2
    assert "no_more_player_or_goalie" in error_text


def record_match(directory):
    team = ROOT / "examples" / "shadow.yaml"
    with serving(Kind.EMBEDDED, directory, OPTIONS), launch_team("-t", "Bees") as opponents:
        get_agent_pids(opponents)
        options = ["--record", "6", "--record", "9", "--record", "6", "--team", team]
        subprocess.run([*TEAM_COMMAND, *options], cwd=directory, check=True)


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    directory = tmp_path_factory.mktemp("recording")
    (directory / "player9-1.rec").write_text("notes")
    isolation.call(record_match, directory)
    return directory / "player6-1.rec"


def run_replay(*arguments, stdin_text=""):
    command = [sys.executable, "-m", "arena", "replay", *map(str, arguments)]
    return subprocess.run(command, input=stdin_text, capture_output=True, text=True)


def test_a_replay_gives_the_recorded_commands_and_another_team_does_not(recording):
    result = json.loads(run_replay(recording, "--json").stdout)
    assert result["cycles"] > 200 and result["changed"] == []
    assert json.loads(run_replay(recording, "--json", "--team", "block").stdout)["changed"]


def test_each_named_player_is_recorded_once_and_no_file_is_replaced(recording):
    paths = sorted(recording.parent.glob("*.rec"))
    assert [path.name for path in paths] == ["player6-1.rec", "player9-1.rec", "player9-2.rec"]
    assert paths[1].read_text() == "notes"
    assert json.loads(run_replay(paths[2], "--json").stdout)["changed"] == []


def test_the_debugger_stops_inside_a_decision_and_gets_the_same_command(recording):
    source = (ROOT / "agents/player/decision.py").read_text().splitlines()
    line_number = source.index("    if world.me.frozen_cycles > 0:") + 1
    commands = f"break agents/player/decision.py:{line_number}\ncontinue\n"
    commands += "p 'time', int(mind.world.time)\ncontinue\n"
    result = run_replay(recording, "--debug", 150, stdin_text=commands)
    assert "('time', 150)" in result.stdout, result.stdout + result.stderr
    line = next(
        line for line in run_replay(recording, "--show").stdout.splitlines() if line[:5] == "  150"
    )
    assert line[line.index("(") :] in result.stdout


def test_a_truncated_recording_replays_and_another_file_is_rejected(recording, tmp_path):
    (tmp_path / "cut.rec").write_bytes(recording.read_bytes()[: recording.stat().st_size // 2])
    assert json.loads(run_replay(tmp_path / "cut.rec", "--json").stdout)["cycles"] > 50
    assert "not a player's recording" in run_replay(ROOT / "README.md").stderr


def run_bundle(bundle, directory):
    minimal_env = {"PATH": os.defpath, "TMPDIR": str(directory)}
    with (
        serving(Kind.EMBEDDED, directory, PAUSED_OPTIONS) as server,
        subprocess.Popen(["sleep", "99"]) as unrelated_process,
    ):
        agents = [
            subprocess.Popen(
                [bundle / "start", "localhost", bundle, *arguments],
                env=minimal_env,
                stderr=subprocess.PIPE,
            )
            for arguments in (["1"], ["2", "-t", "Bees"], ["12"])
        ]
        log_lines = [agent.stderr.readline() for agent in agents]
        (pid_file,) = directory.glob("*.ids")
        pid_file.write_text(f"{unrelated_process.pid}\n{pid_file.read_text()}")
        subprocess.run([bundle / "kill"], env=minimal_env, check=True)
        wait_until(lambda: all(agent.poll() is not None for agent in agents), 20)
        has_survived = unrelated_process.poll() is None
        unrelated_process.kill()
        return server.list_joined_players(), log_lines, has_survived


def test_a_bundle_starts_without_compiling_and_kills_only_its_agents(tmp_path):
    team = ROOT / "examples" / "long_shots.yaml"
    options = ["--out", tmp_path / "my bundle", "--team", team, "--name", "Ants"]
    (tmp_path / ".formica-staging.my bundle" / "code").mkdir(parents=True)  # from a killed run
    subprocess.run([sys.executable, "-m", "arena", "bundle", *options], check=True)
    assert [path.name for path in tmp_path.iterdir()] == ["my bundle"]
    bundle = (tmp_path / "my bundle").rename(tmp_path / "moved")
    joined, log_lines, has_survived = isolation.call(run_bundle, bundle, tmp_path)
    assert sorted(joined) == ["Ants", "Bees"] and has_survived
    assert all(b"agents on" in line for line in log_lines), log_lines


def test_a_bundle_replaces_no_file_directory_or_link(tmp_path):
    (tmp_path / "file").write_text("notes")
    (tmp_path / "directory").mkdir()
    (tmp_path / "link").symlink_to("missing")
    for path in tmp_path.iterdir():
        with pytest.raises(InputError, match="exists already"):
            write_bundle(path, "formica", "Ants", "unknown", print)
    assert (tmp_path / "file").read_text() == "notes"
