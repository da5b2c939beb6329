"""The goalie's decisions, apart from kicks, which the planner makes."""

import math

from agents.game.catch_area import compute_catch_radius
from agents.game.geometry import clamp, get_distance, get_heading, wrap_angle
from agents.game.modes import is_shootout
from agents.game.physics import get_min_catch_length
from agents.game.pitch import HALF_LENGTH, OUR_GOAL, OURS, is_in_our_penalty_area
from agents.skills.high.goalkeeping import (
    BALL_DISTANCE_ERROR,
    compute_bisector_position,
    count_cycles_to_our_goal,
    estimate_catch_probability,
    refine_goalie_position,
)
from agents.skills.high.shoot import SHOOTING_RANGE
from agents.strategy.action import Action, ActionType, set_action
from agents.strategy.positioning.intercept_tackle import choose_intercept, set_intercept, try_tackle
from agents.strategy.state import DecisionContext
from agents.world.intercept_table import ReachModel, can_kick, predict_ball_pos
from agents.world.reach_model import compute_closest_approach
from agents.world.world_model import WorldModel
from learning.compiled import compiled

SURE_CATCH_PROBABILITY = 0.95
UNPRESSED_CYCLES = 5  # with every opponent farther from the ball, the goalie kicks it
SURE_SAVE_DISTANCE = 0.4  # metres from the ball; a closer approach is no better

MAX_RUSH_CYCLES = 25
RUSH_AREA_MARGIN = 0.5  # metres inside the penalty area
SWEEPING_LEAD = 3  # cycles by which the goalie must be first, outside the penalty area
RUSH_LAG = 2  # it goes unless so many cycles behind a teammate or, once going, an opponent
SMOTHERING_RANGE = 3.5  # metres

MIN_CENTRALITY = 0.45  # the factor on tactics.goalie_depth for a ball near the goal line
ADVANCE_START, ADVANCE_RATE = 28.0, 0.25  # the ball's distance in metres; depth per further metre
MAX_ADVANCE = 10.0  # metres
SHOOTOUT_DISTANCE = 5.0  # metres kept from the ball
ALERT_RANGE, IDLE_URGENCY = 35.0, 0.3  # the ball's distance in metres; the urgency beyond it


@compiled
def try_catch(context: DecisionContext, action: Action) -> bool:
    """Set `action` to a catch and return True, if it is legal and is sure or the last chance."""
    world, server = context.world, context.server
    is_back_pass = server.back_passes and world.last_touch_side == OURS
    # A teammate's touch may have gone unseen, so with time to spare the goalie does not catch.
    is_unpressed = world.race.opponent_cycles > UNPRESSED_CYCLES
    has_time = is_unpressed and count_cycles_to_our_goal(world, context.reach_model) == 0
    if (is_back_pass or has_time) and not is_shootout(world.referee.mode):
        return False
    probability = estimate_catch_probability(world, server)
    is_forced = probability > 0.0 and not can_kick(world, server)
    if probability > SURE_CATCH_PROBABILITY or (is_forced and _is_last_chance(context)):
        set_action(action, ActionType.CATCH, world.ball.pos, 1.0)
        return True
    return False


@compiled
def defend_goal(context: DecisionContext, action: Action) -> None:
    """Set `action` to a tackle, a save, a rush for the ball, or else guarding the goal."""
    world, model = context.world, context.reach_model
    if try_tackle(context, action):
        return
    goal_cycles = count_cycles_to_our_goal(world, model)
    if goal_cycles > 0 and world.race.opponent_cycles > 0:
        set_intercept(world, model, _choose_save_cycle(context, goal_cycles), action)
    elif _should_rush(world, model, action.aim == ActionType.INTERCEPT):
        choose_intercept(context, action)
    else:
        choose_guard_position(context, action)


@compiled
def choose_guard_position(context: DecisionContext, action: Action) -> None:
    """Set `action` to standing between the ball and the goal."""
    ball_pos = context.world.race.intercept_pos
    distance = get_distance(ball_pos, OUR_GOAL)
    centrality = clamp((ball_pos.real + HALF_LENGTH) / max(distance, 1.0), MIN_CENTRALITY, 1.0)
    advance = clamp(ADVANCE_RATE * (distance - ADVANCE_START), 0.0, MAX_ADVANCE)
    depth = context.tactics.goalie_depth * centrality + advance
    if is_shootout(context.world.referee.mode):
        depth = clamp(distance - SHOOTOUT_DISTANCE, depth, MAX_ADVANCE)
    target = compute_bisector_position(ball_pos, depth)
    if distance < SHOOTING_RANGE:
        own_motion = context.reach_model.self_motion
        target = refine_goalie_position(context.server, own_motion, ball_pos, target)
    set_action(action, ActionType.GUARD, target, 1.0 if distance < ALERT_RANGE else IDLE_URGENCY)


@compiled
def _is_last_chance(context: DecisionContext) -> bool:
    """Return whether in the next cycle the ball is contested, out of reach or receding behind."""
    world, server, me = context.world, context.server, context.world.me
    next_pos = predict_ball_pos(world, context.reach_model, 1)
    is_behind = abs(wrap_angle(get_heading(next_pos - me.pos) - me.body)) > server.max_catch_angle
    is_receding = get_distance(next_pos, me.pos) > get_distance(world.ball.pos, me.pos)
    catch_radius = compute_catch_radius(server, get_min_catch_length(server, me.player_type))
    approach = compute_closest_approach(server, me, next_pos, 1)
    is_out_of_reach = approach > catch_radius - BALL_DISTANCE_ERROR
    return world.race.opponent_cycles <= 1 or is_out_of_reach or (is_behind and is_receding)


@compiled
def _choose_save_cycle(context: DecisionContext, goal_cycles: int) -> int:
    """Return the first cycle at which a shot is surely in reach, or else the nearest miss."""
    best_cycle, min_distance = 1, math.inf
    for cycle in range(1, max(goal_cycles, 2)):
        ball_pos = predict_ball_pos(context.world, context.reach_model, cycle)
        distance = compute_closest_approach(context.server, context.world.me, ball_pos, cycle)
        if distance <= SURE_SAVE_DISTANCE:
            return cycle
        if distance < min_distance:
            best_cycle, min_distance = cycle, distance
    return best_cycle


@compiled
def _should_rush(world: WorldModel, model: ReachModel, is_rushing: bool) -> bool:
    race, me = world.race, world.me
    if me.reach > MAX_RUSH_CYCLES or race.teammate_cycles == 0:
        return False
    if not is_in_our_penalty_area(predict_ball_pos(world, model, me.reach), RUSH_AREA_MARGIN):
        return me.reach + SWEEPING_LEAD <= min(race.opponent_cycles, race.teammate_cycles)
    opponent_cycles = race.opponent_cycles + RUSH_LAG * is_rushing  # turning back is worst of all
    is_first = me.reach < min(opponent_cycles, race.teammate_cycles + RUSH_LAG)
    is_alone = race.teammate_cycles > race.opponent_cycles + 1
    return is_first or (is_alone and get_distance(me.pos, race.intercept_pos) < SMOTHERING_RANGE)
