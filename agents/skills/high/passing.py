"""The timing and the execution of a pass."""

import math

from agents.game.command import Command
from agents.game.geometry import Vec, get_distance, scale_to_length
from agents.game.params import ServerParams
from agents.skills.intermediate.kick_to_point import compute_one_kick_speed, kick_to_point
from agents.world.intercept_margin import count_travel_cycles
from agents.world.intercept_table import ReachModel
from agents.world.reach_model import PlayerMotion, estimate_reach_cycles
from agents.world.world_model import WorldModel
from learning.compiled import compiled

MAX_DIRECT_END_SPEED = 1.9  # metres a cycle at which a standing receiver still controls the ball
MAX_LEADING_END_SPEED = 1.3  # the same for one that runs for at least MIN_LEADING_CYCLES
MIN_LEADING_CYCLES = 3.0
RECEIVING_RADIUS = 0.6  # metres
HEAR_DELAY_CYCLES = 1.0  # the receiver hears the announcement one cycle after the kick


@compiled
def estimate_receiver_cycles(receiver: PlayerMotion, target: Vec) -> float:
    """Return the cycles from the kick until `receiver` is at `target`; 0 if it is there."""
    cycles = estimate_reach_cycles(receiver, target, RECEIVING_RADIUS)
    return cycles + HEAR_DELAY_CYCLES if cycles > 0.0 else 0.0


@compiled
def compute_pass_cycles(
    server: ServerParams,
    model: ReachModel,
    receiver: PlayerMotion,
    start: Vec,
    target: Vec,
    max_speed: float,
) -> int:
    """Return the minimum duration of a pass, kicked at up to `max_speed`, that is receivable."""
    distance, run_cycles = get_distance(start, target), estimate_receiver_cycles(receiver, target)
    end_speed = MAX_DIRECT_END_SPEED if run_cycles < MIN_LEADING_CYCLES else MAX_LEADING_END_SPEED
    # The ball loses `1 - ball_decay` of speed for each metre that it travels.
    speed = min(max_speed, end_speed + distance * (1.0 - server.ball_decay))
    return max(count_travel_cycles(model, distance, speed), math.ceil(run_cycles))


@compiled
def pass_ball(
    world: WorldModel,
    server: ServerParams,
    model: ReachModel,
    target: Vec,
    speed: float,
    command: Command,
) -> tuple[bool, Vec, Vec]:
    """Call `kick_to_point`, and return whether this is the final kick.

    If so, also return the ball's position and velocity in the next cycle, for `announce_pass`.
    """
    if not kick_to_point(world, server, model, target, speed, command):
        return False, 0j, 0j
    speed = min(speed, compute_one_kick_speed(world, server, target))
    vel = scale_to_length(target - world.ball.pos, speed)
    return True, world.ball.pos + vel, vel * server.ball_decay
