"""Running to a point, and turning toward one."""

from agents.game.command import Command
from agents.game.geometry import Vec, clamp, get_heading, get_length, wrap_angle
from agents.game.params import ServerParams
from agents.game.physics import get_dash_rate
from agents.skills.low.movement import dash_straight, dash_with_turn, turn_body
from agents.world import reach_model as reach
from agents.world.reach_model import DRIFT_CYCLES, MAX_DASH_TURN, get_body_angle, predict_drift
from agents.world.world_model import SelfObject, WorldModel
from learning.compiled import compiled

MAX_SIDE_STEP = 1.2  # metres that are covered faster without turning
MIN_SPRINT_POWER = 0.7  # the fraction of full power below which a `turn`, at no stamina, is better
MAX_SLOW_DASH_TURN = 20.0  # degrees that are corrected while dashing at such a power


@compiled
def face_point(server: ServerParams, player: SelfObject, point: Vec, command: Command) -> None:
    """Turn toward `point`, as seen from the agent's next position."""
    turn_body(server, player, get_heading(point - player.pos - player.vel) - player.body, command)


@compiled
def face_direction(
    world: WorldModel, server: ServerParams, direction: Vec, command: Command
) -> None:
    """Turn toward `direction`, of any length, as far as the neck can still turn to the ball."""
    ball_heading = get_heading(world.ball.pos + world.ball.vel - world.me.pos)
    deviation = wrap_angle(get_heading(direction) - ball_heading)
    deviation = clamp(deviation, -server.maxneckang, server.maxneckang)
    turn_body(server, world.me, ball_heading + deviation - world.me.body, command)


@compiled
def get_remaining_offset(player: SelfObject, point: Vec) -> Vec:
    """Return the vector to `point` from where the agent would stop without dashing."""
    return point - predict_drift(player, DRIFT_CYCLES)


@compiled
def go_to_point(
    server: ServerParams, player: SelfObject, point: Vec, power: float, command: Command
) -> None:
    """Run to `point` and stop there, with a dash power of at most `power`."""
    offset = get_remaining_offset(player, point)
    if get_length(offset) < MAX_SIDE_STEP:
        step_by_offset(server, player, offset, power, command)
    else:
        _run_toward(server, player, get_body_angle(player, offset), power, command)


@compiled
def step_by_offset(
    server: ServerParams, player: SelfObject, offset: Vec, power: float, command: Command
) -> None:
    """Move the agent's stopping point by `offset` without turning, with at most `power`."""
    accel = get_length(offset) / reach.get_dash_travel(player, DRIFT_CYCLES)
    angle = get_body_angle(player, offset)
    max_accel = reach.get_max_accel(server, player) * get_dash_rate(server, angle)
    dash_straight(clamp(server.max_dash_power * accel / max_accel, 0.0, power), angle, command)


@compiled
def arrive_at_point(
    server: ServerParams,
    player: SelfObject,
    point: Vec,
    cycles: int,
    radius: float,
    command: Command,
) -> None:
    """Be `radius` from `point` after `cycles`, and cover the distance as early as possible."""
    offset, power = point - predict_drift(player, cycles), server.max_dash_power
    angle = get_body_angle(player, offset)
    rate = get_dash_rate(server, angle)
    accel = (get_length(offset) - radius) / reach.get_dash_travel(player, cycles)
    sideways = rate * reach.compute_sprint_distance(server, player, cycles)
    turning = reach.compute_turning_sprint(server, player, cycles, abs(angle))
    max_accel = rate * reach.get_max_accel(server, player)
    if accel < max_accel or sideways >= turning:
        dash_straight(clamp(power * accel / max_accel, 0.0, power), angle, command)
    else:
        _run_toward(server, player, angle, power, command)


@compiled
def _run_toward(
    server: ServerParams, player: SelfObject, angle: float, power: float, command: Command
) -> None:
    if power < MIN_SPRINT_POWER * server.max_dash_power or not player.two_legs:
        needs_turn = abs(angle) > MAX_SLOW_DASH_TURN
    else:
        needs_turn = min(abs(angle), reach.get_max_turn(server, player)) > MAX_DASH_TURN
    if needs_turn:
        turn_body(server, player, angle, command)
    else:
        dash_with_turn(server, player, power, angle, command)
