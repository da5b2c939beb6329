"""Keeping the ball in the kickable area, away from opponents."""

import math

from agents.game.command import Command
from agents.game.geometry import (
    Vec,
    clamp,
    dot,
    from_polar,
    get_distance,
    get_heading,
    get_length,
    scale_to_length,
)
from agents.game.params import ServerParams
from agents.game.physics import compute_tackle_probability, get_kickable_radius
from agents.game.pitch import is_in_pitch
from agents.skills.intermediate.go_to_point import face_point
from agents.skills.low.ball_commands import compute_max_kick_accel, kick_ball
from agents.world.intercept_table import ReachModel, get_control_radius
from agents.world.reach_model import get_body_angle
from agents.world.world_model import WorldModel
from learning.compiled import compiled

# Candidate positions for the ball lie on two rings around the agent.
DIRECTION_COUNT = 16
MIN_BALL_DISTANCE = 0.55  # metres; a nearer ball may collide with the agent
KICKABLE_EDGE_MARGIN = 0.22  # metres; a ball nearer to the edge may leave the kickable area
HOLD_DISTANCE = MIN_BALL_DISTANCE + 0.1  # the inner ring, with an allowance for a kick's noise
DEVIATION_COST = 0.005  # in probability, for each metre from the preferred position

# The agent turns in place of a kick if all of these hold. An unkicked ball has less noise.
MIN_UNTOUCHED_DISTANCE = MIN_BALL_DISTANCE - 0.1
UNTOUCHED_EDGE_BONUS = 0.05  # metres
MIN_TURN_ANGLE = 15.0
MAX_TURN_LOSS_PROBABILITY = 0.05

LINE_MARGIN = 0.1  # metres; a ball nearer to a line counts as lost
THREAT_RANGE = 4.5  # metres from which no opponent reaches the ball in the next cycle
MIN_FORWARD_COSINE = 0.7  # an opponent dashes at full rate within about 45 degrees of its body
KICK_RAMP_LENGTH = 0.5  # metres over which its probability of reaching the ball falls from 1 to 0
# The agent also kicks in that cycle, so a ball that an opponent reaches is not always lost.
KICK_LOSS_PROBABILITY = 0.6
TACKLE_LOSS_PROBABILITY = 0.45
PROXIMITY_LOSS_RATE = 0.02  # for each metre inside THREAT_RANGE


@compiled
def estimate_loss_probability(
    world: WorldModel, server: ServerParams, model: ReachModel, pos: Vec
) -> float:
    """Return the approximate probability of losing a ball that is at `pos` in the next cycle."""
    if not is_in_pitch(pos, LINE_MARGIN):
        return 1.0
    probability = 0.0
    for motion in model.opponents.motions[: model.opponents.count]:
        opponent = world.opponents[motion.index]
        to_ball = pos - opponent.pos - opponent.vel
        distance, is_body_known = get_length(to_ball), opponent.body_age <= 1
        if distance > THREAT_RANGE or opponent.frozen_cycles > 1:
            continue
        is_ahead = dot(to_ball, motion.facing) > MIN_FORWARD_COSINE * distance or not is_body_known
        dash_length = motion.accel * (1.0 if is_ahead else server.side_dash_rate)
        shortfall = distance - get_control_radius(model, motion, pos) - dash_length
        by_kick = KICK_LOSS_PROBABILITY * clamp(0.5 - shortfall / KICK_RAMP_LENGTH, 0.0, 1.0)
        body = opponent.body if is_body_known else get_heading(to_ball)
        to_ball -= from_polar(motion.accel, body)
        tackle = compute_tackle_probability(server, to_ball, body, server.tackle_exponent)
        by_proximity = PROXIMITY_LOSS_RATE * (THREAT_RANGE - distance)
        probability = max(probability, by_kick, TACKLE_LOSS_PROBABILITY * tackle, by_proximity)
    return probability


@compiled
def find_hold_position(
    world: WorldModel, server: ServerParams, model: ReachModel, target: Vec
) -> Vec:
    """Return the safest position for the ball in the next cycle, preferably toward `target`."""
    player, ball, centre = world.me, world.ball, world.me.pos + world.me.vel
    max_accel = compute_max_kick_accel(world, server, ball.pos - player.pos)
    outer_radius = get_kickable_radius(server, player.player_type) - KICKABLE_EDGE_MARGIN
    preferred = centre + scale_to_length(target - centre, HOLD_DISTANCE)
    best, min_cost = preferred, math.inf
    for index in range(2 * DIRECTION_COUNT):
        radius = outer_radius if index < DIRECTION_COUNT else HOLD_DISTANCE
        pos = centre + from_polar(radius, 360.0 * index / DIRECTION_COUNT)
        if get_distance(pos, ball.pos + ball.vel) < max_accel:
            cost = estimate_loss_probability(world, server, model, pos)
            cost += DEVIATION_COST * get_distance(pos, preferred)
            if cost < min_cost:
                best, min_cost = pos, cost
    return best


@compiled
def hold_ball(
    world: WorldModel, server: ServerParams, model: ReachModel, target: Vec, command: Command
) -> None:
    """Keep the ball safe, and turn toward `target` whenever the ball needs no kick."""
    player, next_pos = world.me, world.ball.pos + world.ball.vel
    outer_radius = get_kickable_radius(server, player.player_type) - KICKABLE_EDGE_MARGIN
    distance = get_distance(next_pos, player.pos + player.vel)
    if (
        MIN_UNTOUCHED_DISTANCE < distance < outer_radius + UNTOUCHED_EDGE_BONUS
        and abs(get_body_angle(player, target - player.pos)) > MIN_TURN_ANGLE
        and estimate_loss_probability(world, server, model, next_pos) < MAX_TURN_LOSS_PROBABILITY
    ):
        face_point(server, player, target, command)
    else:
        pos = find_hold_position(world, server, model, target)
        kick_ball(world, server, pos - world.ball.pos, command)
