"""Starting `formica team`, and finding its processes."""

import contextlib
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
TEAM_COMMAND = [sys.executable, "-m", "arena", "team"]


@contextlib.contextmanager
def launch_team(*arguments, command=TEAM_COMMAND):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*command, *map(str, arguments)], cwd=ROOT, **pipes) as team:
        try:
            yield team
        finally:
            team.kill()


def read_log_line(team):
    """Read one line of stderr unbuffered, so that `communicate` returns all later lines."""
    return team.stderr.buffer.raw.readline().decode()


def get_agent_pids(team):
    """Return the agents' process ids, oldest first, once the launch has announced them."""
    while "agents on" not in (line := read_log_line(team)):
        assert line, "the launch failed"
    return list(map(int, Path(f"/proc/{team.pid}/task/{team.pid}/children").read_text().split()))
