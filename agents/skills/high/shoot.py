"""The probability that a shot scores."""

import math

from agents.game.geometry import Vec, get_distance, scale_to_length
from agents.game.pitch import GOAL_HALF_WIDTH, HALF_LENGTH, THEIR_GOAL
from agents.world.intercept_margin import (
    BallTrajectory,
    compute_intercept_margin,
    count_travel_cycles,
)
from agents.world.intercept_table import PlayerMotionList, ReachModel
from learning.compiled import compiled

SHOOTING_RANGE = 24.0  # metres from the goal's centre
MAX_TARGET_Y = GOAL_HALF_WIDTH - 0.45  # just inside a post
MAX_SHOT_CYCLES = 16
GOAL_LINE_MARGIN = 0.25  # metres past the line: the whole ball, and the error of its position
MIN_COSINE = 0.01  # of the shot's angle to the x axis, as a divisor
POST_CLEARANCE = 0.15  # metres
# The logistic scale of the ball's lateral error, in metres: 0.6 times its standard deviation.
LATERAL_SCALE = 0.04
LATERAL_SCALE_RATE = 0.6 * 0.03  # added for each metre of the shot

TACKLE_REACH = 0.25  # metres that a tackle adds, weighted by its success probability
SAFE_MARGIN = 3.0  # cycles, from which an opponent is ignored
MARGIN_BIAS = 0.1  # cycles; an opponent that is just in time may still fail
# The logistic scale of an opponent's margin, in cycles.
MARGIN_SCALE = 0.16
MARGIN_SCALE_PER_CYCLE = 0.035
MARGIN_SCALE_PER_AGE = 0.06
MAX_SCALE_AGE = 6

# The cheaper estimate for a future position.
ESTIMATE_RANGE = SHOOTING_RANGE - 4.0
ESTIMATE_TARGET_YS = (-5.9, 0.0, 5.9)
ESTIMATE_REACTION_CYCLES = 0.5


@compiled
def sigmoid(margin: float, scale: float) -> float:
    """Return the probability that `margin` is positive, given a logistic error of `scale`."""
    return 1.0 / (1.0 + math.exp(-margin / scale))


@compiled
def get_shot_target(index: int, count: int) -> Vec:
    """Return one of `count` evenly spaced points on their goal line."""
    return complex(HALF_LENGTH, MAX_TARGET_Y * (2.0 * index / (count - 1) - 1.0))


@compiled
def estimate_shot_probability(
    model: ReachModel,
    opponents: PlayerMotionList,
    start: Vec,
    target: Vec,
    speed: float,
    reaction_cycles: float,
) -> float:
    """Return the probability that a shot is inside the posts and passes all `opponents`."""
    cosine = max(abs(target.real - start.real) / get_distance(start, target), MIN_COSINE)
    distance = get_distance(start, target) + GOAL_LINE_MARGIN / cosine
    cycles = count_travel_cycles(model, distance, speed)
    if cycles > MAX_SHOT_CYCLES:
        return 0.0
    post_margin = (GOAL_HALF_WIDTH - abs(target.imag)) * cosine - POST_CLEARANCE
    probability = sigmoid(post_margin, LATERAL_SCALE_RATE * distance + LATERAL_SCALE)
    if cycles == 1:
        return probability
    vel = scale_to_length(target - start, speed)
    # In the last cycle the ball is over the line.
    trajectory = BallTrajectory(start, vel, cycles - 1, reaction_cycles, TACKLE_REACH)
    for opponent in opponents.motions[: opponents.count]:
        margin, cycle = compute_intercept_margin(model, opponent, trajectory, SAFE_MARGIN)
        if margin < SAFE_MARGIN:
            scale = MARGIN_SCALE + MARGIN_SCALE_PER_CYCLE * cycle
            scale += MARGIN_SCALE_PER_AGE * min(opponent.age, MAX_SCALE_AGE)
            probability *= sigmoid(margin + MARGIN_BIAS, scale)
    return probability


@compiled
def estimate_best_shot(
    model: ReachModel, opponents: PlayerMotionList, start: Vec, speed: float
) -> float:
    """Return a fast estimate of the best shot's probability from a future position `start`."""
    best = 0.0
    if get_distance(start, THEIR_GOAL) < ESTIMATE_RANGE:
        for y in ESTIMATE_TARGET_YS:
            target, reaction = complex(HALF_LENGTH, y), ESTIMATE_REACTION_CYCLES
            result = estimate_shot_probability(model, opponents, start, target, speed, reaction)
            best = max(best, result)
    return best
