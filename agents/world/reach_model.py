"""The cycles to reach a point: a coarse model for any player, and a finer one for the agent."""

import math

from agents.game import physics
from agents.game.geometry import Vec, dot, from_polar, get_heading, get_length, wrap_angle
from agents.game.params import ServerParams
from agents.game.physics import predict_position
from agents.world.world_model import PlayerObject, SelfObject
from learning.compiled import compiled
from learning.records import Record

START_LAG = 0.6  # cycles that a standing start loses against maximum speed
TURN_LAG = 0.62  # cycles lost for each unit of the chord between two unit directions
TURN_LAG_DISCOUNT = 0.25  # for each cycle since the body was seen, as it may have turned
MAX_DISCOUNT_AGE = 4
SIDE_STEP_LAG = 1.3  # cycles that dashing sideways loses for each cycle of dashing forward
DRIFT_CYCLES = 3  # after which a player that stops dashing has almost stopped
MAX_DASH_TURN = 97.0  # degrees that a two-legged dash can turn
DASH_TURN_LOSS = 0.01  # the fraction of one dash that is lost for each degree turned


class PlayerMotion(Record):
    """The inputs of `estimate_reach_cycles` for one player."""

    index: int  # in `world.teammates` or `world.opponents`
    pos: Vec  # after DRIFT_CYCLES without a dash
    facing: Vec  # the body direction, as a unit vector
    turn_lag: float
    accel: float  # of a full dash
    speed: float  # the maximum
    radius: float  # of the kickable area
    wait_cycles: float  # before it can move
    age: int
    goalie: bool


@compiled
def fill_motion(
    server: ServerParams, player: PlayerObject, index: int, motion: PlayerMotion
) -> None:
    """Derive `motion` from `player`, which has `index` in its team."""
    player_type = player.player_type
    motion.index, motion.age, motion.goalie = index, player.age, player.goalie
    motion.pos = predict_position(player.pos, player.vel, player_type.player_decay, DRIFT_CYCLES)
    motion.facing = from_polar(1.0, player.body)
    motion.turn_lag = TURN_LAG / (1.0 + TURN_LAG_DISCOUNT * min(player.body_age, MAX_DISCOUNT_AGE))
    motion.accel = player_type.effort_max * server.max_dash_power * player_type.dash_power_rate
    motion.speed = physics.get_max_speed(server, player_type)
    motion.radius = physics.get_kickable_radius(server, player_type)
    motion.wait_cycles = player.frozen_cycles


@compiled
def estimate_reach_cycles(motion: PlayerMotion, point: Vec, radius: float) -> float:
    """Return the cycles until `point` is within `radius`; negative if it is well within already."""
    offset = point - motion.pos
    distance = get_length(offset)
    run_length = distance - radius
    if run_length <= 0.0:
        return motion.wait_cycles + run_length
    dash_cycles = min(run_length / motion.accel, run_length / motion.speed + START_LAG)
    chord = math.sqrt(max(0.0, 2.0 - 2.0 * dot(offset, motion.facing) / distance))
    turn_cycles = motion.turn_lag * max(0.0, chord - 0.5 * radius / distance)
    return motion.wait_cycles + dash_cycles + min(turn_cycles, SIDE_STEP_LAG * dash_cycles)


@compiled
def predict_drift(player: SelfObject, cycles: int) -> Vec:
    """Return the agent's position after `cycles` without a dash."""
    return predict_position(player.pos, player.vel, player.player_type.player_decay, cycles)


@compiled
def get_body_angle(player: SelfObject, vector: Vec) -> float:
    """Return the direction of `vector` relative to the agent's body, in [-180, 180)."""
    return wrap_angle(get_heading(vector) - player.body)


@compiled
def get_max_turn(server: ServerParams, player: SelfObject) -> float:
    """Return the largest angle of one `turn` at the agent's speed."""
    return server.maxmoment * physics.get_turn_rate(player.player_type, get_length(player.vel))


@compiled
def get_max_accel(server: ServerParams, player: SelfObject) -> float:
    """Return the acceleration of a full dash forward, at the agent's effort."""
    return player.stamina.effort * server.max_dash_power * player.player_type.dash_power_rate


@compiled
def get_dash_travel(player: SelfObject, cycles: int) -> float:
    """Return the distance that one unit of acceleration adds over `cycles`."""
    return predict_position(0j, 1 + 0j, player.player_type.player_decay, cycles).real


@compiled
def compute_sprint_distance(server: ServerParams, player: SelfObject, cycles: int) -> float:
    """Return the distance that `cycles` full dashes forward add to the agent's drift."""
    accel, decay = get_max_accel(server, player), player.player_type.player_decay
    return accel * (cycles - decay * get_dash_travel(player, cycles)) / (1.0 - decay)


@compiled
def compute_turning_sprint(
    server: ServerParams, player: SelfObject, cycles: int, angle: float
) -> float:
    """Return `compute_sprint_distance` for a run that first turns by `angle`, 0 to 180."""
    max_turn = max(MAX_DASH_TURN, get_max_turn(server, player))
    lost_dashes = DASH_TURN_LOSS * (min(angle, MAX_DASH_TURN) + max(0.0, angle - max_turn))
    loss = lost_dashes * get_max_accel(server, player) * get_dash_travel(player, cycles)
    return compute_sprint_distance(server, player, cycles) - loss


@compiled
def compute_closest_approach(
    server: ServerParams, player: SelfObject, point: Vec, cycles: int
) -> float:
    """Return the agent's minimum distance to `point` after `cycles`; negative if it can pass it."""
    offset = point - predict_drift(player, cycles)
    dash_count = max(0, cycles - player.frozen_cycles)
    angle = abs(get_body_angle(player, offset))
    rate = physics.get_dash_rate(server, angle)
    sideways = rate * compute_sprint_distance(server, player, dash_count)
    turning = compute_turning_sprint(server, player, dash_count, angle)
    return get_length(offset) - max(sideways, turning)
