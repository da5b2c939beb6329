"""The top of the decision tree: from beliefs to one action."""

from agents.game.geometry import get_distance
from agents.game.modes import Mode, is_offence, is_restart, is_shootout
from agents.game.pitch import OURS
from agents.strategy.action import ActionType, set_action
from agents.strategy.models.situation import get_possession
from agents.strategy.planner.search import plan_kick
from agents.strategy.positioning.defensive_positioning import choose_defence
from agents.strategy.positioning.goalie import defend_goal, try_catch
from agents.strategy.positioning.intercept_tackle import (
    choose_intercept,
    should_intercept,
    try_tackle,
)
from agents.strategy.positioning.offensive_positioning import choose_support
from agents.strategy.set_plays.penalty_shootout import choose_shootout_action
from agents.strategy.set_plays.restarts import choose_line_up, choose_restart_action
from agents.strategy.state import DecisionContext, DecisionState
from agents.world.intercept_table import can_kick
from agents.world.world_model import WorldModel
from learning.compiled import compiled


@compiled
def choose_action(context: DecisionContext, state: DecisionState) -> None:
    """Set `state.action`."""
    world, mode, action = context.world, context.world.referee.mode, state.action
    if world.me.frozen_cycles > 0:
        set_action(action, ActionType.WAIT, world.ball.pos, 0.0)
    elif mode == Mode.BEFORE_KICK_OFF or mode == Mode.GOAL:
        choose_line_up(world, context.formation.own_home, action)
    elif is_shootout(mode):
        choose_shootout_action(context, state)
    elif not (mode == Mode.PLAY_ON or is_restart(mode) or is_offence(mode)):
        set_action(action, ActionType.WAIT, world.ball.pos, 0.0)
    elif world.ball.is_lost:
        set_action(action, ActionType.FIND_BALL, world.ball.pos, 0.0)
    elif mode != Mode.PLAY_ON:
        choose_restart_action(context, state)
    else:
        if _has_other_player_touched(world):
            state.positioning.next_touch_cycle = 0
        if world.me.goalie:
            _choose_goalie_action(context, state)
        else:
            _choose_outfield_action(context, state)


@compiled
def _choose_goalie_action(context: DecisionContext, state: DecisionState) -> None:
    if try_catch(context, state.action):
        return
    if can_kick(context.world, context.server):
        state.action = plan_kick(context, state.planner)
    else:
        defend_goal(context, state.action)


@compiled
def _choose_outfield_action(context: DecisionContext, state: DecisionState) -> None:
    world, action = context.world, state.action
    may_touch = world.cycle >= state.positioning.next_touch_cycle
    if can_kick(world, context.server) and may_touch and not _is_teammate_nearer(world):
        state.action = plan_kick(context, state.planner)
    elif try_tackle(context, action):
        return
    elif should_intercept(context, state):
        choose_intercept(context, action)
    elif get_possession(world) == OURS:
        choose_support(context, state.positioning, action)
    else:
        choose_defence(context, state.positioning, action)


@compiled
def _has_other_player_touched(world: WorldModel) -> bool:
    announced = world.announced_pass
    has_teammate_passed = announced.age <= 1 and announced.passer != world.me.number
    return has_teammate_passed or world.last_touch_side != OURS


@compiled
def _is_teammate_nearer(world: WorldModel) -> bool:
    """Return whether a nearer teammate can kick too. Two kicks in one cycle would add up."""
    teammate, ball_pos = world.teammates[world.race.teammate_index], world.ball.pos
    is_nearer = get_distance(teammate.pos, ball_pos) < get_distance(world.me.pos, ball_pos)
    return world.race.teammate_cycles == 0 and teammate.age == 0 and is_nearer
