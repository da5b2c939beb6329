"""The receiver and the target of a kick, inferred from the state and the ball's velocity alone.

Nothing here reads a later frame, so a pass that fails is described as one that arrives would be.
"""

import math
from typing import NamedTuple

from agents.game.geometry import Vec, get_distance
from agents.game.params import Params
from agents.game.pitch import is_in_pitch
from agents.skills.high.passing import compute_pass_cycles
from agents.skills.intermediate.kick_to_point import TWO_KICK_SPEED
from agents.strategy.models.pass_features import compute_pass_features
from agents.strategy.models.pass_model import update_view_features
from agents.strategy.planner.pass_generator import (
    MAX_PASS_CYCLES,
    MAX_PASS_LENGTH,
    MIN_PASS_LENGTH,
)
from agents.world.intercept_margin import REACTION_CYCLES, BallTrajectory, find_min_margin
from agents.world.intercept_table import NO_INDEX, ReachModel
from agents.world.reach_model import PlayerMotion, estimate_reach_cycles
from arena.pass_training.logged_state import KickerState
from learning.compiled import compiled
from learning.records import Array

KICK_CYCLES = 1.0  # in which the kicker cannot dash
BLOCKING_MARGIN = -1.0  # cycles; an opponent this early on the ball's path almost always has it


class InferredPass(NamedTuple):
    """The result of `infer_pass`. The other fields are valid only if `is_pass` is true."""

    is_pass: bool
    target: Vec
    is_blocked: bool  # by BLOCKING_MARGIN, before any teammate can reach the ball


@compiled
def infer_pass(states: Array[KickerState], vel: Vec) -> InferredPass:
    """Describe the kick that gives the ball `vel`. For a pass, fill `states[0].features.row`.

    The receiver is the first teammate that can reach the rolling ball, whatever the opponents do.
    If that is the kicker, the kick is a dribble; if there is none, it is a clearance.
    """
    world, model, features = states[0].world, states[0].reach_model, states[0].features
    start, opponents = world.ball.pos, model.opponents
    motion_index, first_cycle = _find_first_teammate(model, start, vel)
    if motion_index == NO_INDEX:
        return InferredPass(False, start, False)
    receiver = model.teammates.motions[motion_index]
    cycles = _find_target_cycle(model, receiver, start, vel, first_cycle)
    target = start + vel * model.travel_factors[cycles]
    trajectory = BallTrajectory(start, vel, cycles, REACTION_CYCLES, 0.0)
    compute_pass_features(world, model, opponents, receiver, trajectory, features.row)
    update_view_features(world, model, opponents, receiver.index, start, features)
    unreachable_part = BallTrajectory(start, vel, first_cycle - 1, REACTION_CYCLES, 0.0)
    is_blocked = find_min_margin(model, opponents, unreachable_part).margin <= BLOCKING_MARGIN
    is_in_range = MIN_PASS_LENGTH < get_distance(start, target) < MAX_PASS_LENGTH
    return InferredPass(is_in_range, target, is_blocked)


@compiled
def compute_pass_velocity(
    states: Array[KickerState], params: Array[Params], motion_index: int, offset: Vec
) -> Vec:
    """Return the planner's kick to `offset` metres from the teammate with `motion_index`."""
    model, start = states[0].reach_model, states[0].world.ball.pos
    receiver = model.teammates.motions[motion_index]
    target = receiver.pos + offset
    cycles = compute_pass_cycles(params[0].server, model, receiver, start, target, TWO_KICK_SPEED)
    return (target - start) * (1.0 / model.travel_factors[min(cycles, MAX_PASS_CYCLES)])


@compiled
def _find_first_teammate(model: ReachModel, start: Vec, vel: Vec) -> tuple[int, int]:
    """Return its index in `model.teammates.motions` or NO_INDEX, and when it reaches the ball."""
    for cycle in range(1, MAX_PASS_CYCLES + 1):
        ball = start + vel * model.travel_factors[cycle]
        is_dribble = _compute_slack(model.self_motion, ball, cycle) >= KICK_CYCLES
        if is_dribble or not is_in_pitch(ball, 0.0):
            return NO_INDEX, 0
        best_index, max_slack = NO_INDEX, 0.0
        for index in range(model.teammates.count):
            slack = _compute_slack(model.teammates.motions[index], ball, cycle)
            if slack >= max_slack:
                best_index, max_slack = index, slack
        if best_index != NO_INDEX:
            return best_index, cycle
    return NO_INDEX, 0


@compiled
def _find_target_cycle(
    model: ReachModel, receiver: PlayerMotion, start: Vec, vel: Vec, first_cycle: int
) -> int:
    """Return the cycle at which `receiver` can meet the ball with the shortest run."""
    best_cycle, min_distance = first_cycle, math.inf
    for cycle in range(first_cycle, MAX_PASS_CYCLES + 1):
        ball = start + vel * model.travel_factors[cycle]
        distance = get_distance(receiver.pos, ball)
        is_reachable = is_in_pitch(ball, 0.0) and _compute_slack(receiver, ball, cycle) >= 0.0
        if is_reachable and distance < min_distance:
            best_cycle, min_distance = cycle, distance
    return best_cycle


@compiled
def _compute_slack(player: PlayerMotion, ball: Vec, cycle: int) -> float:
    """Return the cycles by which `player` can be earlier than a ball that arrives at `cycle`."""
    return cycle - estimate_reach_cycles(player, ball, player.radius)
