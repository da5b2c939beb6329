"""The penalty shoot-out. The frame turns so that our taker attacks +x and our goalie guards -x."""

from agents.game.geometry import from_polar, get_distance
from agents.game.modes import Mode, is_penalty_result
from agents.game.numbering import get_unum_index
from agents.game.pitch import (
    HALF_LENGTH,
    OUR_GOAL,
    OURS,
    PENALTY_AREA_HALF_WIDTH,
    TEAM_SIZE,
    THEIR_GOAL,
)
from agents.strategy.action import ActionType, set_action
from agents.strategy.planner.search import plan_kick
from agents.strategy.positioning.goalie import defend_goal, try_catch
from agents.strategy.positioning.intercept_tackle import choose_intercept
from agents.strategy.state import DecisionContext, DecisionState
from agents.world.intercept_table import can_kick
from agents.world.world_model import WorldModel
from learning.compiled import compiled

# Idle players wait on a circle behind the centre spot: metres, metres, degrees for each unum.
CIRCLE_RADIUS, CIRCLE_SETBACK, CIRCLE_SPACING = 4.0, 3.0, 30.0
IDLE_GOALIE_POS = complex(HALF_LENGTH + 2.0, PENALTY_AREA_HALF_WIDTH + 4.0)  # as the rules require
IDLE_URGENCY, IDLE_GOALIE_URGENCY, SET_UP_URGENCY = 0.4, 0.6, 0.7
GOALIE_DEPTH_FRACTION = 0.7  # of pen_max_goalie_dist_x, before the kick
STANCE_DISTANCE, STANCE_TOLERANCE = 0.6, 0.3  # metres behind the ball
FIRST_TOUCH_VEL = 0.6 + 0j  # metres a cycle


@compiled
def choose_shootout_action(context: DecisionContext, state: DecisionState) -> None:
    """Set `state.action` in any mode of the shoot-out."""
    world, server, action = context.world, context.server, state.action
    referee, me = world.referee, world.me
    if is_penalty_result(referee.mode):
        set_action(action, ActionType.WAIT, world.ball.pos, 0.0)
    elif referee.side == OURS and me.number == _choose_taker(world):
        _take_penalty(context, state)
    elif not me.goalie:
        target = from_polar(CIRCLE_RADIUS, CIRCLE_SPACING * me.number)
        target -= CIRCLE_SETBACK * referee.side
        # The frame turns with every kick, and the mirror image is as good.
        target = target if get_distance(me.pos, target) < get_distance(me.pos, -target) else -target
        set_action(action, ActionType.POSITION, target, IDLE_URGENCY)
    elif referee.side == OURS:
        set_action(action, ActionType.POSITION, IDLE_GOALIE_POS, IDLE_GOALIE_URGENCY)
    elif referee.mode != Mode.PENALTY_TAKEN:
        target = OUR_GOAL + GOALIE_DEPTH_FRACTION * server.pen_max_goalie_dist_x
        set_action(action, ActionType.GUARD, target, SET_UP_URGENCY)
    elif not try_catch(context, action):
        defend_goal(context, action)


@compiled
def _choose_taker(world: WorldModel) -> int:
    """Return the taker's unum: in turn from 11 down, without the players that were sent off."""
    present_count = 0
    for teammate in world.teammates:
        present_count += teammate.is_known
    turn = world.referee.our_penalties % max(present_count, 1)
    for unum in range(TEAM_SIZE, 0, -1):
        if world.teammates[get_unum_index(unum)].is_known:
            if turn == 0:
                return unum
            turn -= 1
    return TEAM_SIZE


@compiled
def _take_penalty(context: DecisionContext, state: DecisionState) -> None:
    world, server, mode = context.world, context.server, context.world.referee.mode
    stance = THEIR_GOAL - server.pen_dist_x - STANCE_DISTANCE
    if mode == Mode.PENALTY_SETUP:
        if get_distance(world.me.pos, stance) < STANCE_TOLERANCE:
            set_action(state.action, ActionType.WAIT, THEIR_GOAL, SET_UP_URGENCY)
        else:
            set_action(state.action, ActionType.STEP_UP, stance, SET_UP_URGENCY)
    elif can_kick(world, server):
        state.action = plan_kick(context, state.planner)
        if mode == Mode.PENALTY_READY and state.action.aim == ActionType.HOLD:
            set_action(state.action, ActionType.CLEAR, THEIR_GOAL, 1.0)  # the kick has a deadline
            state.action.vel = FIRST_TOUCH_VEL
    else:
        choose_intercept(context, state.action)
