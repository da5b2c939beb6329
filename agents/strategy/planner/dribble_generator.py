"""Candidates that keep the ball: holding it, dribbling, and outplaying an opponent."""

from agents.game.advice import is_outplaying
from agents.game.geometry import Vec, from_polar, get_distance, get_length
from agents.game.pitch import is_in_pitch
from agents.skills.high.dribble import collides_with_self, compute_dribble_target
from agents.skills.high.shoot import sigmoid
from agents.skills.low.ball_commands import compute_max_kick_accel
from agents.strategy.action import ACTION_DTYPE, ActionType, set_action
from agents.strategy.models.field_evaluator import (
    compute_pressure_discount,
    evaluate_loss,
    evaluate_possession,
)
from agents.strategy.models.stamina import count_sprint_cycles
from agents.strategy.planner.candidate_set import add_candidate, is_contender
from agents.strategy.state import (
    DRIBBLE_SECTOR_COUNT,
    DRIBBLE_SLOTS,
    HOLD_SLOT,
    ROLL_SLOT,
    DecisionContext,
    PlannerState,
)
from agents.world.intercept_margin import BallTrajectory, compute_opponent_reach, find_min_margin
from agents.world.intercept_table import PlayerMotionList, predict_ball_pos
from agents.world.reach_model import compute_closest_approach
from learning.compiled import compiled
from learning.scratch import allocate_scratch

HOLD_CYCLES = 2
DIRECTION_COUNT = 18
DRIBBLE_CYCLES = (2, 3, 4, 6, 9, 13)  # until the next touch
MIN_ROLL_SPEED = 0.3  # metres a cycle, of a ball that the player may follow without a kick
MAX_ROLL_CYCLES = 5
ROLL_KICKABLE_MARGIN = 0.35  # metres inside the kickable area at which the player meets that ball
REACTION_CYCLES = 0.4  # a pressing opponent is already moving
MAX_PROBABILITY = 0.993
LINE_MARGIN, LINE_MARGIN_PER_CYCLE = 0.7, 0.1  # metres from the target to the edge of the pitch
MARGIN_ERROR, MARGIN_ERROR_PER_CYCLE = 0.3, 0.035  # of an intercept margin, in cycles


@compiled
def compute_stall_discount(context: DecisionContext, planner: PlannerState) -> float:
    """Return a factor from 0 to 1 that falls with each cycle since the last progress.

    The referee drops a ball that stays in one place.
    """
    stalled_cycles = context.world.cycle - planner.last_progress_cycle
    return max(0.0, 1.0 - context.tactics.impatience * stalled_cycles)


@compiled
def generate_hold(context: DecisionContext, planner: PlannerState) -> None:
    """Add the candidate that shields the ball where it is."""
    tactics, model, ball_pos = context.tactics, context.reach_model, context.world.ball.pos
    action = allocate_scratch(ACTION_DTYPE, 1)[0]
    set_action(action, ActionType.HOLD, ball_pos, 0.0)
    action.cycles, action.odds = HOLD_CYCLES, min(1.0 - planner.touch_risk, MAX_PROBABILITY)
    opponent_cycles = compute_opponent_reach(model, model.opponents, ball_pos) - 1.0
    weight = tactics.hold_worth * compute_stall_discount(context, planner)
    value = evaluate_possession(context.evaluator, ball_pos, HOLD_CYCLES)
    action.success_value = value * compute_pressure_discount(tactics, opponent_cycles) * weight
    action.failure_cost = evaluate_loss(context.evaluator, ball_pos, HOLD_CYCLES)
    add_candidate(planner.candidates, tactics, HOLD_SLOT, action)


@compiled
def generate_dribbles(context: DecisionContext, planner: PlannerState) -> None:
    """Add the best dribble of each sector, and the best run after the rolling ball."""
    world, server, model = context.world, context.server, context.reach_model
    ball, max_cycles = world.ball, count_sprint_cycles(server, world.me)
    max_accel = compute_max_kick_accel(world, server, ball.pos - world.me.pos)
    for index in range(DIRECTION_COUNT):
        direction = from_polar(1.0, 360.0 * (index - 1) / DIRECTION_COUNT)  # sector 0 centres on +x
        slot = DRIBBLE_SLOTS + index * DRIBBLE_SECTOR_COUNT // DIRECTION_COUNT
        for cycles in DRIBBLE_CYCLES:
            target = compute_dribble_target(world, server, direction, cycles)
            vel = (target - ball.pos) * (1.0 / model.travel_factors[cycles])
            is_feasible = cycles <= max_cycles and get_distance(vel, ball.vel) < max_accel
            if is_feasible and not collides_with_self(world, model, vel):
                _add_dribble(context, planner, target, vel, cycles, slot)
    if get_length(ball.vel) > MIN_ROLL_SPEED:
        radius = model.self_motion.radius - ROLL_KICKABLE_MARGIN
        for cycles in range(1, min(MAX_ROLL_CYCLES, max_cycles) + 1):
            target = predict_ball_pos(world, model, cycles)
            if compute_closest_approach(server, world.me, target, cycles) < radius:
                _add_dribble(context, planner, target, ball.vel, cycles, ROLL_SLOT)


@compiled
def _add_dribble(
    context: DecisionContext, planner: PlannerState, target: Vec, vel: Vec, cycles: int, slot: int
) -> None:
    tactics, model, start = context.tactics, context.reach_model, context.world.ball.pos
    value = evaluate_possession(context.evaluator, target, cycles) * tactics.dribble_worth
    value *= compute_stall_discount(context, planner)
    is_inside = is_in_pitch(target, LINE_MARGIN + LINE_MARGIN_PER_CYCLE * cycles)
    if not is_inside or not is_contender(planner.candidates, slot, value):
        return
    trajectory = BallTrajectory(start, vel, cycles, REACTION_CYCLES, tactics.lunge)
    margin = find_min_margin(model, model.opponents, trajectory).margin - tactics.dribble_caution
    opponent_cycles = compute_opponent_reach(model, model.opponents, target) - cycles + 1.0
    is_outplay = _outplays_opponent(model.opponents, start, target)
    action = allocate_scratch(ACTION_DTYPE, 1)[0]
    set_action(action, ActionType.OUTPLAY if is_outplay else ActionType.DRIBBLE, target, 1.0)
    action.vel, action.cycles = vel, cycles
    action.odds = MAX_PROBABILITY * sigmoid(margin, MARGIN_ERROR + MARGIN_ERROR_PER_CYCLE * cycles)
    action.success_value = value * compute_pressure_discount(tactics, opponent_cycles)
    action.failure_cost = evaluate_loss(context.evaluator, target, cycles)
    add_candidate(planner.candidates, tactics, slot, action)


@compiled
def _outplays_opponent(opponents: PlayerMotionList, start: Vec, target: Vec) -> bool:
    for opponent in opponents.motions[: opponents.count]:
        if is_outplaying(opponent.pos, start, target):
            return True
    return False
