"""One session with the same expected replies and logs on the embedded server and on rcssserver."""

import contextlib
import gzip
import os
import re
import shutil
import signal
import socket
import subprocess
import time

import pytest

from arena.series import isolation
from arena.series.processes import FORMICA_COMMAND
from learning.code_cache import SOURCE_ROOT
from learning.errors import InputError

TIMEOUT_SECONDS = 900  # the embedded server may have to compile
HOST = "127.0.0.1"
CONFIG = r"""
server::coach_w_referee = true
server::fixed_teamname_l = Left
server::fixed_teamname_r = "Right"
server::game_log_compression = 5#level
server::text_log_compression = 1
server::game_log_dated = off
server::text_log_dated = off
server::team_l_start = 'trap \'touch left_stopped; exit\' INT; touch left_started;
    while sleep 0.1; do :; done'
server::team_r_start = "touch right_started"
"""


def wait_until(predicate):
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not predicate():
        assert time.monotonic() < deadline, f"{predicate} was false for {TIMEOUT_SECONDS} s"
        time.sleep(0.02)


class UdpClient:
    def __init__(self, stack, port, init):
        self.socket = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        self.socket.settimeout(TIMEOUT_SECONDS)
        self.socket.sendto(f"{init}\0".encode(), (HOST, port))
        reply, self.address = self.socket.recvfrom(8192)
        self.init_reply = reply.decode().strip("\0\n")

    def send(self, command):
        self.socket.sendto(f"{command}\0".encode(), self.address)

    def receive(self, pattern):
        """Return the next message that matches the regular expression `pattern`."""
        while not re.search(pattern, message := self.socket.recv(8192).decode().strip("\0\n")):
            pass
        return message

    def request(self, command, pattern):
        self.send(command)
        return self.receive(pattern)


def find_team_names(message):
    return sorted(set(re.findall(r'\(p "(\w+)"', message)))


def observe_session(stack, directory, ports):
    port, trainer_port, coach_port = ports
    wait_until((directory / "left_started").exists)
    observed = {"conflict": UdpClient(stack, port, "(init Right (version 19))").init_reply}
    observed["right_started_early"] = (directory / "right_started").exists()
    goalie = UdpClient(stack, port, "(init Ants (version 19) (goalie))")
    wait_until((directory / "right_started").exists)
    opponent = UdpClient(stack, port, "(init Bees (version 19))")
    observers = {
        "left_coach": UdpClient(stack, coach_port, "(init Ants (version 19))"),
        "right_coach": UdpClient(stack, coach_port, "(init Bees (version 19))"),
        "trainer": UdpClient(stack, trainer_port, "(init (version 19))"),
    }
    observed["parameter"] = re.findall(r'team_r_start (".*?")', goalie.receive("server_param"))
    observers["trainer"].request("(ear on)", "ok ear")
    goalie.send('(clang (ver 7 8))(say "hi")')
    observed["clang"] = observers["left_coach"].receive(r"^\(clang")
    for name, observer in observers.items():
        observed[name] = [
            observer.receive('"hi"'),
            observer.request("(team_names)", "ok team_names"),
            find_team_names(observer.request("(look)", "ok look")),
        ]
    observed["allowed_move"] = goalie.request("(move -0.31 0)(score)", r"^\((score|warning)")
    observed["forbidden_move"] = opponent.request("(move -0.3 0)(score)", r"^\((score|warning)")
    observers["trainer"].send("(move (player Bees 1) 10 0)")
    observed["seen"] = find_team_names(goalie.receive(r'^\(see .*\(p "'))
    return observed


def run_session(program, directory):
    """Run `program` with CONFIG in `directory`, and return what its clients observed."""
    with contextlib.ExitStack() as stack:
        sockets = [stack.enter_context(socket.socket(type=socket.SOCK_DGRAM)) for _ in range(3)]
        for reserved in sockets:
            reserved.bind((HOST, 0))
        ports = [reserved.getsockname()[1] for reserved in sockets]
    (directory / "test.conf").write_text(CONFIG)
    names = ("port", "coach_port", "olcoach_port")
    options = [f"server::{name}={port}" for name, port in zip(names, ports, strict=True)]
    environment = os.environ | {"RCSS_CONF_DIR": str(directory), "PYTHONPATH": str(SOURCE_ROOT)}
    command = [*program, "include=test.conf", *options]
    command = ["sh", "-c", 'trap "" INT; exec "$@"', "sh", *command]  # as in a background job
    with contextlib.ExitStack() as stack:
        server = stack.enter_context(subprocess.Popen(command, cwd=directory, env=environment))
        stack.callback(server.wait)
        stack.callback(server.send_signal, signal.SIGTERM)
        with contextlib.ExitStack() as clients:
            wait_until(lambda: server.poll() is not None or (directory / "left_started").exists())
            assert server.poll() is None
            return observe_session(clients, directory, ports)


def run_rcssserver_session(directory):
    if not shutil.which("rcssserver"):
        pytest.skip("rcssserver is not on PATH")
    try:
        isolation.find_unshare_command()
    except InputError as error:
        pytest.skip(str(error))
    return isolation.call(run_session, ["rcssserver"], directory)


@pytest.fixture(scope="module", params=["embedded", "rcssserver"])
def session(request, tmp_path_factory):
    directory = tmp_path_factory.mktemp(request.param)
    if request.param == "rcssserver":
        return directory, run_rcssserver_session(directory)
    return directory, run_session([*FORMICA_COMMAND, "server"], directory)


def test_fixed_names_are_sent_only_to_the_opponent(session):
    _, observed = session
    assert observed["conflict"] == "(error conflict_with_fixed_teamname)"
    assert observed["seen"] == ["Right"]
    for observer, (left, right) in {
        "left_coach": ("Ants", "Right"),
        "right_coach": ("Left", "Bees"),
        "trainer": ("Ants", "Bees"),
    }.items():
        expected = [f"(ok team_names (team l {left}) (team r {right}))", sorted([left, right])]
        assert observed[observer][1:] == expected


def test_coaches_hear_the_goalie_suffix(session):
    _, observed = session
    assert observed["clang"] == '(clang (ver (p "Ants" 1 goalie) 7 8))'
    for observer, team in (("left_coach", "Ants"), ("right_coach", "Left"), ("trainer", "Ants")):
        assert observed[observer][0] == f'(hear 0 (p "{team}" 1 goalie) "hi")'


def test_move_to_the_opponent_half_gets_a_warning(session):
    _, observed = session
    assert observed["allowed_move"] == "(score 0 0 0)"
    assert observed["forbidden_move"] == "(warning moving_to_opponent_field)"


def test_teams_are_started_in_order_and_interrupted(session):
    directory, observed = session
    assert not observed["right_started_early"]
    assert observed["parameter"] == ['"touch right_started"']
    assert (directory / "left_stopped").exists()


def test_logs_are_compressed_and_have_the_real_names(session):
    directory, _ = session
    game_log, text_log = (directory / f"Ants_0-vs-Bees_0.{name}.gz" for name in ("rcg", "rcl"))
    assert gzip.decompress(game_log.read_bytes()).startswith(b"ULG6\n(server_param ")
    assert b"Recv Bees_1: (move -0.3 0)" in gzip.decompress(text_log.read_bytes())
