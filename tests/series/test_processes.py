import signal
import socket
import subprocess
import sys

import psutil
import pytest

from arena.series import isolation
from arena.series.processes import Kept
from arena.series.server import Kind, serving
from learning.errors import InputError
from tests.series.helpers import is_alive, needs_namespace, wait_until

BUSY_PROGRAM = "import time\nwhile time.process_time() < 0.3: pass"
# Starts an orphan in a new session, which ignores SIGTERM and prints its process id.
DAEMON_SCRIPT = "setsid sh -c 'trap \"\" TERM; echo $$; exec sleep 60' &"


def wait_for_daemon(output_path) -> psutil.Process:
    wait_until(lambda: output_path.exists() and output_path.read_text().endswith("\n"))
    return psutil.Process(int(output_path.read_text()))


def test_the_cpu_of_orphans_is_counted(tmp_path):
    script = '"$0" -c "$1" & "$0" -c "$1" &'
    with Kept(["sh", "-c", script, sys.executable, BUSY_PROGRAM], tmp_path / "output") as process:
        assert process.wait(60)
    assert 0.59 < process.end().cpu_seconds < 1.0


def test_everything_started_is_ended_and_nothing_else(tmp_path):
    with subprocess.Popen(["sleep", "60"]) as unrelated:
        with Kept(["sh", "-c", DAEMON_SCRIPT], tmp_path / "output") as process:
            orphan = wait_for_daemon(process.output_path)
        assert not is_alive(orphan)
        assert unrelated.poll() is None
        unrelated.kill()


def test_nothing_outlives_a_parent_that_is_killed(tmp_path):
    program = (
        "import pathlib, sys; from arena.series.processes import Kept;"
        "Kept(['sh', '-c', sys.argv[1]], pathlib.Path(sys.argv[2])).wait()"
    )
    with subprocess.Popen(
        [sys.executable, "-c", program, DAEMON_SCRIPT, tmp_path / "out"]
    ) as parent:
        orphan = wait_for_daemon(tmp_path / "out")
        parent.send_signal(signal.SIGKILL)
    wait_until(lambda: not is_alive(orphan), 30)


def probe_network() -> tuple[list[str], bytes]:
    with socket.socket(type=socket.SOCK_DGRAM) as udp_socket:
        udp_socket.bind(("127.0.0.1", 0))
        udp_socket.sendto(b"echo", udp_socket.getsockname())
        return [
            name for name, interface in psutil.net_if_stats().items() if interface.isup
        ], udp_socket.recv(9)


def raise_input_error() -> None:
    raise InputError("from within")


@needs_namespace
def test_a_private_network_has_a_working_loopback_and_nothing_else():
    assert isolation.call(probe_network) == (["lo"], b"echo")


def test_an_exception_propagates():
    with pytest.raises(InputError, match="from within"):
        isolation.call(raise_input_error, private=False)


def test_missing_namespaces_suggest_open_network(tmp_path, monkeypatch):
    (tmp_path / "unshare").write_text("#!/bin/sh\necho 'Operation not permitted' >&2; exit 1\n")
    (tmp_path / "unshare").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InputError, match=r"Operation not permitted.*--open-network"):
        isolation.find_unshare_command.__wrapped__()


def test_rcssserver_is_not_started_outside_a_private_network(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    expected_error = pytest.raises(RuntimeError, match="every interface")
    with expected_error, serving(Kind.RCSSSERVER, tmp_path, {}):
        pass
