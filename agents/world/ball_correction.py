"""The correction of the ball's estimate by `see` and `hear`, with the detection of kicks."""

import math

from agents.game.geometry import Vec, clamp_length, dot, get_distance, get_squared_length
from agents.game.modes import Mode
from agents.game.numbering import PLAYER_COUNT, get_side
from agents.game.params import Params
from agents.game.percept import SeeMessage, SeenObject
from agents.world import kalman_filter as kalman
from agents.world import observation_model as vision
from agents.world.ball_prediction import copy_estimate
from agents.world.kalman_filter import POSITION, VELOCITY, Observation, compute_squared_error
from agents.world.observation_model import DIRECTION_VARIANCE, MIN_VARIANCE, ROUNDING_VARIANCE
from agents.world.world_model import MAX_CYCLES, WorldModel, get_player, get_self_index
from learning.compiled import compiled

# Squared standard errors above which the ball is taken to have been kicked.
KICK_THRESHOLD = 16.0
LIKELY_KICK_THRESHOLD = 6.0  # near a player, or in a teammate's report
KICK_VARIANCE = 1.2**2  # of the velocity that a kick adds
POSSIBLE_KICK_VARIANCE = 0.18**2  # the same, for a kick that may not have happened
KICK_POS_VARIANCE = 0.001  # added for a kick whose cycle is known
MAX_KICK_WINDOW = 10  # cycles within which an unseen kick is taken to have happened
RESET_VARIANCE = 100.0  # of a position about which the filter knows nothing
TOUCH_RANGE = 2.5  # metres from the ball's new path to the player that is credited with the kick

HEARD_VEL_VARIANCE = 0.003  # the message's grid and a kick's noise
HEARD_VEL_VARIANCE_RATE = 0.02  # added for each unit of the heard position's variance
SELF_VEL_VARIANCE = 2e-5  # of the agent's velocity, to which a seen one is relative
# The server's rounding of the change rates.
GAUSSIAN_STEP = 0.01  # metres a cycle, along the line of sight
QUANTISED_STEP = 0.02  # the same, for each metre of distance
ANGULAR_STEP = 0.1  # degrees a cycle
MIN_SQUARED_DISTANCE = 0.01  # as a divisor

# A missing ball is lost only if it was predicted this far inside the sensed area, beyond its error.
MISS_MARGIN = 0.2  # metres
MISS_MARGIN_RATE = 0.02  # added for each metre of distance, for the error of the face direction


@compiled
def update_ball_by_see(world: WorldModel, params: Params, see: SeeMessage) -> None:
    """Correct the ball, or mark it lost if `see` should have included it."""
    ball = world.ball
    if see.has_ball:
        _apply_seen_ball(world, params, see.ball)
    elif not ball.is_lost:
        depth, normal = vision.compute_cone_depth(world, ball.pos - world.me.pos)
        distance = get_distance(ball.pos, world.me.pos)
        sigma = math.sqrt(kalman.get_axis_variance(ball.filter, POSITION, normal))
        margin = vision.GATE_SIGMAS * sigma + MISS_MARGIN_RATE * distance + MISS_MARGIN
        ball.is_lost = max(depth, params.server.visible_distance - distance) > margin


@compiled
def update_ball_by_hear(
    world: WorldModel, params: Params, pos: Vec, vel: Vec, error: float
) -> None:
    """Correct the ball by a teammate's report. `error` is the standard deviation of `pos`."""
    ball = world.ball
    vel_variance = HEARD_VEL_VARIANCE + HEARD_VEL_VARIANCE_RATE * error * error
    position = Observation(POSITION, pos, 1 + 0j, error * error, error * error)
    velocity = Observation(VELOCITY, vel, 1 + 0j, vel_variance, vel_variance)
    pos_error = compute_squared_error(ball.filter, position)
    vel_error = compute_squared_error(ball.filter, velocity)
    was_kicked = ball.is_lost or max(pos_error, vel_error) > LIKELY_KICK_THRESHOLD
    if was_kicked:
        _add_kick_noise(world, params)
        if ball.age > 1:
            kalman.add_position_noise(ball.filter, get_squared_length(pos - ball.pos))
    kalman.apply_observation(ball.filter, position)
    kalman.apply_observation(ball.filter, velocity)
    copy_estimate(ball)
    if was_kicked and world.referee.mode == Mode.PLAY_ON:
        _infer_last_touch(world, params)
    # The report is one cycle old, so the ball may have been kicked since.
    ball.age, ball.vel_age = min(ball.age, 1), min(ball.vel_age, 1)
    ball.uncertainty_cycles, ball.is_lost = min(ball.uncertainty_cycles, 1), False


@compiled
def _apply_seen_ball(world: WorldModel, params: Params, seen: SeenObject) -> None:
    ball, server = world.ball, params.server
    ray, distance = vision.get_ray(world, seen.direction), seen.distance
    variance = vision.compute_radial_variance(world, params, ray * distance, distance, False)
    lateral_variance = vision.compute_lateral_variance(world, distance)
    position = Observation(POSITION, world.me.pos + ray * distance, ray, variance, lateral_variance)
    has_rates = not math.isnan(seen.distance_change)
    if ball.age == MAX_CYCLES:
        kalman.reset_estimate(ball.filter, POSITION, position.value, RESET_VARIANCE)
        kalman.reset_estimate(ball.filter, VELOCITY, 0j, KICK_VARIANCE)

    error = compute_squared_error(ball.filter, position)
    was_kicked = error > KICK_THRESHOLD
    if has_rates:
        velocity = _observe_velocity(world, seen, ray, distance, variance)
        error = compute_squared_error(ball.filter, velocity)
    was_kicked |= error > (LIKELY_KICK_THRESHOLD if ball.uncertainty_cycles else KICK_THRESHOLD)
    if was_kicked:
        _add_kick_noise(world, params)
        if has_rates:  # first, because the velocity shows where the kick has moved the ball
            kalman.apply_observation(ball.filter, velocity)
        if compute_squared_error(ball.filter, position) > KICK_THRESHOLD:
            # The referee moved it, or it was kicked more than once.
            kalman.reset_estimate(ball.filter, POSITION, position.value, RESET_VARIANCE)
    elif ball.uncertainty_cycles and not has_rates and distance > server.visible_distance:
        kalman.add_accel_noise(ball.filter, POSSIBLE_KICK_VARIANCE, 1.0)

    kalman.apply_observation(ball.filter, position)
    if has_rates and not was_kicked:
        distance = dot(kalman.get_estimate(ball.filter, POSITION) - world.me.pos, ray)
        variance = kalman.get_axis_variance(ball.filter, POSITION, ray)
        velocity = _observe_velocity(world, seen, ray, distance, variance)
        kalman.apply_observation(ball.filter, velocity)
    copy_estimate(ball)
    ball.vel = clamp_length(ball.vel, server.ball_speed_max * server.ball_decay)
    kalman.set_estimate(ball.filter, VELOCITY, ball.vel)
    if has_rates or (ball.age == 1 and not seen.in_cone):
        ball.vel_age = 0
    if was_kicked and world.referee.mode == Mode.PLAY_ON:
        _infer_last_touch(world, params)
    ball.is_lost, ball.uncertainty_cycles, ball.age = False, 0, 0


@compiled
def _observe_velocity(
    world: WorldModel, seen: SeenObject, ray: Vec, distance: float, distance_variance: float
) -> Observation:
    relative, arc_step = distance * vision.compute_motion_rate(seen), ANGULAR_STEP * distance
    step = GAUSSIAN_STEP if world.view_state.is_gaussian else QUANTISED_STEP * distance
    scale_variance = distance_variance / max(distance * distance, MIN_SQUARED_DISTANCE)
    shared = get_squared_length(relative) * DIRECTION_VARIANCE + SELF_VEL_VARIANCE
    radial = ROUNDING_VARIANCE * step**2 + relative.real**2 * scale_variance
    lateral = DIRECTION_VARIANCE * arc_step**2 + relative.imag**2 * scale_variance
    vel = world.me.vel + relative * ray
    return Observation(VELOCITY, vel, ray, radial + shared, lateral + shared)


@compiled
def _add_kick_noise(world: WorldModel, params: Params) -> None:
    """Allow for a kick in any cycle since the ball was last observed."""
    ball, mode = world.ball, world.referee.mode
    if mode != Mode.PLAY_ON and mode != Mode.GOAL_KICK and mode != Mode.PENALTY_TAKEN:
        kalman.add_position_noise(ball.filter, RESET_VARIANCE)
        return
    window = min(ball.uncertainty_cycles if ball.uncertainty_cycles else ball.age, MAX_KICK_WINDOW)
    spread = 0.5 * max(window - 1, 0)  # cycles from the middle of the window to its ends
    kalman.add_accel_noise(ball.filter, KICK_VARIANCE, (1.0 + spread) / params.server.ball_decay)
    kalman.add_position_noise(ball.filter, KICK_POS_VARIANCE + KICK_VARIANCE * spread * spread)


@compiled
def _infer_last_touch(world: WorldModel, params: Params) -> None:
    """Credit the kick to the player nearest to the ball's new path, traced backward."""
    ball, min_squared_distance = world.ball, TOUCH_RANGE**2
    step = ball.vel / params.server.ball_decay
    for player_index in range(PLAYER_COUNT):
        player, is_self = get_player(world, player_index), player_index == get_self_index(world)
        if not player.is_known or (is_self and not world.me.frozen_cycles):
            continue
        cycles = dot(ball.pos - player.pos, step) / (get_squared_length(step) + MIN_VARIANCE)
        kick_pos = ball.pos - step * max(1.0, min(cycles, ball.age))
        squared_distance = get_squared_length(kick_pos - player.pos)
        if squared_distance < min_squared_distance:
            min_squared_distance, world.last_touch_side = squared_distance, get_side(player_index)
