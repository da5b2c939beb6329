"""Shots and their outcomes. The shooter's team attacks toward +x."""

from dataclasses import dataclass

from agents.game.geometry import Vec
from agents.game.modes import Mode
from agents.game.pitch import GOAL_HALF_WIDTH, HALF_LENGTH, THEIR_GOAL
from arena.analysis.touches import Touch

SHOT_OUTCOMES = ("goal", "saved", "blocked", "wide")
MAX_SHOT_DISTANCE = 30.0  # metres
MAX_MISS_DISTANCE = 3.0  # metres outside a post
MIN_SHOT_SPEED = 1.5  # metres a cycle


@dataclass(frozen=True, slots=True)
class ShotEvent:
    """A row of shots.csv, whose columns name the unum `shirt` and the position `spot`."""

    frame: int
    time: int
    side: int
    shirt: int
    spot: Vec
    on_target: bool
    outcome: str


def detect_shot(touch: Touch, ball_decay: float) -> ShotEvent | None:
    """Return a shot for a touch that scores, or is fast, aimed at goal and finds no teammate."""
    stoppage, next_touch, pos = touch.stoppage, touch.next_touch, touch.ball_pos * touch.side

    def make_shot(on_target: bool, outcome: str) -> ShotEvent:
        return ShotEvent(touch.frame, touch.time, touch.side, touch.unum, pos, on_target, outcome)

    if stoppage and stoppage.mode == Mode.GOAL:
        return make_shot(True, "goal") if stoppage.side == touch.side else None
    if touch.command == "catch" or (next_touch and next_touch.side == touch.side):
        return None
    if (miss := compute_miss_distance(touch, ball_decay)) is None:
        return None
    if not next_touch:
        return make_shot(False, "wide") if stoppage and stoppage.mode == Mode.GOAL_KICK else None
    on_target, call = miss <= 0.0, next_touch.stoppage
    if on_target and call and (call.mode, call.side) == (Mode.GOAL, touch.side):
        return make_shot(True, "goal")  # a deflection does not make it an own goal
    return make_shot(on_target, "saved" if next_touch.goalie else "blocked")


def compute_miss_distance(touch: Touch, ball_decay: float) -> float | None:
    """Return how far outside the posts the ball would cross the goal line, or None for no shot.

    It depends only on the ball's position and velocity at `touch`.
    """
    pos, vel = touch.ball_pos * touch.side, touch.ball_vel * touch.side / ball_decay
    to_line = HALF_LENGTH - pos.real
    if abs(THEIR_GOAL - pos) > MAX_SHOT_DISTANCE or abs(vel) < MIN_SHOT_SPEED:
        return None
    if vel.real <= 0.0 or vel.real / (1.0 - ball_decay) < to_line:
        return None
    miss = abs(pos.imag + vel.imag * to_line / vel.real) - GOAL_HALF_WIDTH
    return miss if miss <= MAX_MISS_DISTANCE else None
