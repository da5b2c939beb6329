"""The planner: generate candidates, look one action ahead from the best, and choose one."""

from agents.game.geometry import get_distance
from agents.game.modes import Mode, is_shootout
from agents.game.pitch import THEIR_GOAL
from agents.skills.intermediate.hold_ball import estimate_loss_probability, find_hold_position
from agents.strategy.action import Action, ActionType, get_attacker_action, is_release
from agents.strategy.models.coach_advice import get_advice_bias
from agents.strategy.models.field_evaluator import evaluate_position, evaluate_possession
from agents.strategy.models.tactic_parameters import Tactics
from agents.strategy.planner.candidate_set import (
    CONTENDER_MARGIN,
    clear_candidates,
    update_expected_value,
)
from agents.strategy.planner.dribble_generator import (
    compute_stall_discount,
    generate_dribbles,
    generate_hold,
)
from agents.strategy.planner.lookahead import evaluate_next_action
from agents.strategy.planner.pass_generator import generate_passes
from agents.strategy.planner.shot_clear_generator import generate_clearance, generate_shots
from agents.strategy.state import DecisionContext, PlannerState
from agents.world.world_model import WorldModel
from learning.compiled import compiled

CONTESTED_DISTANCE = 1.0  # metres from the ball to an opponent that can kick it too
CONTESTED_TOUCH_RISK = 0.7  # the probability that a soft touch then loses the ball
MAX_TOUCH_INTERVAL = 16  # cycles between two touches of one dribble
MIN_PROGRESS = 0.003  # goals of position value
CLEARANCE_THRESHOLD = 0.04  # goals; a clearance is a candidate only if all others are below this
HOLD_FORESIGHT = 0.5  # the factor on tactics.foresight after a hold


@compiled
def plan_kick(context: DecisionContext, planner: PlannerState) -> Action:
    """Return the ball action with the highest expected value, one of `planner.candidates`."""
    candidates = planner.candidates
    is_continuing = planner.cycle == context.world.cycle - 1
    _update_progress(context.world, context.tactics, planner)
    _generate_candidates(context, planner)

    best_slot = 0
    for slot, candidate in enumerate(candidates.actions):
        if candidate.expected_value > candidates.best_value - CONTENDER_MARGIN:
            _refine_value(context, planner, candidate)
            if is_continuing and slot == planner.chosen_slot and is_release(candidate.aim):
                candidate.expected_value += context.tactics.resolve  # the last touch prepared it
        if candidate.expected_value > candidates.actions[best_slot].expected_value:
            best_slot = slot
    planner.chosen_slot = best_slot
    return candidates.actions[best_slot]


@compiled
def _update_progress(world: WorldModel, tactics: Tactics, planner: PlannerState) -> None:
    value, interval = evaluate_position(tactics, world.ball.pos), world.cycle - planner.cycle
    was_released = is_release(planner.candidates.actions[planner.chosen_slot].aim) and interval > 1
    is_new_possession = was_released or interval > MAX_TOUCH_INTERVAL
    if is_new_possession or value > planner.progress_value + MIN_PROGRESS:
        planner.progress_value, planner.last_progress_cycle = value, world.cycle
    planner.cycle = world.cycle


@compiled
def _generate_candidates(context: DecisionContext, planner: PlannerState) -> None:
    world, server, model = context.world, context.server, context.reach_model
    mode, is_contested = world.referee.mode, _is_contested(world)
    clear_candidates(planner.candidates)
    hold_pos = find_hold_position(world, server, model, THEIR_GOAL)
    risk = context.tactics.touch_caution * estimate_loss_probability(world, server, model, hold_pos)
    planner.touch_risk = CONTESTED_TOUCH_RISK if is_contested else min(risk, 1.0)

    if mode == Mode.PLAY_ON or mode == Mode.FREE_KICK or is_shootout(mode):
        generate_shots(context, planner)
    if is_shootout(mode) or (mode == Mode.PLAY_ON and not is_contested):
        generate_hold(context, planner)
        if not world.me.goalie or is_shootout(mode):
            generate_dribbles(context, planner)
    if not is_shootout(mode):
        planner.present_value = evaluate_possession(context.evaluator, world.ball.pos, 0.0)
        generate_passes(context, planner)
        if planner.candidates.best_value < CLEARANCE_THRESHOLD:
            generate_clearance(context, planner)


@compiled
def _is_contested(world: WorldModel) -> bool:
    opponent = world.opponents[world.race.opponent_index]
    is_near = get_distance(opponent.pos, world.ball.pos) < CONTESTED_DISTANCE
    return world.race.opponent_cycles == 0 and opponent.age <= 1 and is_near


@compiled
def _refine_value(context: DecisionContext, planner: PlannerState, action: Action) -> None:
    """Add the look-ahead and the coach's advice to the value of `action`."""
    tactics, aim = context.tactics, action.aim
    if aim != ActionType.SHOOT and aim != ActionType.CLEAR:
        next_value = evaluate_next_action(context, action, planner.pass_features)
        if aim != ActionType.PASS:
            next_value *= compute_stall_discount(context, planner)
        weight = tactics.foresight * (HOLD_FORESIGHT if aim == ActionType.HOLD else 1.0)
        weight *= 1.0 - action.diversion
        action.success_value += weight * max(next_value - action.success_value, 0.0)
    if aim != ActionType.HOLD:  # which finishes no round of a duel
        bias = get_advice_bias(context.coaching, get_attacker_action(aim))
        action.success_value += tactics.coach_weight * bias
    update_expected_value(tactics, action)
