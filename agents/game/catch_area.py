"""The goalie's catch area: a rectangle that extends from the goalie in the catch direction.

Aiming a corner at the ball extends the reach from the rectangle's length to its half-diagonal.
"""

import math

from agents.game.geometry import EPSILON, Vec, clamp, get_heading, get_length, wrap_angle
from agents.game.params import PlayerType, ServerParams
from agents.game.physics import get_max_catch_length, get_min_catch_length
from learning.compiled import compiled

SIDE_MARGIN = 0.02  # metres between the ball and the rectangle's side: about 1 degree of error


@compiled
def compute_catch_radius(server: ServerParams, catch_length: float) -> float:
    """Return the distance to the far corners of a rectangle of `catch_length`."""
    return math.hypot(catch_length, server.catchable_area_w / 2.0)


@compiled
def is_in_catch_area(server: ServerParams, player_type: PlayerType, offset: Vec) -> bool:
    """Test `offset`, the ball's position relative to the goalie with +x in the catch direction."""
    is_within_width = abs(offset.imag) <= server.catchable_area_w / 2.0
    return is_within_width and 0.0 <= offset.real <= get_max_catch_length(server, player_type)


@compiled
def compute_catch_probability(server: ServerParams, player_type: PlayerType, offset: Vec) -> float:
    """Return the probability of holding a ball at `offset`, before `server.catch_probability`."""
    if not is_in_catch_area(server, player_type, offset):
        return 0.0
    minimum = get_min_catch_length(server, player_type)
    maximum = get_max_catch_length(server, player_type)
    return 1.0 if offset.real <= minimum else (maximum - offset.real) / (maximum - minimum)


@compiled
def compute_catch_direction(
    server: ServerParams, player_type: PlayerType, to_ball: Vec, body: float
) -> float:
    """Return the catch direction, relative to `body`, that tolerates the largest position error.

    It puts the ball equally far from the side and from the end of the certain area, but at least
    SIDE_MARGIN from the side.
    """
    ball_distance, half_width = max(get_length(to_ball), EPSILON), server.catchable_area_w / 2.0
    excess_length = max(get_min_catch_length(server, player_type) - half_width, 0.0)
    # Solves distance * (cos(angle) - sin(angle)) = excess_length.
    cosine = min(excess_length / (math.sqrt(2.0) * ball_distance), 1.0)
    balanced_angle = max(math.acos(cosine) - math.pi / 4.0, 0.0)
    max_angle = math.asin(clamp((half_width - SIDE_MARGIN) / ball_distance, 0.0, 1.0))
    bearing = wrap_angle(get_heading(to_ball) - body)
    direction = bearing - math.copysign(math.degrees(min(balanced_angle, max_angle)), bearing)
    return clamp(direction, -server.max_catch_angle, server.max_catch_angle)
