"""Every touch of the ball, linked to the touch or the stoppage that followed it."""

import inspect
from collections.abc import Container
from dataclasses import dataclass, field

import numpy as np

from agents.game import flags
from agents.game.geometry import Vec
from agents.game.modes import RESTART_MODES, Mode
from agents.game.numbering import SIDES
from agents.game.pass_outcome import PassOutcome, classify_stoppage, classify_touch
from arena.analysis.game_log import PLAYER_IDS, GameLog

# `unwrap` gives the Python function, as numba is slow to convert enums for a call.
STOPPAGE_OUTCOMES = {mode: inspect.unwrap(classify_stoppage)(mode) for mode in Mode}
_classify_touch = inspect.unwrap(classify_touch)
REFEREE_OUTCOMES = (PassOutcome.OUT, PassOutcome.OFFSIDE, PassOutcome.FAULT)


@dataclass(frozen=True, slots=True)
class Stoppage:
    """A call by which the referee stops play. `side` is the one in the mode's name."""

    frame: int
    mode: Mode
    side: int
    ball_pos: Vec


@dataclass(slots=True)
class Touch:
    """A kick, tackle or catch that played the ball. Vectors are in global coordinates."""

    frame: int  # the first that shows its effect
    time: int
    side: int
    unum: int
    goalie: bool
    command: str  # kick, tackle or catch
    mode: Mode  # PLAY_ON or a restart
    ball_pos: Vec
    ball_vel: Vec  # one step later
    next_touch: Touch | None = field(default=None, repr=False)  # unless a stoppage comes first
    stoppage: Stoppage | None = None  # at this touch, or before the next

    def is_by_same_player(self, other: Touch) -> bool:
        """Return whether the same player made `other`."""
        return (self.side, self.unum) == (other.side, other.unum)

    def classify(self, overriding: Container[PassOutcome] = REFEREE_OUTCOMES) -> PassOutcome:
        """Return the outcome as a pass. A call in `overriding` at the reception annuls it."""
        if not (receiver := self.next_touch):
            return STOPPAGE_OUTCOMES[self.stoppage.mode] if self.stoppage else PassOutcome.VOID
        outcome = _classify_touch(receiver.is_by_same_player(self), receiver.side == self.side)
        call = receiver.stoppage
        if outcome == PassOutcome.ARRIVED and call and call.frame == receiver.frame:
            return called if (called := STOPPAGE_OUTCOMES[call.mode]) in overriding else outcome
        return outcome


def has_succeeded(state: np.ndarray, command: int, fault: int) -> np.ndarray:
    """Return where `state` has the flag `command` but not `fault`."""
    return state & (command | fault) == command


def find_tackle_attempts(players: np.ndarray) -> np.ndarray:
    """Return, by frame and player, whether a tackle begins."""
    return np.diff(players["tackles"], axis=0, prepend=players["tackles"][:1]) > 0


def find_stoppages(game: GameLog) -> list[Stoppage]:
    """Return each change to a mode other than play_on, and each goal, in order."""
    mode, side, ball = game.frames["mode"], game.frames["side"], game.frames["ball_pos"]
    stoppages = {
        frame: Stoppage(frame, Mode(mode[frame]), int(side[frame]), complex(ball[frame]))
        for frame in game.find_mode_changes().tolist()
        if mode[frame] != Mode.PLAY_ON
    }
    # Goals come from the score, as one in the last cycle of a half never shows as a mode.
    for scoring_side in SIDES:
        for frame in (np.flatnonzero(np.diff(game.get_goals(scoring_side)) > 0) + 1).tolist():
            stoppages[frame] = Stoppage(frame, Mode.GOAL, scoring_side, complex(ball[frame]))
    return [stoppages[frame] for frame in sorted(stoppages)]


def find_touches(game: GameLog, stoppages: list[Stoppage]) -> list[Touch]:
    """Return the touches, at most one a frame, without those of the shoot-out."""
    touches: list[Touch] = []
    for candidate in _find_candidates(game):
        if not touches or touches[-1].frame != candidate.frame:
            touches.append(candidate)
        elif len(touches) > 1:
            touches[-1] = max(touches[-1], candidate, key=lambda t: _rank_touch(t, touches[-2]))
    indexes = np.searchsorted([s.frame for s in stoppages], [touch.frame for touch in touches])
    for touch, later, index in zip(touches, [*touches[1:], None], indexes, strict=False):
        if index < len(stoppages) and (later is None or stoppages[index].frame < later.frame):
            touch.stoppage = stoppages[index]
        else:
            touch.next_touch = later
    return touches


def _rank_touch(touch: Touch, previous: Touch) -> tuple[bool, ...]:
    """Order simultaneous touches: a catch, a tackle, the previous player's, a teammate's."""
    is_catch, is_tackle = touch.command == "catch", touch.command == "tackle"
    return is_catch, is_tackle, touch.is_by_same_player(previous), touch.side == previous.side


def _find_candidates(game: GameLog) -> list[Touch]:
    before, after = game.frames[:-1], game.frames[1:]
    state = np.ascontiguousarray(after["players"]["state"])
    kicked = has_succeeded(state, flags.KICK, flags.KICK_FAULT)
    caught = has_succeeded(state, flags.CATCH, flags.CATCH_FAULT)
    tackled = has_succeeded(state, flags.TACKLE, flags.TACKLE_FAULT)
    tackled &= find_tackle_attempts(game.frames["players"])[1:]
    is_live = np.isin(before["mode"], (Mode.PLAY_ON, *RESTART_MODES))
    steps, players = cells = np.nonzero((kicked | caught | tackled) & is_live[:, None])
    columns = (  # in the order of the fields of Touch
        steps + 1,
        before["time"][steps],
        *PLAYER_IDS[players].T,
        state[cells] & flags.GOALIE != 0,
        np.select([caught[cells], kicked[cells]], ["catch", "kick"], "tackle"),
        np.array(list(Mode), dtype=object)[before["mode"][steps]],
        before["ball_pos"][steps],
        after["ball_vel"][steps],
    )
    return list(map(Touch, *(column.tolist() for column in columns), strict=True))
