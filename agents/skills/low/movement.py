"""The commands `turn`, `dash` and `move`."""

import math

from agents.game.command import BodyCommandType, Command
from agents.game.geometry import Vec, clamp, get_length, wrap_angle
from agents.game.params import ServerParams
from agents.game.physics import get_turn_rate
from agents.world.world_model import SelfObject
from learning.compiled import compiled

MIN_DASH_TURN = 2.0  # degrees; a smaller angle is not worth unequal legs
MIN_ACCEL = 1e-6  # as a divisor


@compiled
def turn_body(server: ServerParams, player: SelfObject, angle: float, command: Command) -> None:
    """Turn by `angle`, or as far as inertia allows."""
    moment = wrap_angle(angle) / get_turn_rate(player.player_type, get_length(player.vel))
    command.action = BodyCommandType.TURN
    command.direction = clamp(moment, -server.maxmoment, server.maxmoment)


@compiled
def dash_straight(power: float, angle: float, command: Command) -> None:
    """Accelerate toward `angle` without turning."""
    command.action = BodyCommandType.DASH
    command.left.power = command.right.power = power
    command.left.direction = command.right.direction = wrap_angle(angle)


@compiled
def dash_with_turn(
    server: ServerParams, player: SelfObject, power: float, angle: float, command: Command
) -> None:
    """Dash and turn by `angle` in one cycle.

    The outer leg dashes forward and the inner leg toward the turn. The forward acceleration that
    the inner leg loses, almost linearly with its direction, turns the body.
    """
    if abs(angle) < MIN_DASH_TURN or not player.two_legs:
        dash_straight(power, angle, command)
        return
    dash_straight(power, 0.0, command)
    accel = max(player.stamina.effort * power * player.player_type.dash_power_rate, MIN_ACCEL)
    loss = math.radians(abs(angle)) * 2.0 * player.player_type.player_size / accel
    quarter_turns = min(loss, 1.0) + max(loss - 1.0, 0.0) / server.back_dash_rate
    inner_leg = command.right if angle > 0.0 else command.left
    inner_leg.direction = math.copysign(90.0 * min(quarter_turns, 2.0), angle)


@compiled
def move_to(pos: Vec, command: Command) -> None:
    """Send `move`, which the server accepts before a kick-off and after a catch."""
    command.action, command.spot = BodyCommandType.MOVE, pos
