"""The commands `kick`, `tackle` and `catch`."""

import math

from agents.game.catch_area import compute_catch_direction
from agents.game.command import BodyCommandType, Command
from agents.game.geometry import Vec, clamp, cross, dot, get_length
from agents.game.params import ServerParams
from agents.game.physics import compute_kick_rate
from agents.world.reach_model import get_body_angle
from agents.world.world_model import WorldModel
from learning.compiled import compiled


@compiled
def kick_ball(world: WorldModel, server: ServerParams, vel: Vec, command: Command) -> None:
    """Give the ball the velocity `vel`, or the nearest one that full power allows."""
    player, accel = world.me, vel - world.ball.vel
    rate = compute_kick_rate(server, player.player_type, world.ball.pos - player.pos, player.body)
    command.action, command.direction = BodyCommandType.KICK, get_body_angle(player, accel)
    command.power = min(get_length(accel) / rate, server.maxpower)


@compiled
def compute_max_kick_accel(world: WorldModel, server: ServerParams, to_ball: Vec) -> float:
    """Return the acceleration of a full kick on a ball at `to_ball` from the agent."""
    rate = compute_kick_rate(server, world.me.player_type, to_ball, world.me.body)
    return min(rate * server.maxpower, server.ball_accel_max)


@compiled
def compute_max_kick_speed(server: ServerParams, vel: Vec, accel: float, direction: Vec) -> float:
    """Return the highest speed along `direction` that `accel` gives a ball at `vel`, or 0."""
    lateral_speed = cross(direction, vel)
    if abs(lateral_speed) >= accel:
        return 0.0
    speed = dot(direction, vel) + math.sqrt(accel * accel - lateral_speed * lateral_speed)
    return clamp(speed, 0.0, server.ball_speed_max)


@compiled
def tackle_ball(world: WorldModel, direction: Vec, command: Command) -> None:
    """Tackle, without a foul, toward `direction` of any length."""
    command.action, command.foul = BodyCommandType.TACKLE, False
    command.direction = get_body_angle(world.me, direction)


@compiled
def catch_ball(world: WorldModel, server: ServerParams, command: Command) -> None:
    """Catch in the direction that tolerates the largest error of the ball's position."""
    player, to_ball = world.me, world.ball.pos - world.me.pos
    command.action = BodyCommandType.CATCH
    command.direction = compute_catch_direction(server, player.player_type, to_ball, player.body)
