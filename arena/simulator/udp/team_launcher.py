"""Running the commands of `server::team_l_start` and `server::team_r_start`."""

import contextlib
import os
import signal
import subprocess

from agents.game.modes import Mode
from agents.game.pitch import LEFT, RIGHT
from arena.simulator.udp.session import ServerSession

SHELL = ("/bin/sh", "-c")
EXIT_TIMEOUT_SECONDS = 5.0


class TeamLauncher:
    """Starts each command once, in its own process group."""

    def __init__(self, session: ServerSession) -> None:
        self._session, options = session, session.settings.server_options
        self._commands = {LEFT: options.team_l_start, RIGHT: options.team_r_start}
        self._processes: dict[int, subprocess.Popen[bytes]] = {}

    def start_teams(self) -> None:
        """Outside play_on, start the left team, and the right once the left has connected."""
        for side, command in self._commands.items():
            is_due = command and side not in self._processes
            may_start = side == LEFT or self._session.names[0]
            if is_due and may_start and self._session.match.mode != Mode.PLAY_ON:
                self._session.log_progress(f'Starting "{" ".join(SHELL)} {command}"')
                self._processes[side] = subprocess.Popen(
                    [*SHELL, command], stdin=subprocess.DEVNULL, process_group=0
                )

    def close(self) -> None:
        """Interrupt each process group, and kill it after EXIT_TIMEOUT_SECONDS."""
        # No process has been reaped yet, so no group id can have been reused.
        for process in self._processes.values():
            _signal_group(process, signal.SIGINT)
        for process in self._processes.values():
            try:
                process.wait(EXIT_TIMEOUT_SECONDS)
            except subprocess.TimeoutExpired:
                _signal_group(process, signal.SIGKILL)
                process.wait()


def _signal_group(process: subprocess.Popen[bytes], signal_number: signal.Signals) -> None:
    with contextlib.suppress(ProcessLookupError):
        os.killpg(process.pid, signal_number)
