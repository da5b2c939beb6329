"""`formica server` on real sockets, on loopback."""

import contextlib
import os
import shlex
import shutil
import signal
import socket
import subprocess
import sys

import pytest

from arena.analysis.rcg import read_game
from arena.analysis.statistics import analyse
from arena.series.command_log import CommandLog
from learning.code_cache import SOURCE_ROOT

FORMICA = [sys.executable, "-m", "arena"]
ENVIRONMENT = os.environ | {"PYTHONPATH": str(SOURCE_ROOT)}
TIMEOUT_SECONDS = 900  # the teams may have to compile


def open_socket():
    udp_socket = socket.socket(type=socket.SOCK_DGRAM)
    udp_socket.bind(("127.0.0.1", 0))
    udp_socket.settimeout(TIMEOUT_SECONDS)
    return udp_socket


@contextlib.contextmanager
def start_process(command, **popen_arguments):
    """Run `command` in its own process group, which is killed when the block ends."""
    with subprocess.Popen(
        command, env=ENVIRONMENT, start_new_session=True, **popen_arguments
    ) as process:
        try:
            yield process
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


@contextlib.contextmanager
def start_server(directory, *options):
    with open_socket() as a, open_socket() as b, open_socket() as c:
        ports = [each.getsockname()[1] for each in (a, b, c)]
    names = ("port", "coach_port", "olcoach_port")
    port_options = [f"server::{name}={port}" for name, port in zip(names, ports, strict=True)]
    command = [*FORMICA, "server", *port_options, *options]
    with start_process(command, cwd=directory, stdout=subprocess.PIPE, text=True) as server:
        assert any("Hit CTRL-C" in line for line in server.stdout)
        yield server, ports


@pytest.fixture
def start_script(tmp_path):
    """The real scripts, beside a `.venv` that is up to date and stands for this one."""
    root = tmp_path / "checkout"
    shutil.copytree(SOURCE_ROOT / "scripts", root / "scripts")
    (root / ".venv/bin").mkdir(parents=True)
    for name in ("pyproject.toml", ".venv/installed-base.toml"):
        shutil.copy(SOURCE_ROOT / "pyproject.toml", root / name)
    (root / ".venv/bin/formica").write_text(f'#!/bin/sh\nexec {shlex.join(FORMICA)} "$@"\n')
    (root / ".venv/bin/formica").chmod(0o755)
    return root / "scripts/start.sh"


def test_two_teams_play_a_match_through_the_start_script(tmp_path, start_script):
    options = ["half_time=20", "kick_off_wait=40", "connect_wait=1000000"]
    with contextlib.ExitStack() as stack:
        server, (port, _, coach_port) = stack.enter_context(
            start_server(tmp_path, "include=fast", *(f"server::{option}" for option in options))
        )
        teams = []
        for name in ("Ants", "Bees"):
            flags = ["-h", "127.0.0.1", "-p", str(port), "-P", str(coach_port), "-t", name]
            teams.append(stack.enter_context(start_process([start_script, *flags])))
            assert any(f"({name} 1) connected" in line for line in server.stdout)
        output, _ = server.communicate(timeout=TIMEOUT_SECONDS)
        assert [process.wait(TIMEOUT_SECONDS) for process in (server, *teams)] == [0, 0, 0]
    assert "Error parsing" not in output
    (game_log,) = tmp_path.glob("*-Ants_*-vs-Bees_*.rcg")
    game = read_game(game_log)
    assert game.finished and game.frames["time"][-1] == 400
    assert {touch.side for touch in analyse(game).touches} == {1, -1}
    text_log = CommandLog(game_log.with_suffix(".rcl").read_text())
    for name, side in (("Ants", "l"), ("Bees", "r")):
        assert text_log.find_absence(name, side, is_synch=True, needs_coach=True) is None


def test_real_time_needs_no_done_and_an_interrupted_server_keeps_its_logs(tmp_path):
    with start_server(tmp_path, "server::auto_mode=on", "server::connect_wait=3") as (
        server,
        ports,
    ):
        public = ("127.0.0.1", ports[0])
        with open_socket() as client:
            client.sendto(b"(init Ants (version 18))\0", public)
            reply, private = client.recvfrom(8192)
            assert reply.startswith(b"(init l 1 ") and private != public
            client.sendto(b"(init Ants (version 18))\0", public)
            client.connect(private)  # every message must come from it, also the refusal
            messages = []
            while sum(text.startswith(b"(sense_body") for text in messages) < 8:
                messages.append(client.recv(8192))
        assert b"(error only_init_allowed_on_init_port)\0" in messages
        assert b"(think)\0" not in messages
        assert any("A player disconnected : (Ants 1)" in line for line in server.stdout)
        server.terminate()
        server.wait(TIMEOUT_SECONDS)
    assert len(read_game(*tmp_path.glob("*-Ants_0-vs-null.rcg")).frames) >= 4


def test_a_port_in_use_is_named(tmp_path):
    with open_socket() as occupied:
        port = occupied.getsockname()[1]
        command = [*FORMICA, "server", f"server::port={port}"]
        run = subprocess.run(command, cwd=tmp_path, env=ENVIRONMENT, capture_output=True, text=True)
    assert run.returncode == 1 and f"cannot listen on 127.0.0.1:{port}" in run.stderr
    assert list(tmp_path.iterdir()) == []
