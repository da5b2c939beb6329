"""`formica team` against a mock server.

Every agent holds the launch's output pipes, so `communicate` returns only once all have ended.
"""

import contextlib
import os
import signal
import sys

import pytest

from agents.launch import main
from agents.player.pass_log import HEADER, check_pass_log
from learning.errors import InputError
from tests.protocol.mock_server import TIMEOUT_SECONDS, MockServer, get_recorded_message
from tests.protocol.processes import get_agent_pids, launch_team, read_log_line

pytestmark = pytest.mark.usefixtures("compiled_team")

LIST_IMPORTS = """
import importlib.metadata, sys
sys.modules["scipy"] = None  # numba imports it if it is installed; the team must not need it
before = set(sys.modules)
from arena.cli import main
main()
owners = importlib.metadata.packages_distributions()
print(*{owner for name in set(sys.modules) - before for owner in owners.get(name, [])})
"""
SIGNAL_IN_FORK = """
import os, signal
from arena.cli import main
os.register_at_fork(after_in_parent=lambda: signal.raise_signal(signal.SIGTERM))
main()
"""
COUNT_THREADS_AT_FORK = """
import os
from arena.cli import main
os.register_at_fork(before=lambda: print(len(os.listdir("/proc/self/task")), flush=True))
main()
"""


def accept_players(server, count):
    replies = [b"(init l %d before_kick_off)" % unum for unum in range(1, count + 1)]
    return zip(*map(server.accept_request, replies), strict=True)


def play_cycle(connection):
    connection.send(
        get_recorded_message("left", b"sense_body"),
        get_recorded_message("left", b"see"),
        b"(think)",
    )
    return connection.receive_until(b"(done)")


def test_a_whole_team_plays_until_time_is_over_and_imports_only_three_libraries(server):
    command = [sys.executable, "-c", LIST_IMPORTS, "team"]
    with (
        contextlib.closing(MockServer()) as coach_server,
        launch_team(
            "-p", server.port, "-P", coach_server.port, "-t", "Ants", command=command
        ) as team,
    ):
        requests, connections = accept_players(server, 11)
        _, coach = coach_server.accept_request(b"(init l ok)")
        assert [b"(goalie)" in request for request in requests] == [True] + [False] * 10
        assert len(get_agent_pids(team)) == 12
        assert all(b"(move -" in play_cycle(connection)[-1] for connection in connections)
        coach.send(get_recorded_message("coach", b"see_global"), b"(think)")
        assert coach.receive_until(b"(done)")[:2] == [b"(eye on)", b"(team_names)"]
        coach.send(b"(ok team_names (team l Ants) (team r Bees))", b"(think)")
        assert b"(team_names)" not in coach.receive_until(b"(done)")
        for connection in (*connections, coach):
            connection.send(b"(hear 0 referee kick_off_l)", b"(hear 70 referee goal_r_1)")
            connection.send(b"(hear 6000 referee time_over)")
        libraries, log = team.communicate(timeout=TIMEOUT_SECONDS)
    assert team.returncode == 0
    assert log.splitlines() == [
        "formica: Ants plays on the left",
        "formica: cycle 0: kick-off for Ants",
        "formica: cycle 70: goal for Bees: Ants 0:1 Bees",
        "formica: final score: Ants 0:1 Bees",
    ]
    assert set(libraries.split()) - {"formica2d"} == {"numpy", "numba", "llvmlite", "PyYAML"}


@pytest.mark.parametrize("signal_number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_leaves_no_process_and_no_player_on_the_pitch(server, signal_number):
    with launch_team("-p", server.port, "-n", 3, "-C") as team:
        _, connections = accept_players(server, 3)
        get_agent_pids(team)
        assert "plays on the left" in read_log_line(team)
        team.send_signal(signal_number)
        assert team.communicate(timeout=TIMEOUT_SECONDS) == ("", "") and team.returncode != 0
    assert all(connection.receive_until(b"(bye)") for connection in connections)


def test_a_signal_during_a_fork_is_not_lost(server):
    command = [sys.executable, "-c", SIGNAL_IN_FORK, "team"]
    with launch_team("-p", server.port, "-n", 1, "-C", command=command) as team:
        accept_players(server, 1)
        assert team.communicate(timeout=TIMEOUT_SECONDS) == ("", "")
    assert team.returncode == 128 + signal.SIGTERM


def test_a_killed_player_rejoins_at_the_next_stoppage(server):
    with launch_team("-p", server.port, "-n", 2, "-C", "--quantised-see") as team:
        _, (_, connection) = accept_players(server, 2)
        os.kill(get_agent_pids(team)[1], signal.SIGKILL)
        connection.receive_until(b"(bye)")
        server.connections.remove(connection)
        connection.socket.close()
        server.refuse_request(b"cannot_reconnect_while_playon", b"(reconnect")
        request, connection = server.accept_request(
            b"(reconnect l kick_in_r)", prefix=b"(reconnect"
        )
        assert request == b"(reconnect Formica 2)"
        assert b"(gaussian_see)" not in play_cycle(connection)


def test_a_rejected_init_ends_the_launch_with_one_line(server):
    with launch_team("-p", server.port) as team:
        _, (connection,) = accept_players(server, 1)
        server.refuse_request(b"no_more_team")
        (line,) = team.communicate(timeout=TIMEOUT_SECONDS)[1].splitlines()
    assert team.returncode == 1 and "no_more_team" in line
    assert connection.receive() == b"(bye)"


def test_a_bad_team_file_or_name_ends_the_launch_with_one_line(server, tmp_path):
    (tmp_path / "team.yaml").write_text("format: 1\ntactics: [")
    invalid_arguments = {
        "not valid YAML": ("--team", tmp_path / "team.yaml"),
        "team name": ("-t", "a b)"),
    }
    for cause, arguments in invalid_arguments.items():
        with launch_team("-p", server.port, *arguments) as team:
            (line,) = team.communicate(timeout=TIMEOUT_SECONDS)[1].splitlines()
        assert team.returncode == 1 and cause in line


def test_the_launcher_has_one_thread_at_every_fork(server):
    command = [sys.executable, "-c", COUNT_THREADS_AT_FORK, "team"]
    with launch_team("-p", server.port, "-n", 1, "-C", command=command) as team:
        accept_players(server, 1)
        os.kill(get_agent_pids(team)[0], signal.SIGKILL)
        assert [team.stdout.readline() for _ in ("start", "restart")] == ["1\n"] * 2


@pytest.mark.parametrize(
    "arguments", ["--team press --team block", "-p 7000 --port=7001", "-t Formica -t Ants"]
)
def test_an_option_with_two_values_is_rejected(arguments):
    with pytest.raises(InputError, match="takes one value"):
        main([*arguments.split(), "--compile-only"])


@pytest.mark.parametrize("content", ["format: 1\n", "length,outcome\n3.5,Miss\n", "1,2,3\n"])
def test_a_pass_log_is_never_appended_to_another_kind_of_file(tmp_path, content):
    (path := tmp_path / "passes.csv").write_text(content)
    with pytest.raises(InputError, match="is not a pass log"):
        main(["--pass-log", str(path), "--compile-only"])
    assert path.read_text() == content


@pytest.mark.parametrize("content", ["", "11,250,0.93\n", "2,7,1e-05\n"])
def test_an_existing_pass_log_is_accepted(tmp_path, content):
    (path := tmp_path / "passes.csv").write_text(content)
    check_pass_log(path)
    assert path.read_text() == content


def test_each_launch_without_a_coach_warns_and_the_header_stays_single(server, tmp_path):
    path = tmp_path / "passes.csv"
    for _ in range(2):
        with launch_team("-p", server.port, "-n", 1, "-C", "--pass-log", path) as team:
            _, [connection] = accept_players(server, 1)
            play_cycle(connection)
            connection.send(b"(hear 6000 referee time_over)")
            assert "`outcome` stays empty" in team.communicate(timeout=TIMEOUT_SECONDS)[1]
    assert path.read_bytes() == HEADER
