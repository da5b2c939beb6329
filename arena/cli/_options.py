"""The options and the progress bar that several commands share."""

import contextlib
import signal
from collections.abc import Iterator
from typing import Annotated

from typer import Option
lazy from rich.console import Console
lazy from rich.progress import Progress

from arena.series.models import SEED_LIMIT
lazy from arena.executors import ProgressCallback, ProgressFactory

MAX_TRIALS = 1_000_000
LOG_LINE_COUNT = 20  # for each bar, if standard error is not a terminal
REDRAW_COUNT = 1000  # the maximum for each bar

SeedOption = Annotated[int, Option(min=0, max=SEED_LIMIT - 1, help="The random seed.")]
TeamOption = Annotated[str, Option("--team", help="A preset or a team file.")]
OpponentOption = Annotated[
    str | None,
    Option(help="Another team's start command, as in formica match; else the team plays itself."),
]
OpenNetworkOption = Annotated[
    bool, Option("--open-network", help="Let rcssserver listen on every interface.")
]
JobsOption = Annotated[
    int | None, Option("-j", "--jobs", min=1, help="Parallel matches: one a core.")
]
SchedulerOption = Annotated[str | None, Option(help="Play on this Dask cluster.")]
PoolOption = Annotated[
    list[str] | None,
    Option("--pool", help="A preset or team file to play; repeat it. By default seven presets."),
]
JsonOption = Annotated[bool, Option("--json", help="Print one JSON object.")]


def interrupt_on_termination() -> None:
    """Raise KeyboardInterrupt on SIGTERM and SIGHUP too, so that partial results are saved."""
    for signal_number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(signal_number, signal.default_int_handler)


@contextlib.contextmanager
def show_progress() -> Iterator[ProgressFactory]:
    """Yield a function that starts a bar, given its title and its length.

    Callers fork while a bar is shown, so it has no refresh thread and is redrawn as it advances.
    """
    interrupt_on_termination()
    console = Console(stderr=True)
    is_terminal = console.is_terminal
    step_count = REDRAW_COUNT if is_terminal else LOG_LINE_COUNT
    bars = Progress(console=console, auto_refresh=False, transient=True, disable=not is_terminal)

    def start_bar(title: str, total: int) -> ProgressCallback:
        task = bars.add_task(title, total=total)
        last_step = -1

        def advance_bar(done_count: int) -> None:
            nonlocal last_step
            if (step := step_count * done_count // max(total, 1)) <= last_step:
                return
            last_step = step
            bars.update(task, completed=done_count, refresh=True)
            if not is_terminal:
                console.print(f"{title}: {done_count} of {total}", markup=False, highlight=False)

        return advance_bar

    with bars:
        yield start_bar
