"""The commands fork with no other thread alive, while a progress bar is drawn on a terminal."""

import contextlib
import os
import pty
import subprocess
import sys

import pytest

from tests.tuning.helpers import QUICK_SEARCH

# Counts native threads too. OpenBLAS ends its own in a fork handler, so the count follows the fork.
PROGRAM = """
import os, psutil
from arena.cli import main
lazy from arena import training_matches

def report_threads():
    os.write(1, b"threads=%d\\n" % psutil.Process().num_threads())

def shorten_matches():
    training_matches.FULL_MATCH_OPTIONS["server::half_time"] = "20"

os.register_at_fork(after_in_parent=report_threads, after_in_child=shorten_matches)
main()
"""
COMMANDS = {
    "Trials": ["tune", *QUICK_SEARCH, "--generations", "1", "--out", "team.yaml"],
    "Matches": ["worth", "-n", "3", "--pool", "block", "--out", "worth.yaml"],
    "Tours": ["reproduce", "coach", "-n", "2", "--opponent", "press", "--arm", "no-coach"],
}


def read_terminal(descriptor):
    chunks = []
    with contextlib.suppress(OSError):  # Linux reports the end of a terminal as EIO
        while chunk := os.read(descriptor, 4096):
            chunks.append(chunk)
    return b"".join(chunks).decode()


@pytest.mark.parametrize("title", COMMANDS)
def test_no_thread_is_alive_at_a_fork(tmp_path, title):
    controller, terminal = pty.openpty()
    search_path = os.pathsep.join(map(os.path.abspath, sys.path))
    environment = os.environ | {"TERM": "xterm", "TTY_COMPATIBLE": "1", "PYTHONPATH": search_path}
    command = [sys.executable, "-c", PROGRAM, *COMMANDS[title]]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=terminal, cwd=tmp_path, env=environment, text=True
    ) as process:
        os.close(terminal)
        screen = read_terminal(controller)
        lines = process.stdout.read().splitlines()
    os.close(controller)
    assert process.returncode == 0, screen
    assert title in screen and "100%" in screen
    assert {line for line in lines if line.startswith("threads=")} == {"threads=1"}
