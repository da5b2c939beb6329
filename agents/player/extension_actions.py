"""The policy that asks an extension for a `Move`, and completes it to an action."""

from enum import IntEnum, auto

import numpy as np

from agents.game.command import Command
from agents.game.geometry import get_distance, scale_to_length
from agents.game.modes import Mode, is_offence, is_restart
from agents.game.numbering import get_unum
from agents.game.params import Params
from agents.game.percept import Percept
from agents.game.pitch import OURS
from agents.player.memory import get_config, make_context, recall
from agents.skills.high.clear import find_best_clearance
from agents.skills.high.dribble import collides_with_self, compute_dribble_target
from agents.skills.high.passing import compute_pass_cycles
from agents.skills.intermediate.kick_to_point import TWO_KICK_SPEED
from agents.skills.low.ball_commands import compute_max_kick_accel
from agents.strategy.action import Action, ActionType, is_ball_action, set_action
from agents.strategy.models.situation import get_possession
from agents.strategy.positioning.intercept_tackle import choose_intercept
from agents.strategy.state import DecisionContext
from agents.world.intercept_table import HORIZON_CYCLES
from agents.world.world_model import WorldModel
from learning.callbacks import invoke_callback
from learning.compiled import compiled, first_class
from learning.records import Array

DRIBBLE_CYCLES = (4, 3, 5, 2)  # until the next touch, in order of preference


class DecisionType(IntEnum):
    """In lower case, the name of the extension's function that replaces it."""

    ON_BALL = 0
    CHALLENGE = auto()
    SUPPORT = auto()
    DEFEND = auto()
    KEEP_GOAL = auto()
    SET_PLAY = auto()


@first_class
def consult_extension(
    memory: Array[np.uint8],
    params: Array[Params],
    percepts: Array[Percept],
    commands: Array[Command],
) -> None:
    """Replace the built-in action if the extension returns a move."""
    agent, server = recall(memory), params[0].server
    config, request, action = get_config(agent), agent.request, agent.mind.decision.action
    world, context = agent.mind.world, make_context(agent, server)
    decision, request.is_set = _classify_decision(world, action.aim), False
    if _can_decide(world) and config.extension_mask >> decision & 1:
        address = agent.policies.ctypes.data  # type: ignore[attr-defined]
        invoke_callback(config.extension_callback, address, float(decision))
    if not request.is_set:
        return
    set_action(action, request.aim, request.target, request.urgency)
    action.vel = scale_to_length(request.target - world.ball.pos, TWO_KICK_SPEED)
    if action.aim == ActionType.INTERCEPT:
        choose_intercept(context, action)
    elif action.aim == ActionType.CLEAR:
        action.vel = find_best_clearance(world, server, context.reach_model)
    elif action.aim == ActionType.DRIBBLE:
        _complete_dribble(context, action)
    elif action.aim == ActionType.PASS:
        action.receiver = request.receiver
        _complete_pass(context, action)


@compiled
def _can_decide(world: WorldModel) -> bool:
    mode = world.referee.mode
    is_playable = mode == Mode.PLAY_ON or is_restart(mode) or is_offence(mode)
    return is_playable and world.me.frozen_cycles == 0 and not world.ball.is_lost


@compiled
def _classify_decision(world: WorldModel, aim: ActionType) -> int:
    if world.referee.mode != Mode.PLAY_ON:
        return DecisionType.SET_PLAY.value
    if world.me.goalie:
        return DecisionType.KEEP_GOAL.value
    if is_ball_action(aim):
        return DecisionType.ON_BALL.value
    if aim == ActionType.INTERCEPT or aim == ActionType.TACKLE:
        return DecisionType.CHALLENGE.value
    return (DecisionType.SUPPORT if get_possession(world) == OURS else DecisionType.DEFEND).value


@compiled
def _complete_dribble(context: DecisionContext, action: Action) -> None:
    world, server, model = context.world, context.server, context.reach_model
    ball, direction = world.ball, scale_to_length(action.target - world.me.pos, 1.0)
    max_accel = compute_max_kick_accel(world, server, ball.pos - world.me.pos)
    for cycles in DRIBBLE_CYCLES:
        target = compute_dribble_target(world, server, direction, cycles)
        vel = (target - ball.pos) * (1.0 / model.travel_factors[cycles])
        action.target, action.vel, action.cycles = target, vel, cycles
        if get_distance(vel, ball.vel) < max_accel and not collides_with_self(world, model, vel):
            return


@compiled
def _complete_pass(context: DecisionContext, action: Action) -> None:
    server, model = context.server, context.reach_model
    start, target = context.world.ball.pos, action.target
    for receiver in model.teammates.motions[: model.teammates.count]:
        if get_unum(receiver.index) == action.receiver:
            cycles = compute_pass_cycles(server, model, receiver, start, target, TWO_KICK_SPEED)
            action.cycles = min(cycles, HORIZON_CYCLES)
            speed = get_distance(start, target) / model.travel_factors[action.cycles]
            action.vel = scale_to_length(action.vel, min(speed, TWO_KICK_SPEED))
