"""The goalie's position, its movement, and the probability of a catch."""

import math

from agents.game import catch_area
from agents.game.command import Command
from agents.game.geometry import (
    Vec,
    clamp,
    dot,
    get_distance,
    get_length,
    rotate_vector,
    scale_to_length,
)
from agents.game.params import ServerParams
from agents.game.pitch import GOAL_HALF_WIDTH, HALF_LENGTH, OUR_GOAL, is_in_our_penalty_area
from agents.skills.intermediate.go_to_point import get_remaining_offset, go_to_point, step_by_offset
from agents.skills.low.movement import turn_body
from agents.world.intercept_table import HORIZON_CYCLES, ReachModel, predict_ball_pos
from agents.world.reach_model import PlayerMotion, get_body_angle
from agents.world.world_model import WorldModel
from learning.compiled import compiled

MIN_BALL_DISTANCE = 1.0  # metres that the position on the bisector stays behind the ball
MIN_BISECTOR_X = 0.8 - HALF_LENGTH  # keeps a caught ball in front of the goal line
MIN_REFINED_X = 0.5 - HALF_LENGTH
SEARCH_STEPS = (1.6, 0.8, 0.4)  # metres, of the pattern search
SEARCH_DIRECTIONS = (1 + 0j, 1j, -1 + 0j, -1j, 1 + 1j, 1 - 1j)
DEVIATION_COST = 0.12  # cycles for each metre from the default position, as it opens the far post

SHOT_SPEED = 2.8  # metres a cycle, of the assumed shot
MIN_SHOT_SPEED = 1.0  # bounds the linear model of its deceleration
SHOT_TARGET_Y = GOAL_HALF_WIDTH - 0.4  # just inside a post
CATCH_OFFSETS = (0.0, 1.0, 2.5)  # metres further along the shot: moving back gives more time
MIN_CATCH_DEPTH = 1.0  # metres before the shot's target
MAX_SAVE_MARGIN = 3.0  # cycles that suffice; reaction and a standing start take half

MAX_SIDE_STEP = 2.0  # metres that the goalie covers without turning
BALL_ANGLE = 80.0  # degrees between body and ball, which is then still within the catch angle
ANGLE_TOLERANCE = 15.0
POSITION_TOLERANCE = 0.25  # metres
TURN_FIRST_TOLERANCE = 3.0 * POSITION_TOLERANCE  # the same, while the angle is wrong

BALL_DISTANCE_ERROR = 0.05  # metres, for a ball near the edge of the catch area
PENALTY_AREA_MARGIN = 0.2  # metres; a catch outside the area is an offence
POST_MARGIN = 1.0  # metres outside a post that count as on target, against noise


@compiled
def compute_bisector_position(ball: Vec, depth: float) -> Vec:
    """Return the point `depth` along the bisector of the ball's angle to the posts, from goal."""
    top, bottom = OUR_GOAL - GOAL_HALF_WIDTH * 1j, OUR_GOAL + GOAL_HALF_WIDTH * 1j
    to_top, to_bottom = get_distance(ball, top), get_distance(ball, bottom)
    base = top + (bottom - top) * (to_top / (to_top + to_bottom))
    depth = min(depth, max(get_distance(ball, base) - MIN_BALL_DISTANCE, 0.0))
    pos = base + scale_to_length(ball - base, depth)
    return complex(max(pos.real, MIN_BISECTOR_X), pos.imag)


@compiled
def refine_goalie_position(
    server: ServerParams, goalie: PlayerMotion, ball: Vec, default: Vec
) -> Vec:
    """Return the point near `default` with the largest margin against the worst shot."""
    best, max_score = default, _compute_save_margin(server, goalie, ball, default)
    for step in SEARCH_STEPS:
        centre = best
        for direction in SEARCH_DIRECTIONS:
            pos = centre + direction * step
            score = _compute_save_margin(server, goalie, ball, pos)
            score -= DEVIATION_COST * get_distance(pos, default)
            if score > max_score and pos.real > MIN_REFINED_X:
                best, max_score = pos, score
    return best


@compiled
def _compute_save_margin(server: ServerParams, goalie: PlayerMotion, ball: Vec, pos: Vec) -> float:
    """Return the cycles by which a goalie at `pos` is earlier than a shot at the worse post."""
    min_margin = MAX_SAVE_MARGIN
    catch_radius = catch_area.compute_catch_radius(server, server.catchable_area_l)
    for y_sign in (-1.0, 1.0):
        target = OUR_GOAL + 1j * y_sign * SHOT_TARGET_Y
        direction, margin = scale_to_length(target - ball, 1.0), -math.inf
        projection = dot(pos - ball, direction)
        max_travel = get_distance(ball, target) - MIN_CATCH_DEPTH
        for catch_offset in CATCH_OFFSETS:
            travel = clamp(projection + catch_offset, 0.0, max_travel)
            mean_speed = max(SHOT_SPEED - 0.5 * travel * (1.0 - server.ball_decay), MIN_SHOT_SPEED)
            offset = ball + direction * travel - pos
            turn_cycles = 1.0 if dot(offset, goalie.facing) < 0.0 else 0.0
            reach_cycles = (get_length(offset) - catch_radius) / goalie.speed + turn_cycles
            margin = max(margin, travel / mean_speed - reach_cycles)
        min_margin = min(min_margin, margin)
    return min_margin


@compiled
def guard_position(
    world: WorldModel, server: ServerParams, pos: Vec, power: float, command: Command
) -> None:
    """Go to `pos` and stand sideways to the ball, since a sideways dash is the weakest."""
    player, offset = world.me, get_remaining_offset(world.me, pos)
    angle = get_body_angle(player, world.race.intercept_pos - player.pos)
    angle_error = angle - BALL_ANGLE if angle > 0.0 else angle + BALL_ANGLE
    tolerance = TURN_FIRST_TOLERANCE if abs(angle_error) > ANGLE_TOLERANCE else POSITION_TOLERANCE
    if get_length(offset) > MAX_SIDE_STEP:
        go_to_point(server, player, pos, power, command)
    elif get_length(offset) > tolerance:
        step_by_offset(server, player, offset, power, command)
    else:
        turn_body(server, player, angle_error, command)


@compiled
def estimate_catch_probability(world: WorldModel, server: ServerParams) -> float:
    """Return the catch probability, averaged over the ball's estimated and a greater distance."""
    player, player_type, to_ball = world.me, world.me.player_type, world.ball.pos - world.me.pos
    is_blocked = player.catch_ban_cycles > 0 or player.frozen_cycles > 0
    if is_blocked or not is_in_our_penalty_area(world.ball.pos, PENALTY_AREA_MARGIN):
        return 0.0
    angle = catch_area.compute_catch_direction(server, player_type, to_ball, player.body)
    offset = rotate_vector(to_ball, -player.body - angle)
    far_offset = scale_to_length(offset, get_length(offset) + BALL_DISTANCE_ERROR)
    near = catch_area.compute_catch_probability(server, player_type, offset)
    return 0.5 * (near + catch_area.compute_catch_probability(server, player_type, far_offset))


@compiled
def count_cycles_to_our_goal(world: WorldModel, model: ReachModel) -> int:
    """Return when the untouched ball crosses our goal line between or near the posts, or 0."""
    ball = world.ball
    if predict_ball_pos(world, model, HORIZON_CYCLES).real > -HALF_LENGTH or ball.vel.real >= 0.0:
        return 0
    y = ball.pos.imag + ball.vel.imag * (-HALF_LENGTH - ball.pos.real) / ball.vel.real
    if abs(y) > GOAL_HALF_WIDTH + POST_MARGIN:
        return 0
    cycle = 1
    while predict_ball_pos(world, model, cycle).real > -HALF_LENGTH:
        cycle += 1
    return cycle
