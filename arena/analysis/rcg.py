"""Reads rcssserver's game logs: versions 4 to 6 and JSON, plain or gzipped, even if truncated."""

import codecs
import os
import re
from pathlib import Path

from arena.analysis.game_log import GameLog
from arena.analysis.game_log_builder import GameLogBuilder
from arena.analysis.json_log import read_json_log
from arena.analysis.log_stream import open_log
from arena.analysis.text_log import read_text_log
from learning.errors import InputError

TEXT_HEADER = re.compile(rb"ULG[456]\s")
# Before the array, rcssserver 17 writes the line ULG6, and rcssserver 18 the line JSON.
JSON_HEADER = re.compile(
    rb'(ULG6|JSON|)\s*\[\s*\{\s*("(version|timestamp|server_param)"|"type"\s*:\s*"header")'
)
BINARY_HEADER = re.compile(rb"ULG[\x02\x03]")
COMMAND_LOG_HEADER = re.compile(rb"\d+,\d+\t")


def read_game(path: str | os.PathLike[str], keep_dynamics: bool = False) -> GameLog:
    """Return the game in the log at `path`, or raise InputError with the cause.

    With `keep_dynamics` the game also has the players' velocities and types, and all parameters.
    """
    with open_log(Path(path)) as stream:
        if stream.peek().startswith(codecs.BOM_UTF8):
            stream.read(len(codecs.BOM_UTF8))
        header, builder = stream.peek(), GameLogBuilder(keep_dynamics)
        if json_header := JSON_HEADER.match(header):
            stream.read(json_header.end(1))
            read_json_log(stream, builder)
        elif TEXT_HEADER.match(header):
            read_text_log(stream, builder)
        else:
            raise InputError(_describe_invalid_header(header))
        return builder.build(os.fspath(path))


def _describe_invalid_header(header: bytes) -> str:
    if not header:
        return "is empty"
    if BINARY_HEADER.match(header):
        return "is a binary log of version 2 or 3; convert it to version 4 or later"
    if COMMAND_LOG_HEADER.match(header):
        return "is a command log (.rcl); give the game log (.rcg) that lies beside it"
    return "is not an rcssserver game log: it has neither a ULG4, ULG5 or ULG6 nor a JSON header"
