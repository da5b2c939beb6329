"""The prediction of the ball, before this cycle's `see` and `hear`."""

import math

from agents.game.command import BodyCommandType, Command
from agents.game.geometry import (
    Vec,
    clamp,
    clamp_length,
    from_polar,
    get_length,
    get_squared_length,
    scale_to_length,
)
from agents.game.modes import Mode, is_offence, is_restart
from agents.game.numbering import PLAYER_COUNT
from agents.game.params import Params
from agents.game.percept import SenseBody
from agents.game.physics import compute_kick_loss
from agents.game.pitch import HALF_LENGTH, HALF_WIDTH, OURS, clamp_to_pitch
from agents.world import kalman_filter as kalman
from agents.world.kalman_filter import POSITION, VELOCITY
from agents.world.observation_model import MIN_VARIANCE
from agents.world.world_model import (
    BallObject,
    WorldModel,
    get_player,
    get_self_index,
    increment_age,
)
from learning.compiled import compiled

DISC_VARIANCE = 1.0 / 6.0  # of the server's noise, for a bound of 1
MAX_KICK_LOSS = 0.5  # the server's, for a ball within the kickable area
COLLISION_VEL_FACTOR = -0.1  # the server's
AIM_VARIANCE = 0.01**2  # relative, of a kick's acceleration, from errors in pose and ball position
CORRECTION_VARIANCE = 1e-4  # added when the ball is shifted with the agent's position
PLAYER_COLLISION_VARIANCE = 0.01  # added when another player displaces the agent
# The position and velocity variances after the ball hits the agent. They are lower if it was
# predicted within EXPECTED_COLLISION_RANGE metres.
EXPECTED_COLLISION_RANGE = 1.0
EXPECTED_COLLISION_VARIANCES = (0.04, 1e-4)
UNEXPECTED_COLLISION_VARIANCES = (0.1, 0.01)

KICK_RANGE = 1.3  # metres: the kickable radius, plus the errors of ball and player
KICK_RANGE_PER_AGE = 0.2  # metres added for each cycle that the player is unseen
MAX_KICK_RANGE_AGE = 5
MAX_PLAY_ON_AGE = 15  # cycles unobserved, after which the ball is lost
MAX_RESTART_AGE = 25

CORNER_KICK_POS = complex(HALF_LENGTH - 1.0, HALF_WIDTH - 1.0)
GOAL_KICK_POS = complex(HALF_LENGTH - 5.5, 9.16)  # the corner of the goal area
PLACED_VARIANCE = 0.01  # of a position that the rules determine
GUESSED_VARIANCE = 4.0  # of a restart position that depends on the ball's last estimate


@compiled
def copy_estimate(ball: BallObject) -> None:
    """Copy the filter's state to `ball.pos` and `ball.vel`."""
    ball.pos = kalman.get_estimate(ball.filter, POSITION)
    ball.vel = kalman.get_estimate(ball.filter, VELOCITY)


@compiled
def reset_ball(ball: BallObject, pos: Vec, vel: Vec, variances: tuple[float, float]) -> None:
    """Replace the estimate, as if just observed. `variances` are those of `pos` and `vel`."""
    kalman.reset_estimate(ball.filter, POSITION, pos, variances[0])
    kalman.reset_estimate(ball.filter, VELOCITY, vel, variances[1])
    ball.pos, ball.vel, ball.is_lost = pos, vel, False
    ball.age = ball.vel_age = ball.uncertainty_cycles = 0


@compiled
def predict_kick(world: WorldModel, params: Params, kick: Command) -> tuple[Vec, float]:
    """Return the ball's velocity after the agent's `kick`, and its variance."""
    server, player_type, ball = params.server, world.me.player_type, world.ball
    to_ball, body = ball.pos - world.me.pos, world.me.body
    loss = clamp(compute_kick_loss(server, player_type, to_ball, body), 0.0, MAX_KICK_LOSS)
    power = clamp(kick.power, -server.maxpower, server.maxpower)
    accel = from_polar(power * player_type.kick_power_rate * (1.0 - loss), body + kick.direction)
    speed_term = 0.5 * get_length(ball.vel) / (server.ball_speed_max * server.ball_decay)
    noise = player_type.kick_rand * power / server.maxpower * (1.0 + loss + speed_term)
    vel = clamp_length(ball.vel + clamp_length(accel, server.ball_accel_max), server.ball_speed_max)
    return vel, DISC_VARIANCE * noise * noise + AIM_VARIANCE * get_squared_length(accel)


@compiled
def apply_kick(world: WorldModel, params: Params, kick: Command) -> None:
    """Apply the agent's `kick` of the last cycle."""
    vel, variance = predict_kick(world, params, kick)
    kalman.set_estimate(world.ball.filter, VELOCITY, vel)
    kalman.add_accel_noise(world.ball.filter, variance, 0.0)
    world.last_touch_side = OURS


@compiled
def predict_ball(world: WorldModel, params: Params, sense: SenseBody, command: Command) -> None:
    """Advance the ball by one cycle. `command` is the agent's last one."""
    ball, server, player = world.ball, params.server, world.me
    has_tackled = command.action == BodyCommandType.TACKLE
    if ball.uncertainty_cycles > 0 or has_tackled or _is_kickable_by_others(world):
        ball.uncertainty_cycles += 1
    ball.age, ball.vel_age = increment_age(ball.age), increment_age(ball.vel_age)
    squared_speed = get_squared_length(kalman.get_estimate(ball.filter, VELOCITY))
    variance = DISC_VARIANCE * server.ball_rand**2 * squared_speed + MIN_VARIANCE
    kalman.add_accel_noise(ball.filter, variance, 0.0)
    kalman.predict_step(ball.filter, server.ball_decay)
    copy_estimate(ball)
    if get_squared_length(ball.pos - player.pos) < server.visible_distance**2:
        # A near ball was measured relative to the agent, so it shares the agent's position error.
        kalman.set_estimate(ball.filter, POSITION, ball.pos + player.pos_correction)
        kalman.add_position_noise(ball.filter, CORRECTION_VARIANCE)
    if sense.hit_ball:
        _apply_collision(world, params)
    elif sense.hit_player:
        kalman.add_position_noise(ball.filter, PLAYER_COLLISION_VARIANCE)
    if world.referee.mode == Mode.PLAY_ON:
        ball.is_lost |= ball.age > MAX_PLAY_ON_AGE
    else:
        _apply_restart_rules(world, params)
        # A guessed position has so large a variance that a `see` without the ball never refutes it.
        ball.is_lost |= is_restart(world.referee.mode) and ball.age > MAX_RESTART_AGE
    copy_estimate(ball)


@compiled
def _is_kickable_by_others(world: WorldModel) -> bool:
    for player_index in range(PLAYER_COUNT):
        player = get_player(world, player_index)
        radius = KICK_RANGE + KICK_RANGE_PER_AGE * min(player.age, MAX_KICK_RANGE_AGE)
        is_near = get_squared_length(player.pos - world.ball.pos) < radius * radius
        if is_near and player.is_known and player_index != get_self_index(world):
            return True
    return False


@compiled
def _apply_collision(world: WorldModel, params: Params) -> None:
    ball, offset = world.ball, world.ball.pos - world.me.pos
    contact_distance = world.me.player_type.player_size + params.server.ball_size
    is_expected = get_squared_length(offset) < EXPECTED_COLLISION_RANGE**2 and not ball.is_lost
    variances = EXPECTED_COLLISION_VARIANCES if is_expected else UNEXPECTED_COLLISION_VARIANCES
    pos = world.me.pos + scale_to_length(offset, contact_distance)
    reset_ball(ball, pos, COLLISION_VEL_FACTOR * ball.vel, variances)
    world.last_touch_side = OURS


@compiled
def _apply_restart_rules(world: WorldModel, params: Params) -> None:
    """Place the ball by the rules, which need only its approximate last position."""
    ball, referee, player, mode = world.ball, world.referee, world.me, world.referee.mode
    if mode == Mode.BEFORE_KICK_OFF or mode == Mode.KICK_OFF:
        reset_ball(ball, 0j, 0j, (MIN_VARIANCE, MIN_VARIANCE))
    elif mode == Mode.PENALTY_SETUP or mode == Mode.PENALTY_READY:
        x = referee.side * (HALF_LENGTH - params.server.pen_dist_x)
        reset_ball(ball, complex(x, 0.0), 0j, (MIN_VARIANCE, MIN_VARIANCE))
    elif referee.goalie_holds and referee.side == OURS and player.goalie:
        offset = from_polar(player.player_type.player_size + params.server.ball_size, player.body)
        reset_ball(ball, player.pos + offset, 0j, (PLACED_VARIANCE, MIN_VARIANCE))
    elif is_restart(mode) or is_offence(mode):
        if referee.mode_cycles == 0:
            pos, variance = _get_restart_position(mode, referee.side, ball.pos)
            kalman.reset_estimate(ball.filter, POSITION, pos, variance)
        if referee.mode_cycles == 0 or mode != Mode.GOAL_KICK:  # which lasts while the ball moves
            kalman.reset_estimate(ball.filter, VELOCITY, 0j, MIN_VARIANCE)
            ball.vel_age = ball.uncertainty_cycles = 0
    if is_restart(mode):
        world.last_touch_side = referee.side


@compiled
def _get_restart_position(mode: Mode, side: int, pos: Vec) -> tuple[Vec, float]:
    y_sign = math.copysign(1.0, pos.imag)
    if mode == Mode.CORNER_KICK:
        return complex(side * CORNER_KICK_POS.real, y_sign * CORNER_KICK_POS.imag), PLACED_VARIANCE
    if mode == Mode.GOAL_KICK:
        return complex(-side * GOAL_KICK_POS.real, y_sign * GOAL_KICK_POS.imag), PLACED_VARIANCE
    if mode == Mode.KICK_IN:
        return complex(clamp_to_pitch(pos, 0.0).real, y_sign * HALF_WIDTH), GUESSED_VARIANCE
    return clamp_to_pitch(pos, 0.0), GUESSED_VARIANCE
