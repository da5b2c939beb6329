"""Runs a command so that its descendants are measured and cannot outlive this process."""

import json
import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Self

from arena.series.subreaper import ResourceUsage

SOURCE_ROOT = Path(__file__).resolve().parents[2]
PYTHON_COMMAND = (sys.executable, "-P")  # -P: import nothing from the working directory
FORMICA_COMMAND = (*PYTHON_COMMAND, "-m", "arena")
MAX_QUOTED_LENGTH = 200


class Kept:
    """A command and all its descendants, under a subreaper. Leaving the `with` block ends them.

    `namespace` is an `unshare` command to run the subreaper in, from `arena.series.isolation`.
    """

    def __init__(
        self,
        command: Sequence[str],
        output_path: Path,
        environment: Mapping[str, str] | None = None,
        namespace: Sequence[str] = (),
    ) -> None:
        self.output_path = output_path
        self._usage: ResourceUsage | None = None
        subreaper = [*PYTHON_COMMAND, "-m", "arena.series.subreaper"]
        prefix = [*namespace, *subreaper, "--loopback"] if namespace else subreaper
        search_path = os.pathsep.join(filter(None, [str(SOURCE_ROOT), os.getenv("PYTHONPATH")]))
        with output_path.open("wb") as stream:
            self._process = subprocess.Popen(
                [*prefix, *command],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=stream,
                env={**os.environ, "PYTHONPATH": search_path, **(environment or {})},
                start_new_session=True,  # so Ctrl-C reaches only the parent, which calls `end`
            )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.end()

    @property
    def is_running(self) -> bool:
        """Whether any of the processes is alive."""
        return self._process.poll() is None

    def wait(self, timeout_seconds: float | None = None) -> bool:
        """Return whether all processes exit within `timeout_seconds`."""
        try:
            self._process.wait(timeout_seconds)
        except subprocess.TimeoutExpired:
            return False
        return True

    def end(self) -> ResourceUsage:
        """End any remaining processes, and return the resources that all have used."""
        if self._usage is None:
            report, _ = self._process.communicate()
            self._usage = ResourceUsage(*json.loads(report or "[0, 0]"))
        return self._usage

    def read_output(self) -> str:
        """Return all that the processes have printed."""
        return self.output_path.read_text(encoding="utf-8", errors="replace")

    def quote_last_line(self) -> str:
        """Return the last line printed, quoted, which usually names the cause of a failure."""
        last_line = self.read_output().strip().rpartition("\n")[2]
        return repr(last_line[:MAX_QUOTED_LENGTH]) if last_line else "empty"
