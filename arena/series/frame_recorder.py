"""Records an embedded match as the frames that the analysis reads."""

import numpy as np

from agents.game.command import get_view_angle
from agents.game.modes import Mode
from agents.game.pitch import LEFT, RIGHT
from arena.analysis.game_log import GameLog, LogFrame
from arena.simulator.game import Game
from arena.simulator.log_records import compute_state_flags
from arena.simulator.state import Snapshot
from learning.compiled import compiled
from learning.records import Array, get_dtype


class FrameRecorder:
    """Follows a game and keeps the frames that its log would, at a fraction of a log's cost."""

    def __init__(self, game: Game) -> None:
        game.followers.append(self)
        self._teams = game.match.teams
        self._ball_decay = float(game.params[0].server.ball_decay)
        self.batches: list[np.ndarray] = []

    def take_scenes(self, snapshots: Array[Snapshot]) -> None:
        """Append the frames of `snapshots` to `batches`."""
        frames = np.zeros(len(snapshots), get_dtype(LogFrame))
        self.batches.append(frames[: _copy_frames(snapshots, frames)])

    def take_order(self, *_: object) -> None:
        """Ignore a coach's command."""

    def build_game_log(self, left_name: str, right_name: str) -> GameLog:
        """Return the frames so far as a game log."""
        # As bytes, since NumPy is slow to join arrays of nested records.
        content = np.concatenate([batch.view(np.uint8) for batch in self.batches])
        (left, right), penalties = self._teams, None
        if left.penalties_taken or right.penalties_taken:
            penalties = {LEFT: int(left.penalties_scored), RIGHT: int(right.penalties_scored)}
        names = {LEFT: left_name, RIGHT: right_name}
        return GameLog(names, content.view(get_dtype(LogFrame)), penalties, self._ball_decay)


@compiled
def _copy_frames(snapshots: Array[Snapshot], frames: np.ndarray) -> int:
    """Fill `frames` and return their count. As in a log, breaks are omitted up to the kick-off."""
    count = 0
    for snapshot in snapshots:
        is_kicking_off = snapshot.mode == Mode.KICK_OFF and snapshot.stoppage > 0
        if snapshot.mode != Mode.BEFORE_KICK_OFF and not is_kicking_off:
            _copy_frame(snapshot, frames[count])
            count += 1
    return count


@compiled
def _copy_frame(snapshot: Snapshot, frame: LogFrame) -> None:
    frame.time, frame.mode, frame.side = snapshot.time, snapshot.mode, snapshot.side
    frame.left_goals, frame.right_goals = snapshot.teams[0].goals, snapshot.teams[1].goals
    frame.ball_pos, frame.ball_vel = snapshot.ball.pos, snapshot.ball.vel
    for player in snapshot.players:
        logged = frame.players[player.index]
        logged.state, logged.pos = compute_state_flags(player), player.pos
        logged.body, logged.neck = player.body, player.neck
        logged.view_angle = get_view_angle(player.view_width)
        logged.stamina, logged.tackles = player.stamina.level, player.counts.tackle
