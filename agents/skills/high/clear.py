"""The direction of a clearing kick or a tackle."""

import math
from typing import NamedTuple

from agents.game.geometry import Vec, clamp_length, from_polar, get_distance
from agents.game.params import ServerParams
from agents.game.physics import compute_tackle_accel
from agents.game.pitch import GOAL_HALF_WIDTH, HALF_LENGTH, OUR_GOAL, clamp_to_pitch, is_in_pitch
from agents.skills.low.ball_commands import compute_max_kick_accel, compute_max_kick_speed
from agents.world.intercept_table import PlayerMotionList, ReachModel
from agents.world.reach_model import estimate_reach_cycles
from agents.world.world_model import WorldModel
from learning.compiled import compiled

DIRECTION_COUNT = 24
MAX_TACKLE_ANGLE = 120.0  # a tackle at a larger angle is too weak
SIMULATED_CYCLES = 25
OWN_GOAL_MARGIN = 2.0  # metres outside our posts that count as a goal, against noise
GOAL_MARGIN = 0.7  # metres inside their posts that do not

# A score is in metres of distance from our goal.
POSSESSION_SCORE = 25.0
GOAL_SCORE = 200.0
MIN_RESTART_SCORE = 25.0  # a restart gives the team time to recover its formation
SAFE_DISTANCE = 70.0  # beyond which the score grows only by TIE_BREAK_RATE
TIE_BREAK_RATE = 0.1


class TacklePlan(NamedTuple):
    """The best direction for a tackle, and its outcome if the tackle succeeds."""

    direction: Vec
    scores_goal: bool
    wins_ball: bool  # a teammate is first to the ball


@compiled
def find_best_clearance(world: WorldModel, server: ServerParams, model: ReachModel) -> Vec:
    """Return the ball's velocity after the best kick at full power."""
    accel = compute_max_kick_accel(world, server, world.ball.pos - world.me.pos)
    best_vel, max_score = 0j, -math.inf
    for index in range(DIRECTION_COUNT):
        direction = from_polar(1.0, 360.0 * index / DIRECTION_COUNT)
        vel = direction * compute_max_kick_speed(server, world.ball.vel, accel, direction)
        score, _ = _score_free_ball(model, world.ball.pos, vel)
        if score > max_score:
            best_vel, max_score = vel, score
    return best_vel


@compiled
def find_best_tackle(world: WorldModel, server: ServerParams, model: ReachModel) -> TacklePlan:
    """Return the best of DIRECTION_COUNT tackles."""
    player, ball = world.me, world.ball
    best_angle, max_score, wins_ball = 0.0, -math.inf, False
    for index in range(DIRECTION_COUNT):
        angle = 2.0 * MAX_TACKLE_ANGLE * index / (DIRECTION_COUNT - 1) - MAX_TACKLE_ANGLE
        vel = ball.vel + compute_tackle_accel(server, ball.pos - player.pos, player.body, angle)
        score, is_ours = _score_free_ball(model, ball.pos, clamp_length(vel, server.ball_speed_max))
        if score > max_score:
            best_angle, max_score, wins_ball = angle, score, is_ours
    return TacklePlan(from_polar(1.0, player.body + best_angle), max_score >= GOAL_SCORE, wins_ball)


@compiled
def _score_free_ball(model: ReachModel, start: Vec, vel: Vec) -> tuple[float, bool]:
    """Simulate until a player has the ball or it is out. Also return whether a teammate has it."""
    ball, end = start, start + vel * model.travel_factors[SIMULATED_CYCLES]
    if end.real < -HALF_LENGTH and _score_ball_out(start, end) < 0.0:
        return -GOAL_SCORE, False  # even if a player could stop it
    for cycle in range(1, SIMULATED_CYCLES):
        previous, ball = ball, start + vel * model.travel_factors[cycle]
        if not is_in_pitch(ball, 0.0):
            return _score_ball_out(previous, ball), False
        if _can_team_reach(model.opponents, ball, cycle):
            break
        if _can_team_reach(model.teammates, ball, cycle):
            return _score_position(ball) + POSSESSION_SCORE, True
    return _score_position(ball), False


@compiled
def _score_ball_out(inside: Vec, outside: Vec) -> float:
    if abs(outside.real) > HALF_LENGTH:
        step = outside - inside
        fraction = (math.copysign(HALF_LENGTH, outside.real) - inside.real) / step.real
        abs_y = abs(inside.imag + fraction * step.imag)
        if outside.real < 0.0 and abs_y < GOAL_HALF_WIDTH + OWN_GOAL_MARGIN:
            return -GOAL_SCORE
        if outside.real > 0.0 and abs_y < GOAL_HALF_WIDTH - GOAL_MARGIN:
            return GOAL_SCORE + GOAL_HALF_WIDTH - abs_y
    return max(_score_position(clamp_to_pitch(outside, 0.0)), MIN_RESTART_SCORE)


@compiled
def _score_position(ball: Vec) -> float:
    distance = get_distance(ball, OUR_GOAL)
    return min(distance, SAFE_DISTANCE) + TIE_BREAK_RATE * distance


@compiled
def _can_team_reach(team: PlayerMotionList, ball: Vec, cycle: int) -> bool:
    for motion in team.motions[: team.count]:
        if estimate_reach_cycles(motion, ball, motion.radius) <= cycle - 1:  # 1 is for the reaction
            return True
    return False
