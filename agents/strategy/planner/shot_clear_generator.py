"""Candidate shots and clearances."""

from agents.game.geometry import get_distance, scale_to_length
from agents.game.modes import Mode
from agents.game.pitch import THEIR_GOAL, clamp_to_pitch
from agents.skills.high.clear import find_best_clearance
from agents.skills.high.shoot import SHOOTING_RANGE, estimate_shot_probability, get_shot_target
from agents.skills.intermediate.kick_to_point import TWO_KICK_SPEED, compute_one_kick_speed
from agents.strategy.action import ACTION_DTYPE, ActionType, set_action
from agents.strategy.models.field_evaluator import evaluate_loss, evaluate_possession
from agents.strategy.planner.candidate_set import add_candidate
from agents.strategy.planner.pass_generator import TWO_KICK_REACTION_CYCLES
from agents.strategy.state import CLEARANCE_SLOT, SHOT_SLOT, DecisionContext, PlannerState
from agents.world.intercept_margin import REACTION_CYCLES
from learning.compiled import compiled
from learning.scratch import allocate_scratch

SHOT_TARGET_COUNT = 21
MIN_SHOT_PROBABILITY = 0.04
PREPARATION_PROBABILITY = 0.95  # that an unopposed touch prepares a shot at TWO_KICK_SPEED
CLEARANCE_PROBABILITY = 0.3  # that a teammate gets the ball
CLEARANCE_CYCLES = 10


@compiled
def generate_shots(context: DecisionContext, planner: PlannerState) -> None:
    """Add the most probable shot, with one kick or two, if the goal is in range."""
    world, model, start = context.world, context.reach_model, context.world.ball.pos
    if get_distance(start, THEIR_GOAL) > SHOOTING_RANGE:
        return
    may_kick_twice = world.referee.mode == Mode.PLAY_ON or world.referee.mode == Mode.PENALTY_TAKEN
    action = allocate_scratch(ACTION_DTYPE, 1)[0]
    for index in range(SHOT_TARGET_COUNT):
        target = get_shot_target(index, SHOT_TARGET_COUNT)
        speed = compute_one_kick_speed(world, context.server, target)
        probability = estimate_shot_probability(
            model, model.opponents, start, target, speed, REACTION_CYCLES
        )
        if may_kick_twice and speed < TWO_KICK_SPEED:
            two_kick_probability = estimate_shot_probability(
                model, model.opponents, start, target, TWO_KICK_SPEED, TWO_KICK_REACTION_CYCLES
            )
            two_kick_probability *= PREPARATION_PROBABILITY - planner.touch_risk
            if two_kick_probability > probability:
                probability, speed = two_kick_probability, TWO_KICK_SPEED
        if probability > MIN_SHOT_PROBABILITY:
            set_action(action, ActionType.SHOOT, target, 1.0)
            action.vel, action.odds = scale_to_length(target - start, speed), probability
            action.success_value, action.failure_cost = context.tactics.shot_worth, 0.0
            add_candidate(planner.candidates, context.tactics, SHOT_SLOT, action)


@compiled
def generate_clearance(context: DecisionContext, planner: PlannerState) -> None:
    """Add the best kick at full power."""
    world, model = context.world, context.reach_model
    vel = find_best_clearance(world, context.server, model)
    target = clamp_to_pitch(world.ball.pos + vel * model.travel_factors[CLEARANCE_CYCLES], 0.0)
    action = allocate_scratch(ACTION_DTYPE, 1)[0]
    set_action(action, ActionType.CLEAR, target, 1.0)
    action.vel, action.cycles, action.odds = vel, CLEARANCE_CYCLES, CLEARANCE_PROBABILITY
    action.success_value = evaluate_possession(context.evaluator, target, CLEARANCE_CYCLES)
    action.failure_cost = evaluate_loss(context.evaluator, target, CLEARANCE_CYCLES)
    add_candidate(planner.candidates, context.tactics, CLEARANCE_SLOT, action)
