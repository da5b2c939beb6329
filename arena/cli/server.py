"""`formica server`"""

import functools
import signal
from typing import Annotated

import typer

lazy from arena.simulator.options import read_options
lazy from arena.simulator.settings import SimulatorSettings
lazy from arena.simulator.udp.server import run_server

HELP = (
    "As rcssserver's: server::NAME=VALUE, player::NAME=VALUE or include=FILE, where FILE may be"
    " league, cup or fast. server::host=0.0.0.0 admits other machines."
)


def command(
    options: Annotated[list[str] | None, typer.Argument(help=HELP, show_default=False)] = None,
    seed: Annotated[
        int | None, typer.Option(min=0, help="The same as server::random_seed.")
    ] = None,
) -> None:
    """Run the embedded simulator as a server, for any team, trainer and monitor."""
    seed_options = [] if seed is None else [f"server::random_seed={seed}"]
    settings = SimulatorSettings(read_options([*(options or []), *seed_options]))
    # Both complete the logs. A background job starts with SIGINT ignored, as would its teams.
    for signal_number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(signal_number, signal.default_int_handler)
    run_server(settings, functools.partial(print, flush=True))
