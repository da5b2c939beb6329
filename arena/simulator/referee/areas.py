"""The lines and areas of the pitch, in the global frame. A `side` is the owner of the area."""

from agents.game.geometry import Vec
from agents.game.pitch import (
    HALF_LENGTH,
    HALF_WIDTH,
    PENALTY_AREA_HALF_WIDTH,
    PENALTY_AREA_X,
    clamp_to_pitch,
)
from arena.simulator.motion import POST_RADIUS, SEPARATION
from arena.simulator.state import Match, MovingObject
from learning.compiled import compiled

GOAL_AREA_LENGTH = 5.5
GOAL_AREA_X = HALF_LENGTH - GOAL_AREA_LENGTH
GOAL_AREA_HALF_WIDTH = 9.16


@compiled
def get_sign(value: float) -> int:
    """Return 1 if `value` is positive, and otherwise -1."""
    return 1 if value > 0.0 else -1


@compiled
def get_half_side(pos: Vec) -> int:
    """Return the side in whose half `pos` lies."""
    return -get_sign(pos.real)


@compiled
def is_in_penalty_area(side: int, pos: Vec, margin: float) -> bool:
    """Return whether `pos` is in the penalty area, enlarged by `margin` metres."""
    is_in_length = PENALTY_AREA_X - margin <= -side * pos.real <= HALF_LENGTH + margin
    return is_in_length and abs(pos.imag) <= PENALTY_AREA_HALF_WIDTH + margin


@compiled
def is_ball_in_penalty_area(match: Match, side: int) -> bool:
    """Return whether any part of the ball is in the penalty area."""
    return is_in_penalty_area(side, match.ball.pos, match.ball.size)


@compiled
def move_out_of_penalty_area(side: int, pos: Vec) -> Vec:
    """Return `pos` on the pitch, or the nearer front corner if that is in the penalty area."""
    pos = clamp_to_pitch(pos, 0.0)
    if is_in_penalty_area(side, pos, 0.0):
        y = get_sign(pos.imag) * (PENALTY_AREA_HALF_WIDTH + SEPARATION)
        return complex(-side * (PENALTY_AREA_X - SEPARATION), y)
    return pos


@compiled
def is_in_goal_area(pos: Vec) -> bool:
    """Return whether `pos` is in or behind either goal area."""
    return abs(pos.real) >= GOAL_AREA_X and abs(pos.imag) <= GOAL_AREA_HALF_WIDTH


@compiled
def move_out_of_goal_area(pos: Vec) -> Vec:
    """Return `pos` on the pitch, moved to the front of a goal area if it is in one."""
    pos = clamp_to_pitch(pos, 0.0)
    if is_in_goal_area(pos):
        return complex(get_sign(pos.real) * (GOAL_AREA_X - SEPARATION), pos.imag)
    return pos


@compiled
def get_goal_kick_position(pos: Vec) -> Vec:
    """Return the front corner of a goal area that is nearest to `pos`."""
    return complex(get_sign(pos.real) * GOAL_AREA_X, get_sign(pos.imag) * GOAL_AREA_HALF_WIDTH)


@compiled
def is_past_goal_line(ball: MovingObject) -> bool:
    """Return whether all of `ball` is beyond a goal line."""
    return abs(ball.pos.real) > HALF_LENGTH + ball.size


@compiled
def is_past_touch_line(ball: MovingObject) -> bool:
    """Return whether all of `ball` is beyond a touch line."""
    return abs(ball.pos.imag) > HALF_WIDTH + ball.size


@compiled
def has_entered_goal(match: Match) -> bool:
    """Return whether the ball's last step took it over a goal line between the posts."""
    start, end = match.last_touch.previous_ball_pos, match.ball.pos
    line_x = HALF_LENGTH + match.ball.size
    post_y = match.params.server.goal_width / 2.0 + POST_RADIUS
    if not is_past_goal_line(match.ball) or abs(start.real) > line_x:
        return False
    if abs(start.real) > HALF_LENGTH and abs(start.imag) > post_y:  # it came from behind a post
        return False
    fraction = (get_sign(end.real) * line_x - start.real) / (end.real - start.real)
    return abs(start.imag + fraction * (end.imag - start.imag)) <= post_y
