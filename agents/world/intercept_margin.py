"""The margin, in cycles, by which opponents miss a ball that is yet to be kicked."""

import math
from typing import NamedTuple

from agents.game.geometry import EPSILON, Vec, clamp, dot, get_distance
from agents.world.intercept_table import PlayerMotionList, ReachModel, get_control_radius
from agents.world.reach_model import PlayerMotion, estimate_reach_cycles
from learning.compiled import compiled

MAX_MARGIN = 6.0  # a larger margin changes no decision
REACTION_CYCLES = 1.0  # players see a kick in the next cycle
AGE_BONUS_RATE = 0.25  # cycles of running credited to an opponent for each cycle unseen
MAX_AGE_BONUS = 2.0
ACCELERATION_CYCLES = 2.0  # after which an opponent runs at about its maximum speed
MAX_REACH_CYCLES = 100.0  # if no opponent is known
PRUNING_MARGIN = 4.0  # metres, at about 1 m a cycle: the control radius and the age bonus


class BallTrajectory(NamedTuple):
    """A candidate kick."""

    start: Vec
    vel: Vec
    cycles: int  # until it reaches its target
    reaction_cycles: float  # after the kick, before opponents run for it
    tackle_reach: float  # metres added to their control radius


class InterceptMargin(NamedTuple):
    """The result for the opponent with the smallest margin."""

    margin: float
    cycle: int  # at which the margin is smallest
    age: int  # of the opponent's position


@compiled
def find_min_margin(
    model: ReachModel, opponents: PlayerMotionList, trajectory: BallTrajectory
) -> InterceptMargin:
    """Return the smallest `compute_intercept_margin` of `opponents`, at most MAX_MARGIN."""
    result = InterceptMargin(MAX_MARGIN, trajectory.cycles, 0)
    for opponent in opponents.motions[: opponents.count]:
        margin, cycle = compute_intercept_margin(model, opponent, trajectory, result.margin)
        if margin < result.margin:
            result = InterceptMargin(margin, cycle, opponent.age)
    return result


@compiled
def compute_intercept_margin(
    model: ReachModel, opponent: PlayerMotion, trajectory: BallTrajectory, max_margin: float
) -> tuple[float, int]:
    """Return the minimum of `opponent`'s arrival time minus the ball's, and the ball's cycle.

    Return `(max_margin, trajectory.cycles)` if no margin is below `max_margin`.
    """
    start, vel, cycles, reaction_cycles, tackle_reach = trajectory
    squared_speed = max(dot(vel, vel), EPSILON)
    nearest_factor = dot(opponent.pos - start, vel) / squared_speed
    nearest = start + vel * clamp(nearest_factor, 0.0, model.travel_factors[cycles])
    delay = reaction_cycles - _get_age_bonus(opponent)
    min_run_length = get_distance(nearest, opponent.pos) - model.catch_radius - tackle_reach
    if min_run_length >= (max_margin - delay + cycles) * opponent.speed:
        return max_margin, cycles

    cycle = 1
    while cycle < cycles and model.travel_factors[cycle + 1] < nearest_factor:
        cycle += 1  # the ball is still approaching the opponent
    min_margin, min_cycle, previous_margin = max_margin, cycles, math.inf
    while cycle <= cycles:
        ball = start + vel * model.travel_factors[cycle]
        radius = get_control_radius(model, opponent, ball) + tackle_reach
        reach_cycles = estimate_reach_cycles(opponent, ball, radius)
        margin = reach_cycles + min(delay, cycle) - cycle
        if margin < min_margin:
            min_margin, min_cycle = margin, cycle
        # Once either is clearly faster than the other, only the last cycle can have a lower margin.
        decay = model.travel_factors[cycle] - model.travel_factors[cycle - 1]
        is_ball_slower = squared_speed * decay * decay < opponent.speed**2
        skips = margin > previous_margin or (is_ball_slower and reach_cycles > ACCELERATION_CYCLES)
        cycle, previous_margin = max(cycle + 1, cycles if skips else 0), margin
    return min_margin, min_cycle


@compiled
def _get_age_bonus(opponent: PlayerMotion) -> float:
    """Return the cycles by which an unseen `opponent` may be earlier than estimated."""
    return min(AGE_BONUS_RATE * opponent.age, MAX_AGE_BONUS)


@compiled
def compute_opponent_reach(model: ReachModel, opponents: PlayerMotionList, point: Vec) -> float:
    """Return the cycles until the first of `opponents` controls `point`."""
    min_cycles = MAX_REACH_CYCLES
    for opponent in opponents.motions[: opponents.count]:
        offset, max_distance = point - opponent.pos, max(min_cycles + PRUNING_MARGIN, 0.0)
        if dot(offset, offset) < max_distance * max_distance:
            radius = get_control_radius(model, opponent, point)
            cycles = estimate_reach_cycles(opponent, point, radius)
            min_cycles = min(min_cycles, cycles - _get_age_bonus(opponent))
    return min_cycles


@compiled
def count_travel_cycles(model: ReachModel, distance: float, speed: float) -> int:
    """Return when a ball kicked at `speed` has travelled `distance`, at most HORIZON_CYCLES."""
    cycle = 1
    while cycle < len(model.travel_factors) - 1 and speed * model.travel_factors[cycle] < distance:
        cycle += 1
    return cycle
