"""One cycle of one player. Every transport calls this step."""

import numpy as np

from agents.game.command import BodyCommandType, Command, clear_command
from agents.game.params import Params
from agents.game.percept import Percept
from agents.player.action_execution import execute_action
from agents.player.decision import choose_action
from agents.player.memory import (
    MAX_FORMATIONS,
    MAX_PREDICTIONS,
    AgentState,
    PolicyStage,
    TeamConfig,
    get_config,
    make_context,
    recall,
)
from agents.player.policy import run_policies
from agents.strategy.action import NO_RULE, get_attacker_action, is_ball_action
from agents.strategy.models.coach_advice import record_kick, update_advice
from agents.strategy.models.value_network import update_layouts
from agents.strategy.positioning.home_positions import update_formation
from agents.world.intercept_table import update_intercept_table
from agents.world.update import set_teammate_homes, update_world
from learning.compiled import compiled, first_class
from learning.records import Array

__all__ = ["recall", "step"]


@first_class
def step(
    memory: Array[np.uint8],
    params: Array[Params],
    percepts: Array[Percept],
    commands: Array[Command],
) -> None:
    """Fill `commands[0]` from `percepts[0]`, and update `memory`, from `Team.new_memory`.

    `memory` is plain bytes, so that an edit to strategy recompiles no transport.
    """
    agent, command = recall(memory), commands[0]
    mind, config, context = agent.mind, get_config(agent), make_context(agent, params[0].server)
    run_policies(PolicyStage.PERCEPT, memory, params, percepts, commands)
    _update_beliefs(mind, config, params[0], percepts[0])
    choose_action(context, mind.decision)
    run_policies(PolicyStage.ACTION, memory, params, percepts, commands)
    clear_command(command)
    is_pass_played = execute_action(context, params[0], mind.decision.action, command)
    run_policies(PolicyStage.COMMAND, memory, params, percepts, commands)
    _record_command(mind, config, command, is_pass_played)


@compiled
def _update_beliefs(mind: AgentState, config: TeamConfig, params: Params, percept: Percept) -> None:
    world, advice = mind.world, mind.coaching.advice
    update_world(world, params, percept, mind.last_command)
    update_intercept_table(world, params.server, mind.reach_model)
    update_layouts(mind.layouts, world)
    update_advice(mind.coaching, percept.advice, world)
    formation = config.formations[advice.formation % MAX_FORMATIONS]
    update_formation(mind.formation, formation, config.tactics, world, advice)
    set_teammate_homes(world, mind.formation.homes)


@compiled
def _record_command(
    mind: AgentState, config: TeamConfig, command: Command, is_pass_played: bool
) -> None:
    action, mind.last_command = mind.decision.action, command
    if is_ball_action(action.aim) and command.action == BodyCommandType.KICK:
        record_kick(mind.coaching, get_attacker_action(action.aim), mind.world.ball.pos)
    if is_pass_played and action.rule != NO_RULE and mind.prediction_count < MAX_PREDICTIONS:
        prediction = mind.predictions[mind.prediction_count]
        prediction.receiver, prediction.rule_index = action.receiver, action.rule
        prediction.time = mind.world.time
        prediction.probability = config.pass_model.arrival_probabilities[action.rule]
        mind.prediction_count += 1
