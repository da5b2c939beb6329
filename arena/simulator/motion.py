"""One step of movement, with noise, goalposts and collisions."""

import math

from agents.game import flags
from agents.game.geometry import Vec, clamp_length, dot, from_polar, get_length, scale_to_length
from agents.game.modes import Mode
from agents.game.numbering import PLAYER_COUNT
from agents.game.pitch import HALF_LENGTH
from arena.simulator.rng import RandomState, draw_noise_vector, draw_symmetric
from arena.simulator.state import Match, MovingObject
from learning.compiled import compiled

POST_RADIUS = 0.06
SEPARATION = 1e-10  # metres; keeps objects that were just separated from colliding again
MAX_COLLISION_ITERATIONS = 10
COLLISION_VEL_FACTOR = -0.1


@compiled
def move_objects(match: Match) -> None:
    """Accelerate and move the ball and the players."""
    server, ball = match.params.server, match.ball
    _apply_accel(ball, server.ball_accel_max, server.ball_speed_max)
    _move_object(match, ball, server.ball_rand, server.ball_decay)
    for player in match.players:
        if player.present:
            player_type = match.params.types[player.type_id]
            _apply_accel(player, server.player_accel_max, player_type.player_speed_max)
            if _move_object(match, player, server.player_rand, player_type.player_decay):
                player.state_flags |= flags.HIT_POST


@compiled
def _apply_accel(mover: MovingObject, max_accel: float, max_speed: float) -> None:
    if mover.accel != 0j:
        mover.vel = clamp_length(mover.vel + clamp_length(mover.accel, max_accel), max_speed)
        mover.accel = 0j


@compiled
def _move_object(match: Match, mover: MovingObject, noise: float, decay: float) -> bool:
    """Move `mover`, and return whether it hit a post."""
    vel = mover.vel + draw_noise_vector(match.rng, noise * get_length(mover.vel))
    radius, goal_width = POST_RADIUS + mover.size, match.params.server.goal_width
    pos, vel, has_hit = _reflect_at_post(mover.pos, vel, radius, goal_width)
    mover.pos, mover.vel = pos, vel * decay
    return has_hit


@compiled
def _reflect_at_post(pos: Vec, vel: Vec, radius: float, goal_width: float) -> tuple[Vec, Vec, bool]:
    """Return position and velocity after one step, and whether the nearest post reflected it."""
    post_x = math.copysign(HALF_LENGTH - POST_RADIUS, pos.real)
    post = complex(post_x, math.copysign(goal_width / 2.0 + POST_RADIUS, pos.imag))
    offset = pos - post
    if get_length(offset) - radius >= get_length(vel):  # also any speed too small to square
        return pos + vel, vel, False
    fraction = 0.0  # of the step, before the impact
    if get_length(offset) >= radius:
        approach, speed_squared = -dot(offset, vel), dot(vel, vel)
        overlap = approach**2 - speed_squared * (dot(offset, offset) - radius**2)
        if approach <= 0.0 or overlap <= 0.0 or approach - math.sqrt(overlap) > speed_squared:
            return pos + vel, vel, False
        fraction = (approach - math.sqrt(overlap)) / speed_squared
    normal = scale_to_length(offset + vel * fraction, 1.0)
    vel -= normal * (2.0 * dot(vel, normal))
    return post + normal * (radius + SEPARATION) + vel * (1.0 - fraction), vel, True


@compiled
def resolve_collisions(match: Match) -> None:
    """Separate overlapping objects. Only end positions count, so a fast ball passes through."""
    for _ in range(MAX_COLLISION_ITERATIONS):
        if not _find_collisions(match):
            break
        _apply_collision_pos(match.ball)
        for player in match.players:
            _apply_collision_pos(player)
    _apply_collision_vel(match.ball)
    for player in match.players:
        _apply_collision_vel(player)


@compiled
def _find_collisions(match: Match) -> bool:
    is_found = False
    for player in match.players:
        if not player.present:
            continue
        if player.index != match.ball_holder and _is_overlapping(player, match.ball):
            # A dead ball does not move.
            _add_collision(player, match.ball, match.rng, 0.5 * (match.mode == Mode.PLAY_ON))
            player.state_flags |= flags.HIT_BALL
            is_found = True
        for other_index in range(player.index + 1, PLAYER_COUNT):
            other = match.players[other_index]
            if other.present and _is_overlapping(player, other):
                _add_collision(player, other, match.rng, 0.5)
                player.state_flags |= flags.HIT_PLAYER
                other.state_flags |= flags.HIT_PLAYER
                is_found = True
    return is_found


@compiled
def _is_overlapping(a: MovingObject, b: MovingObject) -> bool:
    offset = a.pos - b.pos
    return dot(offset, offset) < (a.size + b.size) ** 2


@compiled
def _add_collision(a: MovingObject, b: MovingObject, rng: RandomState, b_fraction: float) -> None:
    """Accumulate the positions that separate `a` and `b`. `b` moves `b_fraction` of the way."""
    offset = a.pos - b.pos
    pivot = b.pos + offset * b_fraction
    if get_length(offset) < SEPARATION:
        offset = from_polar(1.0, draw_symmetric(rng, 180.0))
    offset = scale_to_length(offset, a.size + b.size + 2.0 * SEPARATION)
    a.collision_pos_sum += pivot + offset * (1.0 - b_fraction)
    b.collision_pos_sum += pivot - offset * b_fraction
    a.collision_count += 1
    b.collision_count += 1


@compiled
def _apply_collision_pos(mover: MovingObject) -> None:
    if mover.collision_count:
        mover.pos = mover.collision_pos_sum * (1.0 / mover.collision_count)
        mover.collision_pos_sum, mover.collision_count, mover.has_collided = 0j, 0, True


@compiled
def _apply_collision_vel(mover: MovingObject) -> None:
    if mover.has_collided:
        mover.vel *= COLLISION_VEL_FACTOR
        mover.has_collided = False
