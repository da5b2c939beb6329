"""Kicking toward a point at a given speed, with preparing kicks if one is not enough."""

import math

from agents.game.command import Command
from agents.game.geometry import Vec, from_polar, get_distance, scale_to_length
from agents.game.params import ServerParams
from agents.game.physics import get_kickable_radius
from agents.skills.intermediate import hold_ball as hold
from agents.skills.intermediate.hold_ball import DIRECTION_COUNT, MIN_BALL_DISTANCE
from agents.skills.low.ball_commands import (
    compute_max_kick_accel,
    compute_max_kick_speed,
    kick_ball,
)
from agents.world.intercept_table import ReachModel
from agents.world.world_model import WorldModel
from learning.compiled import compiled

MIN_SPEED_FRACTION = 0.97  # of the requested speed, at which no preparing kick is made
TWO_KICK_SPEED = 2.75  # metres a cycle that one preparing kick almost always makes possible
SPEED_RESERVE = 0.2  # metres a cycle above the requested speed that still count, against noise
LOSS_COST = 3.0  # metres a cycle of speed that a certain loss of the ball is worth


@compiled
def compute_one_kick_speed(world: WorldModel, server: ServerParams, target: Vec) -> float:
    """Return the highest speed toward `target` that one kick gives the ball."""
    ball = world.ball
    accel = compute_max_kick_accel(world, server, ball.pos - world.me.pos)
    return compute_max_kick_speed(server, ball.vel, accel, scale_to_length(target - ball.pos, 1.0))


@compiled
def kick_to_point(
    world: WorldModel,
    server: ServerParams,
    model: ReachModel,
    target: Vec,
    speed: float,
    command: Command,
) -> bool:
    """Kick toward `target` at `speed` and return True, or prepare that and return False."""
    max_speed = compute_one_kick_speed(world, server, target)
    is_final = max_speed >= MIN_SPEED_FRACTION * speed
    if is_final:
        vel = scale_to_length(target - world.ball.pos, min(speed, max_speed))
    else:
        vel = _find_preparing_position(world, server, model, target, speed) - world.ball.pos
    kick_ball(world, server, vel, command)
    return is_final


@compiled
def _find_preparing_position(
    world: WorldModel, server: ServerParams, model: ReachModel, target: Vec, speed: float
) -> Vec:
    """Return a safe position for the ball from which the next kick reaches `speed`."""
    player, ball, centre = world.me, world.ball, world.me.pos + world.me.vel
    max_accel = compute_max_kick_accel(world, server, ball.pos - player.pos)
    outer_radius = get_kickable_radius(server, player.player_type) - hold.KICKABLE_EDGE_MARGIN
    best, max_score = centre + from_polar(MIN_BALL_DISTANCE, player.body), -math.inf
    for index in range(2 * DIRECTION_COUNT):
        radius = outer_radius if index < DIRECTION_COUNT else MIN_BALL_DISTANCE
        offset = from_polar(radius, player.body + 360.0 * index / DIRECTION_COUNT)
        pos = centre + offset
        if get_distance(pos, ball.pos + ball.vel) < max_accel:
            vel = (pos - ball.pos) * server.ball_decay
            accel = compute_max_kick_accel(world, server, offset)
            score = compute_max_kick_speed(server, vel, accel, scale_to_length(target - pos, 1.0))
            score = min(score, speed + SPEED_RESERVE)
            score -= LOSS_COST * hold.estimate_loss_probability(world, server, model, pos)
            if score > max_score:
                best, max_score = pos, score
    return best
