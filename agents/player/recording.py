"""One player's percepts and commands, cycle by cycle, as a gzip stream that survives a crash."""

import contextlib
import gzip
import hashlib
import itertools
import json
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from agents.game.command import Command
from agents.game.params import Params
from agents.game.percept import Percept
from agents.protocol.ffi import Step
from learning.errors import InputError
from learning.records import Array, get_dtype

RECORDING_FORMAT = 1
CYCLE_DTYPES = [get_dtype(record) for record in (Params, Percept, Command)]
LAYOUT = hashlib.sha256(repr([dtype.descr for dtype in CYCLE_DTYPES]).encode()).hexdigest()[:16]
MAX_HEADER_BYTES = 10_000


class RecordedCycle(NamedTuple):
    """The inputs and the output of one step, each an array of one record."""

    params: Array[Params]
    percepts: Array[Percept]
    commands: Array[Command] | None  # None if the player crashed in this cycle


def make_recording_step(step: Step, unum: int, team: str, directory: Path) -> Step:
    """Return `step`, extended so that the player `unum` writes a new recording in `directory`."""
    stream = None  # opened only after the fork

    def record_step(memory: Any, params: Any, percepts: Any, commands: Any) -> None:
        nonlocal stream
        if percepts[0].number != unum:
            return step(memory, params, percepts, commands)
        stream = stream or _create_recording(directory, unum, team)
        stream.write(params.tobytes() + percepts.tobytes())
        stream.flush()
        step(memory, params, percepts, commands)
        stream.write(commands.tobytes())
        stream.flush()

    return record_step


def _create_recording(directory: Path, unum: int, team: str) -> gzip.GzipFile:
    for number in itertools.count(1):
        with contextlib.suppress(FileExistsError):
            stream = gzip.GzipFile(directory / f"player{unum}-{number}.rec", "xb", compresslevel=1)
            break
    header = {"format": RECORDING_FORMAT, "layout": LAYOUT, "team": team}
    stream.write(json.dumps(header).encode() + b"\n")
    return stream


@contextlib.contextmanager
def open_recording(path: Path) -> Iterator[tuple[str, Iterator[RecordedCycle]]]:
    """Yield the recorded player's team file and its cycles. Raise InputError for another file."""
    with contextlib.ExitStack() as stack:
        try:
            stream = stack.enter_context(gzip.GzipFile(path))
            header = json.loads(stream.readline(MAX_HEADER_BYTES))
            version, team = (header["format"], header["layout"]), str(header["team"])
        except (OSError, EOFError, zlib.error, ValueError, KeyError, TypeError) as error:
            raise InputError(f"{path}: not a player's recording: {error}") from error
        if version != (RECORDING_FORMAT, LAYOUT):
            raise InputError(f"{path}: was recorded with other percepts than this code has")
        yield team, _read_cycles(stream, path)


def _read_cycles(stream: gzip.GzipFile, path: Path) -> Iterator[RecordedCycle]:
    while True:
        params, percepts, commands = (_read_record(stream, dtype, path) for dtype in CYCLE_DTYPES)
        if percepts is None:
            return
        yield RecordedCycle(params, percepts, commands)


def _read_record(stream: gzip.GzipFile, dtype: np.dtype, path: Path) -> Any:
    try:
        content = stream.read(dtype.itemsize)
    except EOFError:  # a player's process ends without closing the stream
        return None
    except (OSError, zlib.error) as error:
        raise InputError(f"{path}: is damaged: {error}") from error
    return np.frombuffer(bytearray(content), dtype) if len(content) == dtype.itemsize else None
