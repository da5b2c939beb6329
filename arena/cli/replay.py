"""`formica replay`: replay one player's recording offline."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from arena.cli._options import JsonOption
lazy from agents.player.recording import open_recording
lazy from agents.player.team import load_team
lazy from arena.player_replay import debug_cycle, replay_cycles

MAX_PRINTED_DIFFERENCES = 10


def command(
    recording: Annotated[Path, Argument(help="From formica team --record.")],
    team: Annotated[str | None, Option(help="A team to replace the recorded one.")] = None,
    show: Annotated[bool, Option("--show", help="Print each cycle's action and command.")] = False,
    debug: Annotated[
        int | None, Option(metavar="TIME", help="Enter the debugger at this cycle.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Replay a recorded player, and compare its commands with the recorded ones."""
    if debug is not None:
        raise Exit(debug_cycle(recording, team, debug))
    with open_recording(recording) as (recorded_team, cycles):
        replayed = list(replay_cycles(cycles, load_team(team or recorded_team).new_memory()))
    changed = [cycle for cycle in replayed if cycle.recorded not in (None, cycle.command)]
    if as_json:
        print(json.dumps({"cycles": len(replayed), "changed": [c._asdict() for c in changed]}))
        return
    for cycle in replayed if show else changed[:MAX_PRINTED_DIFFERENCES]:
        difference = "" if cycle.recorded in (None, cycle.command) else f"  was {cycle.recorded}"
        print(f"{cycle.time:5} {cycle.aim:10}{cycle.command}{difference}")
    print(f"{len(replayed) - len(changed)} of {len(replayed)} cycles gave the recorded command")
