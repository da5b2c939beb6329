"""What the commands that play series share: their limits, server options and progress."""

import contextlib
import os
import shlex
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

from typer import Option

from arena.cli._options import interrupt_on_termination
from arena.series.models import SEED_LIMIT
lazy from arena.simulator.options import Options, read_options

MAX_MATCHES = 20_000
TEAM_HELP = (
    "A preset, a team file, a git revision of Formica, or a start command with {host}, {port},"
    " {coach_port} and {name}. A command with none of them gets helios-base's flags."
)

ConfigOption = Annotated[str | None, Option(help="A file, or a name in server_configs/.")]
SeedOption = Annotated[int | None, Option(min=0, max=SEED_LIMIT - 1, help="Random by default.")]
JobsOption = Annotated[
    int | None, Option("-j", "--jobs", min=1, help="Parallel matches: one a core; fewer over UDP.")
]


def make_directory_name() -> Path:
    """Return a new name for the results of a command without --out."""
    return Path("matches", f"{time.strftime('%Y%m%d-%H%M%S')}-{os.getpid()}")


def read_server_options(config: str | None, assignments: Sequence[str]) -> Options:
    """Return the options of the file `config`, overridden by `assignments`."""
    return read_options([*([f'include="{config}"'] if config else []), *assignments])


def log_progress(line: str) -> None:
    """Print `line` to the standard error."""
    with contextlib.suppress(OSError):  # a closed terminal must not interrupt the cleanup
        print(line, file=sys.stderr, flush=True)


@contextlib.contextmanager
def explain_interruption(directory: Path, is_named: bool) -> Iterator[None]:
    """Say how to resume after an interruption. `is_named` is whether --out gave `directory`."""
    interrupt_on_termination()
    try:
        yield
    except KeyboardInterrupt:
        hint = "" if is_named else f" with --out {shlex.quote(str(directory))}"
        log_progress(f"\nInterrupted. Results are stored: to resume, repeat the command{hint}")
        raise
