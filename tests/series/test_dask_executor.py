"""Dask clusters without workers, with other code, and whose scheduler ends."""

import contextlib
import signal
import subprocess
import sys

import pytest

from tests.series.helpers import run_scheduler, run_worker

# A client leaves threads behind, so it cannot run in the process of tests that fork.
CLIENT_PROGRAM = """
import sys
from arena import executors
from learning.errors import InputError

executors.WORKER_TIMEOUT_SECONDS = int(sys.argv[2])
with executors.DaskExecutor(abs, str, sys.argv[1]) as executor:
    executor.submit(-1)
    print("submitted", flush=True)
    sys.stdin.read()
    for operation in (executor.wait_for_result, executor.get_capacity, lambda: executor.submit(-2)):
        try:
            print(operation())
        except InputError as error:
            print(error)
"""
OTHER_CODE_PROGRAM = """
import sys
from arena import training_matches
from arena.executors import ExecutorConfig

training_matches.compute_code_digest = lambda: "edited"
with training_matches.open_match_executor(abs, ExecutorConfig(scheduler=sys.argv[1])) as executor:
    executor.map_jobs([1], print)
"""


@contextlib.contextmanager
def run_client(address, worker_timeout_seconds):
    """Yield a client that has submitted a task, and that continues when its stdin is closed."""
    command = [sys.executable, "-c", CLIENT_PROGRAM, address, str(worker_timeout_seconds)]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, text=True) as process:
        try:
            assert process.stdout.readline() == "submitted\n"
            yield process
        finally:
            process.kill()


def test_a_cluster_without_workers_is_reported_and_times_out(tmp_path):
    with run_scheduler(tmp_path) as (_, address), run_client(address, 0) as client:
        stdout, stderr = client.communicate(timeout=300)
    assert stdout.startswith(f"the Dask scheduler at {address} has no workers: start one")
    assert "has no workers: waiting" in stderr


def test_a_worker_may_join_after_a_match_is_submitted(tmp_path):
    with (
        run_scheduler(tmp_path) as (_, address),
        run_client(address, 300) as client,
        run_worker(tmp_path),
    ):
        stdout, _ = client.communicate(timeout=300)
    assert stdout.startswith("(-1, 1)")


@pytest.mark.parametrize("signal_number", [signal.SIGKILL, signal.SIGTERM])
def test_every_operation_reports_a_lost_scheduler(tmp_path, signal_number):
    with run_scheduler(tmp_path) as (scheduler, address), run_client(address, 300) as client:
        scheduler.send_signal(signal_number)
        scheduler.wait()
        stdout, stderr = client.communicate(timeout=300)
    assert stdout.splitlines() == [f"lost the connection to the Dask scheduler at {address}"] * 3
    assert (client.returncode, stderr) == (0, "")


def test_a_worker_with_other_code_plays_no_match(tmp_path):
    with run_scheduler(tmp_path) as (_, address), run_worker(tmp_path):
        command = [sys.executable, "-c", OTHER_CODE_PROGRAM, address]
        result = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert "InputError: a Dask worker has loaded other code" in result.stderr
