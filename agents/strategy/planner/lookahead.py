"""The second ply: what the next holder could do with the ball after a candidate succeeds."""

import math

from agents.game.geometry import Vec, get_distance, scale_to_length
from agents.game.numbering import get_unum
from agents.skills.high.goalkeeping import compute_bisector_position
from agents.skills.high.passing import compute_pass_cycles
from agents.skills.high.shoot import estimate_best_shot
from agents.strategy.action import Action
from agents.strategy.models.field_evaluator import (
    evaluate_loss,
    evaluate_possession,
    get_attack_direction,
)
from agents.strategy.models.pass_model import PassFeatureBuffer, predict_pass
from agents.strategy.planner.pass_generator import (
    TWO_KICK_REACTION_CYCLES,
    can_receive,
    discount_pass_value,
    is_valid_target,
    predict_reception,
)
from agents.strategy.state import DecisionContext
from agents.world.intercept_margin import BallTrajectory, compute_opponent_reach
from agents.world.intercept_table import PlayerMotionList
from agents.world.reach_model import PlayerMotion
from learning.compiled import compiled
from learning.records import get_dtype
from learning.scratch import allocate_scratch

MOTION_LIST_DTYPE = get_dtype(PlayerMotionList)
KICK_SPEED = 2.4  # metres a cycle, of a kick whose preparation is not known yet
MAX_PASS_LENGTH = 26.0  # metres
LEAD_DISTANCES = (0.0, 4.0, 9.0)  # metres toward goal
THIRD_ACTION_WEIGHT = 0.7  # of a shot after the second pass
ANTICIPATION = 0.3  # the fraction of the first action's cycles that defenders use on the second
CONTROL_CYCLES = 2.0  # before a receiver can start a dribble
DRIBBLE_STEP_COUNT = 10
DRIBBLE_STEP_LENGTH, DRIBBLE_STEP_CYCLES = 2.5, 3.2  # metres, cycles
PRESSING_SPEED = 0.7  # metres a cycle, of the nearest opponent and the goalie
SHIFTING_SPEED = 0.2  # of the other opponents
PRESSING_DISTANCE = 1.5  # metres from the ball at which they stop
GOALIE_DEPTH = 3.0  # metres off the goal line


@compiled
def evaluate_next_action(
    context: DecisionContext, action: Action, features: PassFeatureBuffer
) -> float:
    """Return the value, in goals, of the best shot, dribble or pass from `action.target`."""
    teammates, opponents = context.reach_model.teammates, allocate_scratch(MOTION_LIST_DTYPE, 1)[0]
    _predict_opponents(context.reach_model.opponents, action.target, action.cycles, opponents)
    best_value = _evaluate_shot(context, opponents, action.target)
    best_value = max(best_value, _evaluate_dribble(context, opponents, action))
    for receiver in teammates.motions[: teammates.count]:
        is_holder = get_unum(receiver.index) == action.receiver
        if not is_holder and can_receive(context.world, receiver, action.target):
            for distance in LEAD_DISTANCES:
                target = receiver.pos + get_attack_direction(receiver.pos) * distance
                value = _evaluate_pass(
                    context, opponents, action, receiver, target, best_value, features
                )
                best_value = max(best_value, value)
    return best_value


@compiled
def _predict_opponents(
    present: PlayerMotionList, ball_pos: Vec, cycles: int, predicted: PlayerMotionList
) -> None:
    predicted.count, min_distance = present.count, math.inf
    for opponent in present.motions[: present.count]:
        if not opponent.goalie:
            min_distance = min(min_distance, get_distance(opponent.pos, ball_pos))
    for index in range(present.count):
        predicted.motions[index] = present.motions[index]
        opponent = predicted.motions[index]
        distance = get_distance(opponent.pos, ball_pos)
        speed = PRESSING_SPEED if distance <= min_distance or opponent.goalie else SHIFTING_SPEED
        offset = scale_to_length(opponent.pos - ball_pos, min(distance, PRESSING_DISTANCE))
        target = ball_pos + offset
        if opponent.goalie:
            target = -compute_bisector_position(-ball_pos, GOALIE_DEPTH)
        travel = min(get_distance(target, opponent.pos), speed * (cycles - 1))
        opponent.pos += scale_to_length(target - opponent.pos, travel)


@compiled
def _evaluate_shot(context: DecisionContext, opponents: PlayerMotionList, ball_pos: Vec) -> float:
    probability = estimate_best_shot(context.reach_model, opponents, ball_pos, KICK_SPEED)
    return context.tactics.shot_worth * probability


@compiled
def _evaluate_dribble(
    context: DecisionContext, opponents: PlayerMotionList, first: Action
) -> float:
    """Return the value of carrying the ball toward goal until an opponent can block it."""
    ball_pos, elapsed, best_value = first.target, CONTROL_CYCLES if first.receiver else 0.0, 0.0
    for _ in range(DRIBBLE_STEP_COUNT):
        ball_pos += get_attack_direction(ball_pos) * DRIBBLE_STEP_LENGTH
        elapsed += DRIBBLE_STEP_CYCLES
        if compute_opponent_reach(context.reach_model, opponents, ball_pos) < elapsed:
            break
        value = evaluate_possession(context.evaluator, ball_pos, first.cycles + elapsed)
        value = max(value, _evaluate_shot(context, opponents, ball_pos))
        best_value = max(best_value, value * (1.0 - context.tactics.haste * elapsed))
    return best_value


@compiled
def _evaluate_pass(
    context: DecisionContext,
    opponents: PlayerMotionList,
    first: Action,
    receiver: PlayerMotion,
    target: Vec,
    min_value: float,
    features: PassFeatureBuffer,
) -> float:
    """Return the expected value of a pass after `first`, or 0 if it cannot exceed `min_value`."""
    tactics, model, start = context.tactics, context.reach_model, first.target
    if not is_valid_target(start, target, MAX_PASS_LENGTH):
        return 0.0
    cycles = compute_pass_cycles(context.server, model, receiver, start, target, KICK_SPEED)
    delay = cycles + ANTICIPATION * first.cycles
    value = _evaluate_reception(context, opponents, target, delay)
    if value <= min_value:
        return 0.0
    vel = (target - start) * (1.0 / model.travel_factors[cycles])
    trajectory = BallTrajectory(start, vel, cycles, TWO_KICK_REACTION_CYCLES, 0.0)
    _, probability, diversion = predict_pass(
        context.pass_model, context.world, model, opponents, receiver, trajectory, features
    )
    target, reception_cycle = predict_reception(model, trajectory, features.row)
    if reception_cycle < cycles:
        value = _evaluate_reception(context, opponents, target, delay)
    value = discount_pass_value(tactics, value, first.success_value, diversion, features.row)
    value *= 1.0 - tactics.haste * cycles
    cost = evaluate_loss(context.evaluator, target, delay)
    return probability * value - (1.0 - probability) * cost


@compiled
def _evaluate_reception(
    context: DecisionContext, opponents: PlayerMotionList, ball_pos: Vec, cycles: float
) -> float:
    shot_value = THIRD_ACTION_WEIGHT * _evaluate_shot(context, opponents, ball_pos)
    return max(evaluate_possession(context.evaluator, ball_pos, cycles), shot_value)
