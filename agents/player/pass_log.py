"""The file of `formica team --pass-log`: a header, and a CSV row for each pass."""

import fcntl
import logging
import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from agents.player.debug_snapshot import get_played_passes
from learning.errors import InputError
from learning.records import Array

HEADER = b"unum,cycle,probability,receiver,rule,outcome\n"
MAX_ROW_LENGTH = 100
HEADERLESS_COLUMN_COUNT = 3  # release 0.1.0 wrote the first columns only, and no header
_HEADERLESS_ROW = re.compile(rb"([1-9]|1[01]),\d+,(-?\d(\.\d+|(\.\d+)?e-\d+)|nan)\n")

type OutcomeLookup = Callable[[int, int], str]  # from a kick's unum and cycle; "" if unknown

log = logging.getLogger(__name__)


def check_pass_log(path: Path) -> None:
    """Raise InputError unless `path` is writable, and is missing, empty or a pass log."""
    if path.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
        raise InputError(f"{path}: cannot be written")
    first_line = _read_first_line(path)
    if _HEADERLESS_ROW.fullmatch(first_line):
        log.warning("%s has no header, so it gets no receiver, rule or outcome column", path)
    elif first_line not in (b"", HEADER):
        raise InputError(f"{path}: exists and is not a pass log: choose another --pass-log")


def start_pass_log(path: Path) -> None:
    """Write the header if `path` is missing, empty, or a stream such as /dev/stdout."""
    _append_rows(path, [], is_stream_start=True)


def append_passes(path: Path, get_outcome: OutcomeLookup, memory: Array[np.uint8]) -> None:
    """Append the passes in a player's `memory`. Rules are numbered from 1, as in a rule table."""
    rows = [
        (unum, cycle, probability, receiver, rule_index + 1, get_outcome(unum, cycle))
        for unum, cycle, probability, receiver, rule_index in get_played_passes(memory)
    ]
    _append_rows(path, rows)


def _append_rows(
    path: Path, rows: Sequence[tuple[object, ...]], is_stream_start: bool = False
) -> None:
    """Append `rows` in the columns that `path` has, under a lock: several processes share it."""
    try:
        with path.open("ab") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            first_line = _read_first_line(path)
            if not first_line and (is_stream_start or path.is_file()):
                file.write(HEADER)
            end = HEADERLESS_COLUMN_COUNT if _HEADERLESS_ROW.fullmatch(first_line) else None
            file.write("".join(",".join(map(str, row[:end])) + "\n" for row in rows).encode())
    except OSError as error:
        log.error("%s: cannot be written: %s", path, error.strerror)


def _read_first_line(path: Path) -> bytes:
    if not path.is_file():
        return b""
    with path.open("rb") as file:
        return file.readline(MAX_ROW_LENGTH)
