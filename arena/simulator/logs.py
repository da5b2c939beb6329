"""Game logs (.rcg) and text logs (.rcl), as rcssserver writes them."""

import contextlib
import gzip
from pathlib import Path
from typing import BinaryIO, NoReturn, Self, cast

import numpy as np

from agents.game.coach_commands import CoachCommand, TypeChange
from agents.game.modes import Mode
from agents.game.numbering import get_team_index
from agents.protocol.clang import format_advice
from agents.protocol.command_serializer import CommandDatagram
from arena.simulator import serialization
from arena.simulator.game import Game
from arena.simulator.log_records import write_commands, write_shows
from arena.simulator.settings import ServerOptions, SimulatorSettings
from arena.simulator.state import Snapshot
from arena.simulator.text_buffer import TextWriter, encode_table
from learning.errors import InputError
from learning.records import Array, allocate_records

LOG_SUFFIXES = {"game": ".rcg", "text": ".rcl"}  # by log type, as in the options' names
GZIP_SUFFIX = ".gz"


def get_log_suffix(options: ServerOptions, log_type: str) -> str:
    """Return the suffix for `log_type`, with GZIP_SUFFIX if `options` compress that log."""
    is_compressed = getattr(options, f"{log_type}_log_compression")
    return LOG_SUFFIXES[log_type] + (GZIP_SUFFIX if is_compressed else "")


class Logs:
    """A Follower of `game` inside a `with` block. Either path may be None.

    A path that ends in GZIP_SUFFIX is compressed, at the level that `settings` gives for that log.
    With `is_verbatim` the caller logs the players' commands, as it received them.
    """

    def __init__(
        self,
        game: Game,
        settings: SimulatorSettings,
        names: list[str],
        game_log: Path | None,
        text_log: Path | None,
        is_verbatim: bool = False,
    ) -> None:
        self._game, self._settings, self._names = game, settings, names
        self._paths, self._is_verbatim = (game_log, text_log), is_verbatim
        self._files = contextlib.ExitStack()
        self._writer, self._datagrams = TextWriter(), allocate_records(CommandDatagram)
        self._version = settings.server_options.game_log_version
        self._point_duration = int(settings.params.server.point_to_duration)
        self._last_entries: dict[str, str] = {}  # of `playmode` and `team`
        self._has_written_end = False
        self._rcg: BinaryIO | None = None
        self._rcl: BinaryIO | None = None

    def __enter__(self) -> Self:
        self._rcg, self._rcl = map(self._open_file, self._paths, LOG_SUFFIXES, strict=True)
        if self._rcg:
            messages = serialization.format_parameter_messages(self._settings, self._game.params[0])
            self._rcg.write("\n".join([f"ULG{self._version}", *messages, ""]).encode())
        if self._rcg or self._rcl:
            self._game.followers.append(self)
        return self

    def __exit__(self, *_: object) -> None:
        if self in self._game.followers:
            self._game.followers.remove(self)
        self._files.close()

    def __getstate__(self) -> NoReturn:
        raise TypeError("its Logs are open, and two games cannot write to the same files")

    def _open_file(self, path: Path | None, log_type: str) -> BinaryIO | None:
        if path is None:
            return None
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            file = self._files.enter_context(path.open("wb"))
            if path.suffix != GZIP_SUFFIX:
                return file
            level = getattr(self._settings.server_options, f"{log_type}_log_compression")
            # No name and no time in the header, so that a seed gives the same bytes.
            compressor = gzip.GzipFile("", "wb", level, file, mtime=0)
            return cast(BinaryIO, self._files.enter_context(compressor))
        except OSError as error:
            self._files.close()
            raise InputError(f"cannot write the log {path}: {error.strerror}") from error

    def write_text_line(self, time: int, stoppage: int, line: bytes) -> None:
        """Append `line` to the text log, if there is one."""
        if self._rcl:
            self._rcl.write(b"%d,%d\t%b\n" % (time, stoppage, line))

    def take_order(self, time: int, stoppage: int, side: int, order: CoachCommand) -> None:
        """Log a coach's command."""
        if isinstance(order, TypeChange):
            text = b"(change_player_type %d %d)" % order
        else:
            text = format_advice(order)
        team_name = self._names[get_team_index(side)].encode()
        self.write_text_line(time, stoppage, b"Recv %b_Coach: %b" % (team_name, text))

    def take_scenes(self, scenes: Array[Snapshot]) -> None:
        """Log the commands, the referee's messages and the shows of `scenes`."""
        # Mode and score change only with a referee's message, so all between two is one batch.
        start = 0
        for index in np.flatnonzero(np.asarray(scenes)["referee_message_count"]).tolist():
            self._write_commands(scenes[start : index + 1])
            self._write_shows(scenes[start:index])
            self._write_referee_messages(scenes[index])
            start = index + 1
            self._write_shows(scenes[index:start])
        self._write_commands(scenes[start:])
        self._write_shows(scenes[start:])

    def _write_commands(self, snapshots: Array[Snapshot]) -> None:
        if self._rcl and not self._is_verbatim:
            team_names = encode_table(self._names)
            write_commands(self._writer.buffers, snapshots, team_names, self._datagrams)
            self._rcl.write(self._writer.take_text())

    def _write_referee_messages(self, snapshot: Snapshot) -> None:
        for game_time, message in serialization.format_referee_messages(snapshot):
            self.write_text_line(*game_time, f"(referee {message})".encode())
        if self._rcg and snapshot.mode != Mode.BEFORE_KICK_OFF:
            mode, time = serialization.format_mode(snapshot.mode, snapshot.side), snapshot.time
            entries = {"playmode": mode, "team": serialization.format_teams(snapshot, self._names)}
            for name, text in entries.items():
                if text != self._last_entries.get(name):
                    self._rcg.write(f"({name} {time + is_break(snapshot)} {text})\n".encode())
            self._last_entries = entries

    def _write_shows(self, snapshots: Array[Snapshot]) -> None:
        if self._rcg and len(snapshots) and not (self._has_written_end or is_break(snapshots[0])):
            write_shows(self._writer.buffers, snapshots, self._version, self._point_duration)
            self._rcg.write(self._writer.take_text())
            self._has_written_end = snapshots[0].mode == Mode.TIME_OVER


def is_break(snapshot: Snapshot) -> bool:
    """Return whether a game log omits `snapshot`: before a kick-off, or in the step to it."""
    is_kicking_off = snapshot.mode == Mode.KICK_OFF and snapshot.stoppage > 0
    return is_kicking_off or snapshot.mode == Mode.BEFORE_KICK_OFF
