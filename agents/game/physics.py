"""rcssserver's physics without noise. Players predict with it; the simulator adds the noise.

Units are metres, cycles and degrees. `to_ball` is the ball's position minus the player's, and
`body` is the player's body direction in the same frame.
"""

import math

from agents.game.geometry import Vec, from_polar, get_heading, get_length, rotate_vector, wrap_angle
from agents.game.params import PlayerType, ServerParams
from learning.compiled import compiled
from learning.records import Record


class Stamina(Record):
    """A player's state in the server's stamina model."""

    level: float = 8000.0
    effort: float = 1.0
    recovery: float = 1.0
    capacity: float = 130600.0


@compiled
def get_dash_rate(server: ServerParams, direction: float) -> float:
    """Return the effective fraction of a dash's power at `direction` from the body."""
    quarter_turns = abs(direction) / 90.0
    side_rate = server.side_dash_rate
    if quarter_turns > 1.0:
        return side_rate + (server.back_dash_rate - side_rate) * (quarter_turns - 1.0)
    return 1.0 - (1.0 - side_rate) * quarter_turns


@compiled
def compute_leg_accel(
    server: ServerParams, player_type: PlayerType, effort: float, power: float, direction: float
) -> Vec:
    """Return one leg's acceleration in the body's frame. The player gets the mean of both."""
    accel = effort * power * player_type.dash_power_rate * get_dash_rate(server, direction)
    return from_polar(accel, direction)


@compiled
def compute_leg_rotation(player_type: PlayerType, left_accel: Vec, right_accel: Vec) -> float:
    """Return the angle by which unequal leg accelerations turn the body."""
    return math.degrees((left_accel.real - right_accel.real) / (2.0 * player_type.player_size))


@compiled
def get_turn_rate(player_type: PlayerType, speed: float) -> float:
    """Return the fraction of a turn's moment that turns the body at `speed`."""
    return 1.0 / (1.0 + player_type.inertia_moment * speed)


@compiled
def get_max_speed(server: ServerParams, player_type: PlayerType) -> float:
    """Return the speed that repeated full dashes converge to."""
    accel = player_type.effort_max * server.max_dash_power * player_type.dash_power_rate
    return min(player_type.player_speed_max, accel / (1.0 - player_type.player_decay))


@compiled
def get_kickable_radius(server: ServerParams, player_type: PlayerType) -> float:
    """Return the maximum distance between the centres of player and ball for a kick."""
    return player_type.player_size + server.ball_size + player_type.kickable_margin


@compiled
def compute_kick_loss(
    server: ServerParams, player_type: PlayerType, to_ball: Vec, body: float
) -> float:
    """Return the lost fraction of kick power: 0 directly in front, up to 0.5 far behind."""
    angle_fraction = abs(wrap_angle(get_heading(to_ball) - body)) / 180.0
    clearance = get_length(to_ball) - player_type.player_size - server.ball_size
    return 0.25 * (angle_fraction + clearance / player_type.kickable_margin)


@compiled
def compute_kick_rate(
    server: ServerParams, player_type: PlayerType, to_ball: Vec, body: float
) -> float:
    """Return the ball's acceleration for each unit of kick power."""
    loss = compute_kick_loss(server, player_type, to_ball, body)
    return player_type.kick_power_rate * (1.0 - loss)


@compiled
def compute_tackle_probability(
    server: ServerParams, to_ball: Vec, body: float, exponent: float
) -> float:
    """Return the success probability. `exponent` is `tackle_exponent` or `foul_exponent`."""
    offset = rotate_vector(to_ball, -body)
    if offset.real <= 0.0:
        return 0.0
    length_term = (offset.real / server.tackle_dist) ** exponent
    width_term = (abs(offset.imag) / server.tackle_width) ** exponent
    return max(0.0, 1.0 - length_term - width_term)


@compiled
def compute_tackle_accel(server: ServerParams, to_ball: Vec, body: float, direction: float) -> Vec:
    """Return the ball's acceleration from a tackle toward `direction` from the body."""
    power = server.max_tackle_power * (1.0 - abs(direction) / 180.0)
    loss = 0.5 * (abs(wrap_angle(get_heading(to_ball) - body)) / 180.0)
    return from_polar(power * server.tackle_power_rate * (1.0 - loss), body + direction)


@compiled
def get_min_catch_length(server: ServerParams, player_type: PlayerType) -> float:
    """Return the length of the part of the catch area in which a catch is certain."""
    return server.catchable_area_l * (2.0 - player_type.catchable_area_l_stretch)


@compiled
def get_max_catch_length(server: ServerParams, player_type: PlayerType) -> float:
    """Return the length of the whole catch area."""
    return server.catchable_area_l * player_type.catchable_area_l_stretch


@compiled
def predict_position(pos: Vec, vel: Vec, decay: float, cycles: int) -> Vec:
    """Return the position of a ball or player after `cycles` without acceleration."""
    return pos + vel * ((1.0 - decay**cycles) / (1.0 - decay))


@compiled
def recover_stamina(server: ServerParams, player_type: PlayerType, stamina: Stamina) -> None:
    """Apply the update at the end of a cycle, after the cost of a dash has been subtracted."""
    fraction = stamina.level / server.stamina_max
    if fraction <= server.recover_dec_thr:
        stamina.recovery = max(server.recover_min, stamina.recovery - server.recover_dec)
    if fraction <= server.effort_dec_thr:
        stamina.effort = max(player_type.effort_min, stamina.effort - server.effort_dec)
    if fraction >= server.effort_inc_thr:
        stamina.effort = min(player_type.effort_max, stamina.effort + server.effort_inc)
    gain = min(stamina.recovery * player_type.stamina_inc_max, server.stamina_max - stamina.level)
    if server.stamina_capacity >= 0.0:  # a negative capacity is unlimited
        gain = min(gain, stamina.capacity)
        stamina.capacity -= gain
    stamina.level += gain
