"""Intercepting a moving ball."""

import math

from agents.game.command import Command
from agents.game.geometry import Vec, get_distance, get_length
from agents.game.params import ServerParams
from agents.game.pitch import is_in_pitch
from agents.skills.intermediate.go_to_point import arrive_at_point, face_point
from agents.world.intercept_table import HORIZON_CYCLES, ReachModel, predict_ball_pos
from agents.world.reach_model import compute_closest_approach, predict_drift
from agents.world.world_model import WorldModel
from learning.compiled import compiled

MAX_DELAY_CYCLES = 4  # that a more certain interception may cost
OPPONENT_MARGIN_CYCLES = 2  # a delayed one must be this much earlier than the first opponent
LINE_MARGIN = 0.5  # and this many metres inside the pitch
DELAY_COST = 0.12  # metres of margin that one cycle is worth
BALL_ERROR = 0.15  # metres, of the ball's predicted position
BALL_ERROR_RATE = 0.04  # added for each metre that it travels

TRAP_DISTANCE = 0.6  # metres; the best distance at which to receive the ball
# A fast ball that is more than FINAL_CYCLES away may deviate, so the agent stands on its path.
FAST_BALL_TRAP_DISTANCE = 0.2
FAST_BALL_SPEED = 1.0
FINAL_CYCLES = 2
ARRIVAL_TOLERANCE = 0.15  # metres that are not worth a dash


@compiled
def choose_intercept_cycle(world: WorldModel, server: ServerParams, model: ReachModel) -> int:
    """Return the earliest cycle to reach the ball, unless a later one is much more certain."""
    first = max(world.me.reach, 1)
    last = min(first + MAX_DELAY_CYCLES, world.race.opponent_cycles - OPPONENT_MARGIN_CYCLES)
    best_cycle, max_score = first, -math.inf
    for cycle in range(first, min(last, HORIZON_CYCLES) + 1):
        ball = predict_ball_pos(world, model, cycle)
        if cycle > first and not is_in_pitch(ball, LINE_MARGIN):
            break
        margin = model.self_motion.radius - compute_closest_approach(server, world.me, ball, cycle)
        error = BALL_ERROR + BALL_ERROR_RATE * get_distance(ball, world.ball.pos)
        score = min(margin - error, 0.0) - DELAY_COST * cycle
        if score > max_score:
            best_cycle, max_score = cycle, score
    return best_cycle


@compiled
def intercept_ball(
    world: WorldModel, server: ServerParams, point: Vec, cycles: int, face: Vec, command: Command
) -> None:
    """Reach the ball at `point` after `cycles`. Turn toward the point `face` if time remains."""
    may_deviate = cycles > FINAL_CYCLES and get_length(world.ball.vel) > FAST_BALL_SPEED
    radius = FAST_BALL_TRAP_DISTANCE if may_deviate else TRAP_DISTANCE
    if get_distance(point, predict_drift(world.me, cycles)) < radius + ARRIVAL_TOLERANCE:
        face_point(server, world.me, face, command)
    else:
        arrive_at_point(server, world.me, point, cycles, radius, command)
