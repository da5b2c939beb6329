"""Shared by the tests of the training commands."""

import subprocess
from pathlib import Path

from arena.series.processes import FORMICA_COMMAND

FORMAT_1 = Path(__file__).with_name("format_1")  # files that release 0.1.0 wrote or read
QUICK_SEARCH = ["--pool", "block", "--population", "4", "--seconds", "15", "--json"]


def run_formica(*arguments, **keywords):
    command = [*FORMICA_COMMAND, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False, **keywords)


def ignore_progress(*_):
    """Serve as both a ProgressFactory and a ProgressCallback."""
    return ignore_progress
