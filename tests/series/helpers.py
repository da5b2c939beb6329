"""Helpers for tests that run series, processes and Dask clusters."""

import contextlib
import functools
import importlib.util
import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import psutil
import pytest

from arena.series.isolation import find_unshare_command
from arena.series.processes import FORMICA_COMMAND
from learning.errors import InputError

SHORT_MATCH = ("server::half_time=3", "server::kick_off_wait=15")
TIMEOUT_SECONDS = 900  # long enough to compile everything


def _get_namespace_error() -> str:
    try:
        find_unshare_command()
    except InputError as error:
        return str(error)
    return ""


needs_namespace = pytest.mark.skipif(bool(_error := _get_namespace_error()), reason=_error)
needs_rcssserver = pytest.mark.skipif(
    bool(_error) or not shutil.which("rcssserver"), reason=_error or "rcssserver is not on PATH"
)


def build_idle_team_command(*flags: object) -> str:
    script = str(Path(__file__).with_name("idle_team.py"))
    return shlex.join([sys.executable, script, "{port}", "{name}", *map(str, flags)])


def start_match(*arguments: object) -> subprocess.Popen:
    command = [*FORMICA_COMMAND, "match", "--json", *map(str, arguments)]
    pipe = subprocess.PIPE
    # A shell's background job ignores Ctrl-C, and its children would inherit that.
    restore_sigint = functools.partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    return subprocess.Popen(
        command,
        stdout=pipe,
        stderr=pipe,
        text=True,
        start_new_session=True,
        preexec_fn=restore_sigint,
    )


def wait_for_summary(process: subprocess.Popen) -> dict:
    stdout, stderr = process.communicate(timeout=TIMEOUT_SECONDS)
    assert process.returncode == 0, stderr
    return json.loads(stdout)


def read_stored_results(directory: Path) -> dict[int, dict]:
    results = [json.loads(path.read_text()) for path in directory.glob("[0-9]*/result.json")]
    return {result["number"]: result for result in results}


def read_seeded_results(directory: Path) -> dict[int, tuple]:
    """Return the part of each result that its seed determines."""
    return {
        number: (result["seed"], result["team"], result["opponent"])
        for number, result in read_stored_results(directory).items()
    }


def wait_until(predicate: Callable[[], object], timeout_seconds: float = TIMEOUT_SECONDS) -> None:
    """Poll `predicate` every 20 ms until it is true. Fail after `timeout_seconds`."""
    deadline = time.monotonic() + timeout_seconds
    while not predicate():
        assert time.monotonic() < deadline, f"{predicate!r} was false for {timeout_seconds} s"
        time.sleep(0.02)


def is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@contextlib.contextmanager
def run_dask(directory, *arguments):
    """Run a Dask program on loopback, in a subprocess, so that pytest can still fork safely."""
    if not importlib.util.find_spec("distributed"):
        pytest.skip("Dask is not installed")
    network = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    command = [sys.executable, "-m", "dask", *arguments, *network]
    command += ["--scheduler-file", directory / "scheduler.json"]
    with subprocess.Popen(command, env=os.environ | {"TMPDIR": str(directory)}) as process:
        try:
            yield process
        finally:
            process.kill()


@contextlib.contextmanager
def run_scheduler(directory):
    """Yield the process and the address of a Dask scheduler."""
    path = directory / "scheduler.json"
    with run_dask(directory, "scheduler", "--port", "0") as process:
        wait_until(lambda: path.exists() and path.read_text().endswith("}"), 120)
        yield process, json.loads(path.read_text())["address"]


def run_worker(directory):
    return run_dask(directory, "worker", "--nthreads", "1", "--no-nanny")
