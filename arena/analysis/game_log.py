"""A game as an array of frames, from a log or from the embedded simulator."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
lazy import pandas as pd

from agents.game.geometry import Vec
from agents.game.modes import Mode
from agents.game.numbering import PLAYER_COUNT, SIDES, UNUMS
from agents.game.params import Params
from agents.game.pitch import LEFT, RIGHT, TEAM_SIZE
from learning.records import Array, Record

SIDE_NAMES = {LEFT: "left", RIGHT: "right"}
TEAM_SLICES = {LEFT: slice(0, TEAM_SIZE), RIGHT: slice(TEAM_SIZE, PLAYER_COUNT)}
# The side and unum of each player index.
PLAYER_IDS = np.array([(side, unum) for side in SIDES for unum in UNUMS])


class LoggedPlayer(Record):
    """A player in one frame. Angles are in degrees, and `neck` is relative to `body`."""

    state: int  # bits of agents.game.flags; 0 for an absent player
    pos: Vec
    body: float
    neck: float
    view_angle: float
    stamina: float
    tackles: int  # attempts so far; the TACKLE flag stays set for several cycles


class LoggedDynamics(Record):
    """The part of a player's logged state that is read only on request, as statistics omit it."""

    type_id: int
    vel: Vec
    effort: float
    recovery: float
    capacity: float


class LogFrame(Record):
    """The state just after a step, in global coordinates, as the server logs it."""

    time: int  # repeats while the clock is stopped
    mode: Mode
    side: int  # the side in the mode's name
    left_goals: int
    right_goals: int
    ball_pos: Vec
    ball_vel: Vec
    players: Annotated[Array[LoggedPlayer], PLAYER_COUNT]  # by player index


@dataclass(frozen=True, repr=False)
class GameLog:
    """The teams and the frames of one game."""

    names: dict[int, str]  # by side
    frames: np.ndarray  # of LogFrame, at least one
    penalties: dict[int, int] | None = None  # scored in the shoot-out, by side
    ball_decay: float = 0.94
    source: str = ""  # the log's path, or another label
    # The next two are None unless the log was read with `keep_dynamics`.
    dynamics: np.ndarray | None = None  # of LoggedDynamics, by frame and player index
    params: Array[Params] | None = None  # one record: the server's parameters and player types

    def __repr__(self) -> str:
        teams = (f"{self.names[side]!r} {self.get_goals(side)[-1]}" for side in SIDES)
        return f"<GameLog {', '.join(teams)}: {len(self.frames)} frames from {self.source!r}>"

    @property
    def finished(self) -> bool:
        """Whether the last frame is in the mode time_over."""
        return bool(self.frames["mode"][-1] == Mode.TIME_OVER)

    def find_mode_changes(self) -> np.ndarray:
        """Return the indexes of the frames in which a mode begins."""
        mode, side = self.frames["mode"], self.frames["side"]
        return np.flatnonzero(np.diff(mode, prepend=-1) | np.diff(side, prepend=0))

    def get_goals(self, side: int) -> np.ndarray:
        """Return the score of `side` in each frame."""
        return self.frames[f"{SIDE_NAMES[side]}_goals"]

    def get_players(self, side: int) -> np.ndarray:
        """Return the LoggedPlayer records of `side`, by frame and `unum - 1`."""
        return self.frames["players"][:, TEAM_SLICES[side]]

    def to_pandas(self) -> pd.DataFrame:
        """Return the positions, in global coordinates: a row for each frame and present object."""
        frames, ball_vel = self.frames, self.frames["ball_vel"]
        indexes, player_indexes = np.nonzero(frames["players"]["state"])
        players = {name: frames["players"][name] for name in LoggedPlayer.__annotations__}
        players = {name: column[indexes, player_indexes] for name, column in players.items()}
        sides, unums = PLAYER_IDS[player_indexes].T
        ball = {"frame": range(len(frames)), "object": "ball", "unum": 0, "pos": frames["ball_pos"]}
        ball |= {"vx": ball_vel.real, "vy": ball_vel.imag, "state": 0, "tackles": 0}
        players |= {"frame": indexes, "object": pd.Series(sides).map(SIDE_NAMES), "unum": unums}
        table = pd.concat(map(pd.DataFrame, (ball, players)))
        table = table.sort_values("frame", kind="stable", ignore_index=True)
        pos, mode_names = table.pop("pos").to_numpy(), [mode.name.lower() for mode in Mode]
        table.insert(1, "time", frames["time"][table.frame])
        table.insert(2, "mode", pd.Categorical.from_codes(frames["mode"][table.frame], mode_names))
        table.insert(5, "x", pos.real)
        table.insert(6, "y", pos.imag)
        return table.astype({"object": "category"})
