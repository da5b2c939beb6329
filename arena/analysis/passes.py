"""Passes by kind, direction and outcome. The passer's team attacks toward +x."""

import cmath
import math
from dataclasses import dataclass

import numpy as np

from agents.game.geometry import Vec
from agents.game.modes import Mode
from agents.game.pass_outcome import PassOutcome
from agents.game.pitch import PENALTY_AREA_HALF_WIDTH, PENALTY_AREA_X
from arena.analysis.game_log import GameLog
from arena.analysis.touches import Touch

PASS_KINDS = ("direct", "leading", "through", "cross", "loose")
PASS_DIRECTIONS = ("forward", "sideways", "back")
_COUNTED = (PassOutcome.ARRIVED, PassOutcome.INTERCEPTED, PassOutcome.OUT, PassOutcome.OFFSIDE)
OUTCOME_NAMES = {outcome: outcome.name.lower() for outcome in _COUNTED}

FORWARD_HALF_ANGLE = 60.0  # degrees from +x; the same cone about -x is back
LOOSE_DISTANCE = 3.0  # metres: a ball that is met this near to the kicker is hardly a pass
DIRECT_DISTANCE = 3.0  # metres from where a teammate stood at the kick
MIN_CROSS_Y = 14.0  # metres from the long axis, at the kick


@dataclass(frozen=True, slots=True)
class PassEvent:
    """A row of passes.csv. `passer` and `receiver` are unums."""

    frame: int
    time: int
    side: int
    passer: int
    receiver: int  # 0 unless a teammate touched the ball next
    start: Vec
    end: Vec
    kind: str
    direction: str
    outcome: str


def detect_pass(kick: Touch, game: GameLog) -> PassEvent | None:
    """Return a pass for a kick in play_on that finds another player, goes out or is offside."""
    ending, side = kick.next_touch or kick.stoppage, kick.side
    if kick.command != "kick" or kick.mode != Mode.PLAY_ON or not ending:
        return None
    outcome = OUTCOME_NAMES.get(kick.classify(overriding=[PassOutcome.OFFSIDE]))
    if not outcome or (outcome == "offside" and ending.frame == kick.frame):
        return None  # in the second case the kicker itself was offside
    receiver = ending.unum if isinstance(ending, Touch) and ending.side == side else 0
    start, end = kick.ball_pos * side, ending.ball_pos * side
    kind = _classify_kind(kick, end, ending.frame, receiver, game)
    is_tackled = isinstance(ending, Touch) and ending.command == "tackle" and not receiver
    if kind == "loose" and is_tackled:
        return None  # a dribble
    details = (start, end, kind, _classify_direction(end - start), outcome)
    return PassEvent(kick.frame, kick.time, side, kick.unum, receiver, *details)


def _classify_direction(displacement: Vec) -> str:
    angle = abs(math.degrees(cmath.phase(displacement)))
    if angle <= FORWARD_HALF_ANGLE:
        return "forward"
    return "back" if angle >= 180.0 - FORWARD_HALF_ANGLE else "sideways"


def _classify_kind(kick: Touch, end: Vec, end_frame: int, receiver: int, game: GameLog) -> str:
    start, positions = kick.ball_pos * kick.side, game.get_players(kick.side)["pos"]
    if abs(end - positions[end_frame - 1, kick.unum - 1] * kick.side) < LOOSE_DISTANCE:
        return "loose"
    is_inward = abs(end.imag) < min(PENALTY_AREA_HALF_WIDTH, abs(start.imag))
    is_cross = is_inward and end.real > PENALTY_AREA_X and abs(start.imag) > MIN_CROSS_Y
    if is_cross and _classify_direction(end - start) != "forward":
        return "cross"
    if start.real < _compute_offside_line(game, kick) < end.real:
        return "through"
    teammates = positions[kick.frame - 1] * kick.side
    if receiver:
        return "direct" if abs(teammates[receiver - 1] - end) < DIRECT_DISTANCE else "leading"
    # With no receiver, a pass is direct if a teammate stood near its line.
    offsets = np.delete(teammates, kick.unum - 1) - start
    offsets = offsets * cmath.rect(1, -cmath.phase(end - start))
    is_near_line = (offsets.real > 0) & (abs(offsets.imag) < DIRECT_DISTANCE)
    return "direct" if is_near_line.any() else "leading"


def _compute_offside_line(game: GameLog, kick: Touch) -> float:
    """Return the x of the second deepest opponent, but at least that of the halfway line."""
    opponents = game.get_players(-kick.side)[kick.frame - 1]
    depths = np.sort(opponents["pos"].real[opponents["state"] != 0] * kick.side)
    return max(float(depths[-2]), 0.0) if len(depths) > 1 else math.inf
