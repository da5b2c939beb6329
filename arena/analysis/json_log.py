"""The JSON game log: one array of entries.

rcssserver 19 writes `{"show": {"time": 1, ...}}`, and 17 and 18 write
`{"type": "show", "time": 1, ...}`. The log is often not a valid document: it may be truncated, and
rcssserver does not escape control characters in strings.
"""

import io
import json
import operator
import re
from collections.abc import Iterator
from typing import Any, BinaryIO

import numpy as np

from agents.game.pitch import LEFT, RIGHT
from agents.protocol.scanner import MAX_NUMBER
from arena.analysis.game_log import PLAYER_IDS, LoggedPlayer
from arena.analysis.game_log_builder import MAX_ENTRIES, MAX_ENTRY_LENGTH, GameLogBuilder
from learning.errors import InputError

MAX_DEPTH = 64  # a frame has 4 levels and fewer brackets than this, so it needs no traversal
SEPARATOR = re.compile(r"[\s,\[]*")
FRAME_START = re.compile(r'\{\s*("type"\s*:\s*)?"show"')
DECODER = json.JSONDecoder(strict=False)
TOO_LONG = f"starts an entry longer than the limit of {MAX_ENTRY_LENGTH} characters"
TOO_DEEP = f"is nested deeper than the limit of {MAX_DEPTH}"
SIDE_LETTERS = {"l": LEFT, "r": RIGHT}
# The keys for the fields of LoggedPlayer between `pos` and `tackles`, in their order.
get_player_fields = operator.itemgetter("body", "neck", "vw", "stamina")
get_stamina_fields = operator.itemgetter("effort", "recovery", "capacity")  # of LoggedDynamics
PLAYER_INDEXES = {(side, unum): index for index, (side, unum) in enumerate(PLAYER_IDS.tolist())}


def read_json_log(stream: BinaryIO, builder: GameLogBuilder) -> None:
    """Add the entries in `stream` to `builder`."""
    entries = _EntryReader(stream)
    for entry in entries:
        try:
            _add_entry(_convert_typed_entry(entry) if "type" in entry else entry, builder)
        except InputError:
            raise
        except (AttributeError, LookupError, OverflowError, TypeError, ValueError) as error:
            raise entries.make_error() from error
    frames = builder.frames[: builder.frame_count]
    players = [frames["players"][name] for name in LoggedPlayer.__annotations__]
    numbers = (frames["ball_pos"], frames["ball_vel"], *players)
    numbers += (builder.dynamics["vel"][: builder.frame_count],)
    if not all(np.all(abs(column) <= MAX_NUMBER) for column in numbers):
        raise InputError(f"is damaged: it holds a number of magnitude above {MAX_NUMBER:g}")


def _convert_typed_entry(entry: dict[str, Any]) -> dict[str, Any]:
    """Return an entry of rcssserver 17 or 18 in the layout of rcssserver 19."""
    if entry["type"] == "team":
        return {"team": {team["side"]: team for team in entry["teams"]}}
    return {entry["type"]: entry.get("params", entry)}


def _add_entry(entry: dict[str, Any], builder: GameLogBuilder) -> None:
    if show := entry.get("show"):
        _add_show(show, builder)
    elif playmode := entry.get("playmode"):
        builder.set_mode(playmode["mode"])
    elif teams := entry.get("team"):
        teams = {side: teams[letter] for letter, side in SIDE_LETTERS.items()}
        builder.names = {side: str(team["name"] or "null") for side, team in teams.items()}
        builder.set_score(*(int(team["score"]) for team in teams.values()))
        if any("pen_score" in team for team in teams.values()):
            builder.penalties = {side: int(teams[side].get("pen_score", 0)) for side in teams}
    elif params := entry.get("server_param"):
        builder.set_server_parameters(params)
    elif params := entry.get("player_type"):
        builder.set_player_type(params)


def _add_show(show: dict[str, Any], builder: GameLogBuilder) -> None:
    frame, ball = builder.frames[builder.get_next_index()], show["ball"]
    frame["time"] = show["time"]
    frame["ball_pos"] = complex(ball["x"], ball["y"])
    frame["ball_vel"] = complex(ball["vx"], ball["vy"])
    players: np.ndarray = frame["players"]
    for player in show["players"]:
        counts = player.get("count", player)  # an object of its own before rcssserver 19
        pos = complex(player["x"], player["y"])
        fields = (player["state"], pos, *get_player_fields(player), counts["tackle"])
        player_index = PLAYER_INDEXES[SIDE_LETTERS[player["side"]], player["unum"]]
        players[player_index] = fields
        if builder.keeps_dynamics:
            vel, stamina = complex(player["vx"], player["vy"]), get_stamina_fields(player)
            builder.dynamics[builder.frame_count, player_index] = (player["type"], vel, *stamina)
    builder.frame_count += 1


class _EntryReader:
    """Decodes the complete entries of `stream` one at a time, from a bounded buffer."""

    def __init__(self, stream: BinaryIO) -> None:
        self._file = io.TextIOWrapper(stream, "utf-8", errors="replace", newline="")
        self._buffer = ""
        self._start = 0  # of the current entry in `_buffer`
        self._discarded_line_count = 0

    def __iter__(self) -> Iterator[Any]:
        for _ in range(MAX_ENTRIES + 1):
            self._seek_entry()
            try:
                entry, end = DECODER.raw_decode(self._buffer, self._start)
            except RecursionError as error:
                raise self.make_error(TOO_DEEP) from error
            except ValueError as error:
                self._check_end_of_log(error)
                return
            self._check_limits(entry, end)
            yield entry
            self._start = end
        raise InputError(f"has more than the limit of {MAX_ENTRIES} entries")

    def make_error(self, problem: str = "is damaged") -> InputError:
        """Return an error that names the line on which the current entry starts."""
        line_number = self._discarded_line_count + self._buffer.count("\n", 0, self._start) + 1
        return InputError(f"line {line_number} {problem}")

    def _seek_entry(self) -> None:
        """Skip separators, and buffer more than MAX_ENTRY_LENGTH characters or all that is left."""
        while True:
            self._start = SEPARATOR.match(self._buffer, self._start).end()  # type: ignore[union-attr]
            if self._is_too_long(len(self._buffer)):
                return
            if not (chunk := self._file.read(MAX_ENTRY_LENGTH)):
                return
            self._discarded_line_count += self._buffer.count("\n", 0, self._start)
            self._buffer, self._start = self._buffer[self._start :] + chunk, 0

    def _is_too_long(self, end: int) -> bool:
        return end - self._start > MAX_ENTRY_LENGTH

    def _check_limits(self, entry: Any, end: int) -> None:
        if self._is_too_long(end):
            raise self.make_error(TOO_LONG)
        bracket_count = sum(self._buffer.count(bracket, self._start, end) for bracket in "[{")
        if bracket_count > MAX_DEPTH and _is_too_deep(entry):
            raise self.make_error(TOO_DEEP)

    def _check_end_of_log(self, error: ValueError) -> None:
        """Raise InputError unless `error` comes from the closing bracket or a truncated entry."""
        if FRAME_START.search(self._buffer, self._start + 1):
            raise self.make_error() from error
        if self._is_too_long(len(self._buffer)):
            raise self.make_error(f"is damaged, or {TOO_LONG}") from error


def _is_too_deep(entry: Any) -> bool:
    containers = [[entry]]
    for _ in range(MAX_DEPTH + 1):
        containers = [
            child.values() if isinstance(child, dict) else child  # type: ignore[misc]
            for container in containers
            for child in container
            if isinstance(child, dict | list)
        ]
    return bool(containers)
