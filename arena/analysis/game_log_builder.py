"""Builds a GameLog from the entries of a text or JSON log."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from agents.game.modes import Mode
from agents.game.numbering import PLAYER_COUNT
from agents.game.params import PLAYER_TYPE_COUNT, Params
from agents.game.pitch import LEFT, NEITHER, RIGHT
from agents.protocol.scanner import MAX_NUMBER
from arena.analysis.game_log import GameLog, LogFrame, LoggedDynamics
from learning.errors import InputError
from learning.records import allocate_records, get_dtype

MAX_FRAMES = 100_000  # a match with extra time and a shoot-out has about 12,000
MAX_ENTRIES = 500_000  # frames and messages
MAX_ENTRY_LENGTH = 200_000  # of a text line or a JSON entry; the server's are under 10,000
MAX_NAME_LENGTH = 100  # the server allows 15
# The parameters that the physics divides by.
POSITIVE_PARAMETERS = ("max_dash_power", "dash_power_rate", "effort_max", "player_speed_max")
DECAY_PARAMETERS = ("ball_decay", "player_decay")
MODES = {
    f"{mode.name.lower()}{suffix}": (mode, side)
    for mode in Mode
    for suffix, side in (("", NEITHER), ("_l", LEFT), ("_r", RIGHT))
}


class GameLogBuilder:
    """Mode and score are logged only when they change, and hold for the frames that follow."""

    def __init__(self, keep_dynamics: bool = False) -> None:
        """With `keep_dynamics`, also fill `dynamics`, by frame and player, and `params`."""
        self.keeps_dynamics = keep_dynamics
        self.params = allocate_records(Params)
        self.frames = np.zeros(MAX_FRAMES, get_dtype(LogFrame))  # unwritten pages use no memory
        dynamics_shape = (MAX_FRAMES if keep_dynamics else 0, PLAYER_COUNT)
        self.dynamics = np.zeros(dynamics_shape, get_dtype(LoggedDynamics))
        self.frame_count = 0
        self.names = {LEFT: "", RIGHT: ""}
        self.penalties: dict[int, int] | None = None
        self.ball_decay = GameLog.ball_decay
        self._modes: dict[int, tuple[int, ...]] = {0: MODES["before_kick_off"]}
        self._scores: dict[int, tuple[int, ...]] = {0: (0, 0)}

    def get_next_index(self) -> int:
        """Return the index of the frame to fill. The caller then increments `frame_count`."""
        if self.frame_count == MAX_FRAMES:
            raise InputError(f"has more than the limit of {MAX_FRAMES} frames")
        return self.frame_count

    def set_mode(self, name: str) -> None:
        """Set the mode from the next frame on. Raise KeyError for an unknown `name`."""
        self._modes[self.frame_count] = MODES[name]

    def set_score(self, left: int, right: int) -> None:
        """Set the score from the next frame on. Raise ValueError if it is out of range."""
        if not (0 <= left <= MAX_FRAMES and 0 <= right <= MAX_FRAMES):
            raise ValueError(f"the score {left}:{right} is out of range")
        self._scores[self.frame_count] = (left, right)

    def set_server_parameters(self, values: Mapping[str, Any]) -> None:
        """Store a `server_param` entry. Raise ValueError for a value that is out of range."""
        if "ball_decay" in values:
            self.ball_decay = _parse_parameter("ball_decay", values["ball_decay"])
        if self.keeps_dynamics:
            _set_parameters(self.params[0].server, values)

    def set_player_type(self, values: Mapping[str, Any]) -> None:
        """Store a `player_type` entry. Raise ValueError for a value that is out of range."""
        if self.keeps_dynamics and 0 <= (type_id := int(values["id"])) < PLAYER_TYPE_COUNT:
            _set_parameters(self.params[0].types[type_id], values)

    def build(self, source: str) -> GameLog:
        """Return the game. Raise InputError if it has no frame or too long a team name."""
        if self.frame_count == 0:
            raise InputError("ends before the first frame of play")
        frames = self.frames[: self.frame_count]
        frames["mode"], frames["side"] = self._expand_changes(self._modes)
        frames["left_goals"], frames["right_goals"] = self._expand_changes(self._scores)
        if max(map(len, self.names.values())) > MAX_NAME_LENGTH:
            raise InputError(f"has a team name of more than {MAX_NAME_LENGTH} characters")
        names = {side: _replace_surrogates(name) for side, name in self.names.items()}
        game = GameLog(names, frames, self.penalties, self.ball_decay, _replace_surrogates(source))
        if not self.keeps_dynamics:
            return game
        return replace(game, dynamics=self.dynamics[: self.frame_count], params=self.params)

    def _expand_changes(self, changes: dict[int, tuple[int, ...]]) -> np.ndarray:
        """Repeat each value up to the next change. A change after the last frame applies to it."""
        starts = np.minimum(list(changes), self.frame_count - 1)
        lengths = np.diff(starts, append=self.frame_count)
        return np.repeat(list(changes.values()), lengths, axis=0).T


def _set_parameters(record: Any, values: Mapping[str, Any]) -> None:
    for name in values.keys() & record.dtype.names:
        record[name] = _parse_parameter(name, values[name])


def _parse_parameter(name: str, value: Any) -> float:
    number = float({"true": 1, "false": 0}.get(value, value))
    if name in DECAY_PARAMETERS:
        is_valid = 0.0 <= number < 1.0
    else:
        is_valid = abs(number) <= MAX_NUMBER and (number > 0.0 or name not in POSITIVE_PARAMETERS)
    if not is_valid:
        raise ValueError(f"the parameter {name} is out of range: {number}")
    return number


def _replace_surrogates(text: str) -> str:
    """JSON strings and file names can hold lone surrogates, which cannot be written as UTF-8."""
    return text.encode(errors="replace").decode()
