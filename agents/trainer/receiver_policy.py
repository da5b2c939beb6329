"""A policy for the paper's Table 2: in a match, a rule list alone chooses the receiver.

When the planner would pass, the ball goes with one kick to the feet of the teammate that the
policy's rules rate highest, or the player does not pass. The planner's own rules rate no receiver.
"""

import math
import random

import numpy as np

from agents.game.command import Command
from agents.game.geometry import get_distance, get_length
from agents.game.modes import Mode
from agents.game.numbering import get_player_index, get_unum
from agents.game.params import Params, ServerParams
from agents.game.percept import Percept
from agents.player.memory import MEMORY_DTYPE, AgentMemory, AgentState, PolicyStage
from agents.player.policy import add_policy
from agents.player.team import Team
from agents.skills.high.passing import compute_pass_cycles
from agents.skills.intermediate.kick_to_point import compute_one_kick_speed
from agents.strategy.action import ActionType, set_action
from agents.strategy.models.pass_features import FEATURE_NAMES, compute_pass_features
from agents.strategy.models.pass_model import PassFeatureBuffer, update_view_features
from agents.strategy.planner.pass_generator import (
    MAX_PASS_LENGTH,
    can_receive,
    is_valid_target,
)
from agents.trainer.pass_samples import SampleBuffer, record_pass_sample
from agents.trainer.scenario_player import TIE_BREAK_NOISE
from agents.world.intercept_margin import REACTION_CYCLES, BallTrajectory
from agents.world.intercept_table import NO_INDEX
from agents.world.reach_model import PlayerMotion
from learning.compiled import compiled, first_class
from learning.records import Array, Record, allocate_records, get_dtype
from learning.rules.rulelist import RuleList
from learning.rules.table import RuleTable, fill_table, first_match

MIN_END_SPEED = 1.05  # metres a cycle, a player's maximum: no opponent can overtake the ball


class ReceiverChooser(Record):
    """The memory of a player with this policy."""

    sample_buffer: SampleBuffer
    seed: int
    uses_rules: bool  # otherwise the receiver is random
    is_forced: bool  # it passes even if the rules give every receiver a probability of 0
    rules: RuleTable
    features: PassFeatureBuffer  # scratch
    player: AgentMemory


RECEIVER_CHOOSER_DTYPE = get_dtype(ReceiverChooser)


def create_memory(
    team: Team, rules: RuleList | None, is_forced: bool, seed: int
) -> Array[np.uint8]:
    """Return a memory for `agents.player.cycle.step`. Without `rules` the receiver is random."""
    choosers = allocate_records(ReceiverChooser)
    chooser, memory = choosers[0], choosers.view(np.uint8)
    chooser.player = team.new_memory().view(MEMORY_DTYPE)[0]
    chooser.uses_rules, chooser.seed = rules is not None, seed
    chooser.is_forced = is_forced or rules is None
    if rules:
        fill_table(chooser.rules, rules, FEATURE_NAMES)
    add_policy(memory, _redirect_pass, PolicyStage.ACTION)
    return memory


@first_class
def _redirect_pass(
    memory: Array[np.uint8], params: Array[Params], percepts: Array[Percept], _: Array[Command]
) -> None:
    """Replace the planner's pass by one that is recorded, or else by another action."""
    chooser: ReceiverChooser = memory.view(RECEIVER_CHOOSER_DTYPE)[0]
    mind, server = chooser.player.mind, params[0].server
    world, action = mind.world, mind.decision.action
    if world.cycle == 1:
        random.seed(chooser.seed)
    if action.aim != ActionType.PASS or world.referee.mode != Mode.PLAY_ON:
        return
    motion_index = _choose_receiver(chooser, server)
    if motion_index == NO_INDEX or world.race.opponent_cycles == 0:  # or the ball is contested
        _choose_other_action(mind)
        return
    receiver = mind.reach_model.teammates.motions[motion_index]
    trajectory = _plan_direct_pass(mind, server, receiver)
    _compute_features(mind, receiver, trajectory, chooser.features)
    set_action(action, ActionType.PASS, receiver.pos, 1.0)
    action.receiver = get_unum(receiver.index)
    action.vel, action.cycles = trajectory.vel, trajectory.cycles
    row, is_random = chooser.features.row, not chooser.uses_rules
    sample = record_pass_sample(chooser.sample_buffer, world.time, chooser.rules, row, is_random)
    sample.receiver_mask = 1 << get_player_index(percepts[0].side, action.receiver)


@compiled
def _choose_other_action(mind: AgentState) -> None:
    """Take the planner's best candidate that is not a pass, or else hold the ball."""
    decision, best_value = mind.decision, -math.inf
    set_action(decision.action, ActionType.HOLD, mind.world.ball.pos, 1.0)
    for candidate in decision.planner.candidates.actions:
        if candidate.aim != ActionType.PASS and candidate.expected_value > best_value:
            decision.action, best_value = candidate, candidate.expected_value


@compiled
def _choose_receiver(chooser: ReceiverChooser, server: ServerParams) -> int:
    """Return an index in `teammates.motions`, or NO_INDEX. Ties are broken at random."""
    mind, rules = chooser.player.mind, chooser.rules
    teammates, best_index, best_score = mind.reach_model.teammates, NO_INDEX, -math.inf
    for index, teammate in enumerate(teammates.motions[: teammates.count]):
        trajectory = _plan_direct_pass(mind, server, teammate)
        if not _is_candidate(mind, server, teammate, trajectory):
            continue
        score = TIE_BREAK_NOISE * random.random()
        if chooser.uses_rules:
            _compute_features(mind, teammate, trajectory, chooser.features)
            score += rules.odds[first_match(rules, chooser.features.row)]
        if score > best_score and (chooser.is_forced or score > TIE_BREAK_NOISE):
            best_index, best_score = index, score
    return best_index


@compiled
def _plan_direct_pass(
    mind: AgentState, server: ServerParams, receiver: PlayerMotion
) -> BallTrajectory:
    """Return the fastest pass with one kick that `receiver` can control where it stands."""
    model, start = mind.reach_model, mind.world.ball.pos
    max_speed = compute_one_kick_speed(mind.world, server, receiver.pos)
    cycles = compute_pass_cycles(server, model, receiver, start, receiver.pos, max_speed)
    vel = (receiver.pos - start) * (1.0 / model.travel_factors[cycles])
    return BallTrajectory(start, vel, cycles, REACTION_CYCLES, 0.0)


@compiled
def _is_candidate(
    mind: AgentState, server: ServerParams, receiver: PlayerMotion, trajectory: BallTrajectory
) -> bool:
    """Return whether `receiver` is eligible, and one kick makes a firm pass to it.

    A ball that stays in the passer's kickable area would be played again in the next cycle.
    """
    world, start, vel = mind.world, trajectory.start, trajectory.vel
    end_speed = get_length(vel) - get_distance(start, receiver.pos) * (1.0 - server.ball_decay)
    passer_distance = get_distance(start + vel, world.me.pos + world.me.vel)
    if end_speed < MIN_END_SPEED or passer_distance <= mind.reach_model.self_motion.radius:
        return False
    is_in_range = is_valid_target(start, receiver.pos, MAX_PASS_LENGTH)
    return is_in_range and can_receive(world, receiver, start)


@compiled
def _compute_features(
    mind: AgentState, receiver: PlayerMotion, trajectory: BallTrajectory, buffer: PassFeatureBuffer
) -> None:
    world, model = mind.world, mind.reach_model
    compute_pass_features(world, model, model.opponents, receiver, trajectory, buffer.row)
    update_view_features(world, model, model.opponents, receiver.index, trajectory.start, buffer)
