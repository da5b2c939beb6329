"""A game log with its text log. Both are parsed by `arena.analysis`."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from arena.analysis.game_log_builder import GameLogBuilder
from arena.analysis.log_stream import open_log
from arena.analysis.rcl import parse_commands, parse_referee_calls
from arena.analysis.text_log import PARAMETER, SHOW_PREFIX, read_lines, read_text_log
from learning.errors import InputError

TimeKey = tuple[int, int]  # time and stoppage

_STAMINA_FIELDS = ("effort", "recovery", "capacity")
_TEXT_HEAD = re.compile(rb"ULG[56]\s+\(")


class ShowFrame(NamedTuple):
    """The state in one `show`. The arrays are by player index."""

    ball_pos: complex
    ball_vel: complex
    state: np.ndarray
    pos: np.ndarray
    vel: np.ndarray
    body: np.ndarray
    neck: np.ndarray
    stamina: np.ndarray  # level, effort, recovery and capacity


class RecordedMatch:
    """The options, player types, commands, referee messages and frames of a logged match."""

    def __init__(self, game_log: Path) -> None:
        header = _read_header(game_log)
        self._builder = GameLogBuilder(keep_dynamics=True)
        with open_log(game_log) as stream:
            read_text_log(stream, self._builder)
        self.types = [line for line in header if line.startswith("(player_type ")]
        self.options = {
            f"{namespace}::{name}": value
            for namespace, line in zip(("server", "player"), header[1:], strict=False)
            for name, value in PARAMETER.findall(line)
        }
        with open_log(game_log.with_name(game_log.name.replace(".rcg", ".rcl"))) as stream:
            text = stream.read().decode("latin-1")
        self.referee_messages = list(parse_referee_calls(text))
        self.commands: dict[TimeKey, list[tuple[str, bytes]]] = defaultdict(list)  # with senders
        for game_time, sender, command in parse_commands(text):
            self.commands[game_time].append((sender, command.encode("latin-1")))

    def iterate_frames(self) -> Iterator[ShowFrame]:
        """Yield the state in each frame of the game log."""
        for index in range(self._builder.frame_count):
            frame, dynamics = self._builder.frames[index], self._builder.dynamics[index]
            poses = frame["players"]
            stamina = [poses["stamina"], *(dynamics[name] for name in _STAMINA_FIELDS)]
            yield ShowFrame(
                ball_pos=complex(frame["ball_pos"]),
                ball_vel=complex(frame["ball_vel"]),
                vel=dynamics["vel"],
                stamina=np.column_stack(stamina),
                **{name: poses[name] for name in ("state", "pos", "body", "neck")},
            )


def _read_header(game_log: Path) -> list[str]:
    """Return the lines before the first frame: the version, the parameters and the player types."""
    with open_log(game_log) as stream:
        if not _TEXT_HEAD.match(stream.peek()):
            raise InputError("expected a text game log of version 5 or 6")
        lines = read_lines(stream)
        header = itertools.takewhile(lambda line: not line.startswith(SHOW_PREFIX), lines)
        return [line.decode("latin-1").rstrip() for line in header]
