"""Candidate passes: direct, leading and through."""

from agents.game.geometry import Vec, from_polar, get_distance
from agents.game.modes import Mode
from agents.game.numbering import get_unum
from agents.game.pitch import is_in_our_penalty_area, is_in_pitch
from agents.skills.high.passing import compute_pass_cycles
from agents.skills.intermediate.kick_to_point import TWO_KICK_SPEED, compute_one_kick_speed
from agents.strategy.action import ACTION_DTYPE, ActionType, set_action
from agents.strategy.models.field_evaluator import (
    compute_pressure_discount,
    evaluate_loss,
    evaluate_possession,
)
from agents.strategy.models.pass_features import PassFeature
from agents.strategy.models.pass_model import predict_pass
from agents.strategy.models.situation import LINE_MARGIN, is_offside_waived
from agents.strategy.models.tactic_parameters import Tactics
from agents.strategy.planner.candidate_set import add_candidate, is_contender
from agents.strategy.state import (
    SHORT_PASS_SLOTS,
    THROUGH_PASS_SLOTS,
    DecisionContext,
    PlannerState,
)
from agents.world.intercept_margin import REACTION_CYCLES, BallTrajectory, count_travel_cycles
from agents.world.intercept_table import ReachModel
from agents.world.reach_model import PlayerMotion
from agents.world.world_model import WorldModel
from learning.compiled import compiled
from learning.records import Array
from learning.scratch import allocate_scratch

MIN_PASS_LENGTH, MAX_PASS_LENGTH = 3.0, 42.0  # metres
MAX_PASS_CYCLES = 30
MAX_RECEIVER_AGE = 12  # cycles
LEAD_DISTANCES = (1.5, 3.5)  # metres from the receiver
LEAD_DIRECTION_COUNT = 8
THROUGH_DISTANCES = (6.0, 9.0, 12.0, 16.0, 20.0, 25.0)  # metres from the receiver
THROUGH_DIRECTIONS = (-60.0, -40.0, -20.0, 0.0, 20.0, 40.0, 60.0)  # degrees
MAX_THROUGH_SETBACK = 12.0  # metres that the receiver of a through pass may be behind the ball
GOAL_KICK_MARGIN = 1.5  # metres by which a goal kick's target is outside the penalty area
TWO_KICK_REACTION_CYCLES = 0.4  # opponents keep moving during a preparing touch
ROUNDING_DISTANCE = 0.01  # metres, so that rounding adds no cycle to a pass


@compiled
def generate_passes(context: DecisionContext, planner: PlannerState) -> None:
    """Add the best short pass and the best through pass to each teammate."""
    teammates, ball_pos = context.reach_model.teammates, context.world.ball.pos
    for receiver in teammates.motions[: teammates.count]:
        if not can_receive(context.world, receiver, ball_pos):
            continue
        slot = SHORT_PASS_SLOTS + receiver.index
        generate_pass(context, planner, receiver, receiver.pos, slot)
        for distance in LEAD_DISTANCES:
            for index in range(LEAD_DIRECTION_COUNT):
                target = receiver.pos + from_polar(distance, 360.0 * index / LEAD_DIRECTION_COUNT)
                generate_pass(context, planner, receiver, target, slot)
        if receiver.pos.real > ball_pos.real - MAX_THROUGH_SETBACK:
            _generate_through_passes(context, planner, receiver)


@compiled
def _generate_through_passes(
    context: DecisionContext, planner: PlannerState, receiver: PlayerMotion
) -> None:
    for angle in THROUGH_DIRECTIONS:
        direction = from_polar(1.0, angle)
        for distance in THROUGH_DISTANCES:
            target = receiver.pos + direction * distance
            generate_pass(context, planner, receiver, target, THROUGH_PASS_SLOTS + receiver.index)


@compiled
def can_receive(world: WorldModel, receiver: PlayerMotion, ball_pos: Vec) -> bool:
    """Return whether `receiver` is a recently seen outfield player, onside for `ball_pos`."""
    is_onside = world.teammates[receiver.index].pos.real < max(world.offside_line, ball_pos.real)
    is_eligible = receiver.age <= MAX_RECEIVER_AGE and not receiver.goalie
    return is_eligible and (is_onside or is_offside_waived(world))


@compiled
def generate_pass(
    context: DecisionContext, planner: PlannerState, receiver: PlayerMotion, target: Vec, slot: int
) -> None:
    """Add to `slot` the pass to `target` with one kick and, if that is slower, with two."""
    world, server, model = context.world, context.server, context.reach_model
    start, mode = world.ball.pos, world.referee.mode
    if not is_valid_target(start, target, MAX_PASS_LENGTH):
        return
    if mode == Mode.GOAL_KICK and is_in_our_penalty_area(target, -GOAL_KICK_MARGIN):
        return
    speed = compute_one_kick_speed(world, server, target)
    cycles = compute_pass_cycles(server, model, receiver, start, target, speed)
    if cycles <= MAX_PASS_CYCLES:
        _add_pass(context, planner, receiver, target, cycles, False, slot)
    faster_cycles = compute_pass_cycles(server, model, receiver, start, target, TWO_KICK_SPEED)
    if faster_cycles < cycles and faster_cycles <= MAX_PASS_CYCLES and mode == Mode.PLAY_ON:
        _add_pass(context, planner, receiver, target, faster_cycles, True, slot)


@compiled
def is_valid_target(start: Vec, target: Vec, max_length: float) -> bool:
    """Return whether `target` is on the pitch and in passing range of `start`."""
    is_in_range = MIN_PASS_LENGTH < get_distance(start, target) < max_length
    return is_in_range and is_in_pitch(target, LINE_MARGIN)


@compiled
def _add_pass(
    context: DecisionContext,
    planner: PlannerState,
    receiver: PlayerMotion,
    target: Vec,
    cycles: int,
    needs_two_kicks: bool,
    slot: int,
) -> None:
    world, model, features = context.world, context.reach_model, planner.pass_features
    value = evaluate_possession(context.evaluator, target, cycles + needs_two_kicks)
    if not is_contender(planner.candidates, slot, value):
        return
    start = world.ball.pos
    vel = (target - start) * (1.0 / model.travel_factors[cycles])
    reaction_cycles = TWO_KICK_REACTION_CYCLES if needs_two_kicks else REACTION_CYCLES
    trajectory = BallTrajectory(start, vel, cycles, reaction_cycles, 0.0)
    rule, probability, diversion = predict_pass(
        context.pass_model, world, model, model.opponents, receiver, trajectory, features
    )
    reception_pos, reception_cycle = predict_reception(model, trajectory, features.row)
    if reception_cycle < cycles:
        value = evaluate_possession(
            context.evaluator, reception_pos, reception_cycle + needs_two_kicks
        )
    action = allocate_scratch(ACTION_DTYPE, 1)[0]
    set_action(action, ActionType.PASS, reception_pos, 1.0)
    action.receiver, action.overshoot = (
        get_unum(receiver.index),
        features.row[PassFeature.TOUCH_LEAD],
    )
    action.vel, action.cycles = vel, reception_cycle + needs_two_kicks
    action.rule, action.odds = rule, probability * (1.0 - needs_two_kicks * planner.touch_risk)
    action.diversion = diversion
    action.success_value = discount_pass_value(
        context.tactics, value, planner.present_value, diversion, features.row
    )
    loss_cycle = int(features.row[PassFeature.MARGIN_CYCLE])
    loss_pos = start + vel * model.travel_factors[loss_cycle]
    action.failure_cost = evaluate_loss(context.evaluator, loss_pos, loss_cycle)
    add_candidate(planner.candidates, context.tactics, slot, action)


@compiled
def predict_reception(
    model: ReachModel, trajectory: BallTrajectory, features: Array[float]
) -> tuple[Vec, int]:
    """Return where and in which cycle the receiver first touches a pass that has `features`."""
    distance = features[PassFeature.LENGTH] - features[PassFeature.TOUCH_LEAD]
    cycle = count_travel_cycles(model, distance - ROUNDING_DISTANCE, features[PassFeature.SPEED])
    return trajectory.start + trajectory.vel * model.travel_factors[cycle], cycle


@compiled
def discount_pass_value(
    tactics: Tactics, value: float, start_value: float, diversion: float, features: Array[float]
) -> float:
    """Return a reception's `value`, reduced by pressure. A diverted pass gains no ground."""
    discount = compute_pressure_discount(tactics, features[PassFeature.TOUCH_ROOM])
    return (value - diversion * max(value - start_value, 0.0)) * discount
