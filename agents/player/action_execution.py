"""From an action to a command, through the skills."""

from agents.game.command import BodyCommandType, Command
from agents.game.geometry import Vec, clamp, get_distance, get_length
from agents.game.params import Params
from agents.game.pitch import THEIR_GOAL
from agents.skills.high.dribble import dribble_ball
from agents.skills.high.goalkeeping import guard_position
from agents.skills.high.intercept import intercept_ball
from agents.skills.high.passing import pass_ball
from agents.skills.intermediate.go_to_point import (
    face_direction,
    face_point,
    get_remaining_offset,
    go_to_point,
)
from agents.skills.intermediate.hold_ball import hold_ball
from agents.skills.intermediate.kick_to_point import kick_to_point
from agents.skills.intermediate.view_control import control_view, search_ball
from agents.skills.low.ball_commands import catch_ball, kick_ball, tackle_ball
from agents.skills.low.movement import move_to
from agents.strategy.action import Action, ActionType, is_ball_action
from agents.strategy.models.field_evaluator import get_attack_direction
from agents.strategy.models.formation import Role, is_back
from agents.strategy.models.situation import is_risking_offside
from agents.strategy.models.stamina import choose_dash_power, get_power_limit
from agents.strategy.state import DecisionContext
from agents.world.say_policy import announce_pass, choose_say_message
from agents.world.world_model import WorldModel
from learning.compiled import compiled

TARGET_LOOK_URGENCY = 0.7  # of seeing the target of a pass or a shot
# Metres from its target at which a player stops. Precision costs stamina.
STEP_UP_TOLERANCE, BLOCK_TOLERANCE, OFFSIDE_TOLERANCE = 0.2, 0.4, 0.3
MIN_TOLERANCE, MAX_TOLERANCE = 0.6, 3.0
TOLERANCE_RATE, MARK_TOLERANCE_RATE = 0.07, 0.04  # for each metre from the ball


@compiled
def execute_action(
    context: DecisionContext, params: Params, action: Action, command: Command
) -> bool:
    """Fill the body, view and say parts of `command`. Return whether it plays a pass."""
    world, is_pass_played = context.world, False
    if action.aim == ActionType.FIND_BALL:
        search_ball(world, params, command)
        return False
    if is_ball_action(action.aim):
        is_pass_played = _play_ball(context, params, action, command)
    else:
        _play_without_ball(context, action, command)
    if command.action == BodyCommandType.DASH:
        power = min(command.left.power, get_power_limit(params.server, world.me))
        command.left.power = command.right.power = power
    is_aimed = action.aim == ActionType.PASS or action.aim == ActionType.SHOOT
    control_view(world, params, action.target, TARGET_LOOK_URGENCY if is_aimed else 0.0, command)
    choose_say_message(world, params, command)
    return is_pass_played


@compiled
def _play_ball(context: DecisionContext, params: Params, action: Action, command: Command) -> bool:
    world, server, model = context.world, context.server, context.reach_model
    aim, target, speed = action.aim, action.target, get_length(action.vel)
    if aim == ActionType.PASS:
        is_played, ball_pos, ball_vel = pass_ball(world, server, model, target, speed, command)
        if is_played:
            announce_pass(world, params, action.receiver, ball_pos, ball_vel, command)
        return is_played
    if aim == ActionType.HOLD:
        hold_ball(world, server, model, THEIR_GOAL, command)
    elif aim == ActionType.SHOOT:
        kick_to_point(world, server, model, target, speed, command)
    elif aim == ActionType.CLEAR:
        kick_ball(world, server, action.vel, command)
    else:  # DRIBBLE or OUTPLAY
        dribble_ball(world, server, target, action.vel, action.cycles, command)
    return False


@compiled
def _play_without_ball(context: DecisionContext, action: Action, command: Command) -> None:
    world, server, aim, target = context.world, context.server, action.aim, action.target
    power = choose_dash_power(world, server, context.tactics, action.urgency)
    if aim == ActionType.WAIT:
        face_point(server, world.me, target, command)
    elif aim == ActionType.LINE_UP:
        move_to(target, command)
    elif aim == ActionType.INTERCEPT:
        facing = world.ball.pos if world.me.goalie else THEIR_GOAL
        intercept_ball(world, server, target, action.cycles, facing, command)
    elif aim == ActionType.TACKLE:
        tackle_ball(world, target - world.ball.pos, command)
    elif aim == ActionType.CATCH:
        catch_ball(world, server, command)
    elif aim == ActionType.GUARD:
        guard_position(world, server, target, power, command)
    # The rest are runs to the target: POSITION, GET_FREE, MARK, BLOCK and STEP_UP.
    elif get_length(get_remaining_offset(world.me, target)) > _get_tolerance(world, aim):
        go_to_point(server, world.me, target, power, command)
    else:
        direction = _predict_next_run(world, aim, context.formation.own_role)
        face_direction(world, server, direction, command)


@compiled
def _predict_next_run(world: WorldModel, aim: ActionType, role: Role) -> Vec:
    """Return the direction in which the player will most probably run next."""
    if aim == ActionType.GET_FREE and not is_back(role):
        return get_attack_direction(world.me.pos)
    if aim == ActionType.MARK and is_back(role):
        return -1.0 + 0j
    return world.ball.pos - world.me.pos


@compiled
def _get_tolerance(world: WorldModel, aim: ActionType) -> float:
    if aim == ActionType.STEP_UP or aim == ActionType.BLOCK:
        return STEP_UP_TOLERANCE if aim == ActionType.STEP_UP else BLOCK_TOLERANCE
    if is_risking_offside(world):
        return OFFSIDE_TOLERANCE
    rate = MARK_TOLERANCE_RATE if aim == ActionType.MARK else TOLERANCE_RATE
    return clamp(rate * get_distance(world.me.pos, world.ball.pos), MIN_TOLERANCE, MAX_TOLERANCE)
