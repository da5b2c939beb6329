"""Replay of a recorded player's cycles, without a server.

Run as a module, this is the debugger's process. It loads a snapshot of the state that compiled
code reached at the requested cycle, because plain Python would take minutes to get there.
"""

import builtins
import itertools
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from agents.game.command import Command
from agents.player.cycle import step
from agents.player.memory import MEMORY_DTYPE, view_memory
from agents.player.recording import RecordedCycle, open_recording
from agents.player.team import load_team
from agents.protocol.command_serializer import CommandDatagram, write_command
from agents.strategy.action import ActionType
from arena.series.processes import PYTHON_COMMAND
from learning.callbacks import raise_pending_interrupt
from learning.errors import InputError
from learning.records import Array, allocate_record, allocate_records

NO_JIT = {"NUMBA_DISABLE_JIT": "1"}


class ReplayedCycle(NamedTuple):
    """The result of one cycle. The fields are JSON keys."""

    time: int
    aim: str  # the name of the ActionType
    command: str
    recorded: str | None  # the original command; None if the player crashed in this cycle


def replay_cycles(
    cycles: Iterable[RecordedCycle], memory: Array[np.uint8]
) -> Iterator[ReplayedCycle]:
    """Run the step on each of `cycles`, updating `memory`."""
    commands, mind = allocate_records(Command), view_memory(memory).mind
    for cycle in cycles:
        step(memory, cycle.params, cycle.percepts, commands)
        raise_pending_interrupt()
        recorded = None if cycle.commands is None else _format_command(cycle.commands)
        time, aim = int(cycle.percepts[0].time), ActionType(mind.decision.action.aim).name.lower()
        yield ReplayedCycle(time, aim, _format_command(commands), recorded)


def debug_cycle(path: Path, team: str | None, time: int) -> int:
    """Break before the first cycle at `time`, and return the debugger's exit status."""
    with open_recording(path) as (recorded_team, cycles):
        team = team or recorded_team
        memory = load_team(team).new_memory()
        earlier = itertools.takewhile(lambda cycle: cycle.percepts[0].time < time, cycles)
        cycle_index = sum(1 for _ in replay_cycles(earlier, memory))
    with tempfile.NamedTemporaryFile(prefix="formica-") as snapshot:
        np.asarray(memory).tofile(snapshot.name)
        arguments = ["-m", __name__, str(path), team, str(cycle_index), snapshot.name]
        return subprocess.call([*PYTHON_COMMAND, *arguments], env=os.environ | NO_JIT)


def _format_command(commands: Array[Command]) -> str:
    datagram = allocate_record(CommandDatagram)
    size = write_command(datagram, commands[0], False)
    return bytes(datagram.text[:size]).rstrip(b"\0").decode()


def _step_in_debugger(path: str, team: str, cycle_index: str, snapshot: str) -> None:
    memory, commands = load_team(team).new_memory(), allocate_records(Command)
    agent = view_memory(memory)  # its addresses are those of this process
    agent.mind = np.fromfile(snapshot, MEMORY_DTYPE)[0].mind
    vars(builtins)["mind"] = agent.mind  # so that the debugger can print it in any frame
    with open_recording(Path(path)) as (_, cycles):
        cycle = next(itertools.islice(cycles, int(cycle_index), None), None)
    if cycle is None:
        raise InputError(f"{path}: ends before the time of --debug")
    breakpoint()
    step(memory, cycle.params, cycle.percepts, commands)
    print(_format_command(commands))


if __name__ == "__main__":
    try:
        _step_in_debugger(*sys.argv[1:])
    except InputError as error:
        sys.exit(f"formica: {error}")
