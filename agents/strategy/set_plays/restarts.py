"""Kick-offs and restarts, ours and theirs."""

import math

from agents.game.geometry import Vec, get_distance, get_length, scale_to_length
from agents.game.modes import Mode, is_restart
from agents.game.numbering import get_unum
from agents.game.pitch import (
    OURS,
    PENALTY_AREA_X,
    RESTART_CLEARANCE,
    TEAM_SIZE,
    is_in_our_penalty_area,
    is_in_their_penalty_area,
)
from agents.strategy.action import Action, ActionType, set_action
from agents.strategy.models.formation import GOALIE_SLOT, FormationState
from agents.strategy.models.situation import clamp_onside, get_possession
from agents.strategy.planner.search import plan_kick
from agents.strategy.positioning.defensive_positioning import choose_defence
from agents.strategy.positioning.goalie import choose_guard_position
from agents.strategy.positioning.home_positions import find_slot_holder
from agents.strategy.positioning.intercept_tackle import choose_intercept, should_intercept
from agents.strategy.positioning.offensive_positioning import choose_support
from agents.strategy.state import DecisionContext, DecisionState
from agents.world.intercept_table import can_kick
from agents.world.world_model import WorldModel
from learning.compiled import compiled

GOALIE_UNUM = 1
LINE_UP_TOLERANCE = 1.0  # metres
KICK_OFF_URGENCY, APPROACH_URGENCY, BREAK_URGENCY = 0.3, 0.7, 0.8
PREPARATION_CYCLES = 20  # for receivers to get free, and for the taker to see them
DECOY_RANGE = 26.0  # metres from the ball
CLEARANCE_MARGIN, AREA_MARGIN = 0.6, 1.0  # metres beyond the legal limits, at their restart
MAX_GOAL_KICK_AGE = 30  # cycles for which an announced goal kick counts as under way
GOAL_KICK_MARGIN = 0.5  # metres outside the penalty area from which a receiver may meet the ball

# The cost of a taker is in metres.
HOME_WEIGHT = 2.0  # of the distance from its home to the ball
TIE_BREAK = 0.01  # for each index
OVERDUE_CYCLES = 40  # after which homes do not count, and each player favours itself by:
OVERDUE_BIAS = 0.15  # metres for each further cycle

# The taker faces a point so many metres upfield, up to this x, at this fraction of the ball's y.
FACING_ADVANCE, MAX_FACING_X, FACING_WIDTH = 10.0, PENALTY_AREA_X + 6.0, 0.5
KICK_OFF_FACING = 7 - 10j  # the taker must stay in our half, so it stands beside the ball
STANCE_DISTANCE, STANCE_TOLERANCE = 0.5, 0.3  # metres behind the ball, for the strongest kick
GOALIE_MOVE_POS, GOALIE_MOVE_CYCLE = complex(-PENALTY_AREA_X - 2.0, 0.0), 8  # after a catch
MIN_WAIT_CYCLES = 6
GOOD_PROBABILITY, PROBABILITY_DECAY = 0.9, 0.005  # required of the kick; less for each cycle
DEADLINE_MARGIN = 25  # cycles before the referee would drop the ball
NO_TOUCH_CYCLES = 8  # after the ball is due at its target; a second touch is a fault


@compiled
def choose_line_up(world: WorldModel, home: Vec, action: Action) -> None:
    """Set `action` to moving to `home` before a kick-off, or to facing the centre once there."""
    if get_distance(world.me.pos, home) < LINE_UP_TOLERANCE:
        set_action(action, ActionType.WAIT, 0j, 0.0)
    else:
        set_action(action, ActionType.LINE_UP, home, 0.0)


@compiled
def choose_restart_action(context: DecisionContext, state: DecisionState) -> None:
    """Set `state.action` at a restart, or in the pause after an offence that leads to one."""
    world, action = context.world, state.action
    is_ours = get_possession(world) == OURS
    is_under_way = is_ours and _is_goal_kick_under_way(world, state.positioning.next_touch_cycle)
    is_taker = is_ours and _choose_taker(world, context.formation) == world.me.number
    if is_taker and not is_under_way:
        _take_restart(context, state)
    elif world.me.goalie:
        choose_guard_position(context, action)
    elif is_under_way:
        _receive_goal_kick(context, state)
    elif world.referee.mode == Mode.KICK_OFF:
        set_action(action, ActionType.POSITION, context.formation.own_home, KICK_OFF_URGENCY)
    elif is_ours:
        _run_decoy_routine(context, state)
    else:
        choose_defence(context, state.positioning, action)
        action.target = _clamp_to_legal_position(world, action.target)


@compiled
def _run_decoy_routine(context: DecisionContext, state: DecisionState) -> None:
    """Draw a marker away from the ball, and break back when the taker is ready."""
    world, tactics, action = context.world, context.tactics, state.action
    choose_support(context, state.positioning, action)
    offset = action.target - world.ball.pos
    if action.aim != ActionType.GET_FREE or get_length(offset) > DECOY_RANGE:
        return
    if world.referee.mode_cycles < PREPARATION_CYCLES or not is_restart(world.referee.mode):
        decoy_pos = action.target + scale_to_length(offset, tactics.decoy)
        action.target = clamp_onside(world, tactics, decoy_pos)
    else:
        action.urgency = max(action.urgency, BREAK_URGENCY)


@compiled
def _choose_taker(world: WorldModel, formation: FormationState) -> int:
    """Return the taker's unum: mostly by homes, on which all agree, and by position if overdue.

    Beliefs about positions differ, so each player then favours itself: two takers beat none.
    """
    referee, ball_pos = world.referee, world.ball.pos
    if referee.goalie_holds:
        return GOALIE_UNUM
    if referee.mode == Mode.GOAL_KICK:
        return get_unum(find_slot_holder(formation, GOALIE_SLOT))
    overdue_cycles = max(referee.mode_cycles - OVERDUE_CYCLES, 0)
    home_weight = 0.0 if overdue_cycles > 0 and is_restart(referee.mode) else HOME_WEIGHT
    taker, min_cost = GOALIE_UNUM, math.inf
    for index in range(1, TEAM_SIZE):
        teammate = world.teammates[index]
        cost = get_distance(teammate.pos, ball_pos) - TIE_BREAK * index
        cost += home_weight * get_distance(formation.homes[index], ball_pos)
        cost -= OVERDUE_BIAS * overdue_cycles if teammate.number == world.me.number else 0.0
        if teammate.is_known and cost < min_cost:
            taker, min_cost = teammate.number, cost
    return taker


@compiled
def _take_restart(context: DecisionContext, state: DecisionState) -> None:
    world, referee, ball_pos = context.world, context.world.referee, context.world.ball.pos
    facing_x = min(ball_pos.real + FACING_ADVANCE, MAX_FACING_X)
    facing = complex(facing_x, FACING_WIDTH * ball_pos.imag)
    if referee.mode == Mode.KICK_OFF:
        facing = KICK_OFF_FACING
    stance = ball_pos - scale_to_length(facing - ball_pos, STANCE_DISTANCE)
    is_late = referee.mode_cycles > context.server.drop_ball_time - DEADLINE_MARGIN
    is_in_stance = referee.goalie_holds or get_distance(world.me.pos, stance) < STANCE_TOLERANCE
    if referee.goalie_holds and referee.mode_cycles == GOALIE_MOVE_CYCLE:
        set_action(state.action, ActionType.LINE_UP, GOALIE_MOVE_POS, 0.0)
    elif not can_kick(world, context.server) or not (is_in_stance or is_late):
        urgency = 1.0 if referee.mode_cycles > PREPARATION_CYCLES else APPROACH_URGENCY
        set_action(state.action, ActionType.STEP_UP, stance, urgency)
        state.positioning.restart_wait_cycles = 0
    else:
        is_due = is_restart(referee.mode) and (referee.mode_cycles >= PREPARATION_CYCLES or is_late)
        if not (is_due and _try_kick(context, state, is_late)):
            set_action(state.action, ActionType.WAIT, facing, 0.0)


@compiled
def _try_kick(context: DecisionContext, state: DecisionState, is_late: bool) -> bool:
    """Set `state.action` to the planner's choice, and return whether to play it now."""
    state.action = plan_kick(context, state.planner)
    action, positioning = state.action, state.positioning
    positioning.restart_wait_cycles += 1
    min_probability = GOOD_PROBABILITY - PROBABILITY_DECAY * positioning.restart_wait_cycles
    is_good = action.odds > min_probability or action.aim == ActionType.SHOOT
    if not (is_late or (is_good and positioning.restart_wait_cycles >= MIN_WAIT_CYCLES)):
        return False
    positioning.next_touch_cycle = context.world.cycle + action.cycles + NO_TOUCH_CYCLES
    positioning.restart_wait_cycles = 0
    return True


@compiled
def _is_goal_kick_under_way(world: WorldModel, next_touch_cycle: int) -> bool:
    """Return whether it is kicked: the mode lasts until the ball leaves the penalty area."""
    is_announced = world.announced_pass.age < min(world.referee.mode_cycles, MAX_GOAL_KICK_AGE)
    return world.referee.mode == Mode.GOAL_KICK and (is_announced or world.cycle < next_touch_cycle)


@compiled
def _receive_goal_kick(context: DecisionContext, state: DecisionState) -> None:
    if should_intercept(context, state):
        choose_intercept(context, state.action)
        if is_in_our_penalty_area(state.action.target, -GOAL_KICK_MARGIN):
            set_action(state.action, ActionType.WAIT, context.world.ball.pos, 0.0)
    else:
        choose_support(context, state.positioning, state.action)


@compiled
def _clamp_to_legal_position(world: WorldModel, position: Vec) -> Vec:
    is_area_closed = world.referee.mode == Mode.GOAL_KICK or world.referee.goalie_holds
    if is_area_closed and is_in_their_penalty_area(position, -AREA_MARGIN):
        return complex(PENALTY_AREA_X - AREA_MARGIN, position.imag)
    offset, clearance = position - world.ball.pos, RESTART_CLEARANCE + CLEARANCE_MARGIN
    if get_length(offset) < clearance:
        return world.ball.pos + scale_to_length(offset, clearance)
    return position
