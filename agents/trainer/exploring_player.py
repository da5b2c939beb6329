"""A policy that records a player's passes, and sometimes plays one that the planner would not."""

import random

import numpy as np

from agents.game.command import BodyCommandType, Command
from agents.game.geometry import Vec, from_polar, get_distance, get_length, scale_to_length
from agents.game.modes import Mode
from agents.game.numbering import get_unum
from agents.game.params import Params, ServerParams
from agents.game.percept import Percept
from agents.player.memory import MEMORY_DTYPE, AgentMemory, PolicyStage, get_config, make_context
from agents.player.policy import add_policy
from agents.player.team import Team
from agents.strategy.action import Action, ActionType, is_ball_action, set_action
from agents.strategy.models.pass_features import compute_pass_features
from agents.strategy.models.pass_model import update_view_features
from agents.strategy.planner.candidate_set import clear_candidates
from agents.strategy.planner.pass_generator import (
    LEAD_DISTANCES,
    ROUNDING_DISTANCE,
    THROUGH_DIRECTIONS,
    THROUGH_DISTANCES,
    TWO_KICK_REACTION_CYCLES,
    can_receive,
    generate_pass,
)
from agents.strategy.state import SHORT_PASS_SLOTS, CandidateSet, DecisionContext, PlannerState
from agents.trainer.pass_samples import SampleBuffer, record_pass_sample
from agents.trainer.reset import reset_world_model
from agents.world.intercept_margin import REACTION_CYCLES, BallTrajectory, count_travel_cycles
from learning.compiled import compiled, first_class
from learning.records import Array, Record, allocate_records, get_dtype

NO_SLOT = -1
SETTLE_CYCLES = 6  # for which the ball is held after a placement, while all look around
FORCED_PASS_PROBABILITY = 0.5  # per cycle of a rally, that a pass replaces another action
PLANNER_CANDIDATE_FRACTION = 0.3  # of explored passes, which come from the planner's candidates
RANDOM_PASS_COUNTS = (3, 6, 12, 24, 48)  # the others are the best of so many random passes
DIRECT_PASS_FRACTION, LEADING_PASS_FRACTION = 0.25, 0.4  # of those; the rest are through passes
MIN_ACCEPT_PROBABILITY = 0.1  # of a pass whose success probability is 0


class ExploringPlayer(Record):
    """The memory of a player with this policy."""

    sample_buffer: SampleBuffer
    seed: int
    exploration: float  # the probability that a chosen pass is replaced
    is_rally: bool  # it then often passes rather than keep the ball
    settle_end_cycle: int
    is_explored: bool  # this cycle's action is a pass that the planner did not choose
    pending_pass: Action
    pending_end_cycle: int = -1  # until which `pending_pass` is forced, unless it has been played
    player: AgentMemory


EXPLORING_PLAYER_DTYPE = get_dtype(ExploringPlayer)


def create_memory(team: Team, exploration: float, is_rally: bool, seed: int) -> Array[np.uint8]:
    """Return a memory for `agents.player.cycle.step`. `exploration` is a probability."""
    explorers = allocate_records(ExploringPlayer)
    explorer, memory = explorers[0], explorers.view(np.uint8)
    explorer.player = team.new_memory().view(MEMORY_DTYPE)[0]
    explorer.exploration, explorer.is_rally, explorer.seed = exploration, is_rally, seed
    add_policy(memory, _follow_trainer, PolicyStage.PERCEPT)
    add_policy(memory, _explore, PolicyStage.ACTION)
    add_policy(memory, _follow_pass, PolicyStage.COMMAND)
    return memory


@first_class
def _follow_trainer(
    memory: Array[np.uint8], _params: Array[Params], percepts: Array[Percept], _: Array[Command]
) -> None:
    explorer: ExploringPlayer = memory.view(EXPLORING_PLAYER_DTYPE)[0]
    world = explorer.player.mind.world
    if world.cycle == 0:
        random.seed(explorer.seed)
    if percepts[0].trainer.length > 0:
        reset_world_model(world)
        explorer.settle_end_cycle = world.cycle + SETTLE_CYCLES


@first_class
def _explore(
    memory: Array[np.uint8], params: Array[Params], _percepts: Array[Percept], _: Array[Command]
) -> None:
    explorer: ExploringPlayer = memory.view(EXPLORING_PLAYER_DTYPE)[0]
    mind = explorer.player.mind
    has_ball = is_ball_action(mind.decision.action.aim)
    explorer.is_explored = has_ball and _override_action(explorer, params[0].server)


@first_class
def _follow_pass(
    memory: Array[np.uint8], _params: Array[Params], _: Array[Percept], commands: Array[Command]
) -> None:
    explorer: ExploringPlayer = memory.view(EXPLORING_PLAYER_DTYPE)[0]
    world, action = explorer.player.mind.world, explorer.player.mind.decision.action
    if action.aim == ActionType.PASS and commands[0].action == BodyCommandType.KICK:
        if world.announced_pass.age == 0 and world.announced_pass.passer == world.me.number:
            explorer.pending_end_cycle = -1
            record_pass(explorer, action, True, explorer.sample_buffer)
        elif explorer.is_explored and explorer.pending_end_cycle < world.cycle:
            explorer.pending_pass, explorer.pending_end_cycle = action, world.cycle + 1


@compiled
def _override_action(explorer: ExploringPlayer, server: ServerParams) -> bool:
    """Perhaps replace the action. Return whether it is then a pass that was not chosen."""
    world, decision = explorer.player.mind.world, explorer.player.mind.decision
    if world.cycle <= explorer.pending_end_cycle:
        decision.action = explorer.pending_pass
        return True
    if world.referee.mode != Mode.PLAY_ON:
        return False
    if world.cycle <= explorer.settle_end_cycle:
        set_action(decision.action, ActionType.HOLD, world.ball.pos, 1.0)
        return False
    aim, probability = decision.action.aim, explorer.exploration
    if aim != ActionType.PASS:
        probability = FORCED_PASS_PROBABILITY * explorer.is_rally
    if random.random() >= probability or aim == ActionType.SHOOT:
        return False
    if random.random() >= PLANNER_CANDIDATE_FRACTION:
        generate_random_passes(make_context(explorer.player, server), decision.planner)
    slot = sample_pass(decision.planner.candidates)
    if slot != NO_SLOT:
        decision.action = decision.planner.candidates.actions[slot]
    return slot != NO_SLOT


@compiled
def generate_random_passes(context: DecisionContext, planner: PlannerState) -> None:
    """Leave the best of some random passes as the only candidate."""
    teammates = context.reach_model.teammates
    clear_candidates(planner.candidates)
    if teammates.count == 0:
        return
    for _ in range(RANDOM_PASS_COUNTS[random.randrange(len(RANDOM_PASS_COUNTS))]):
        receiver = teammates.motions[random.randrange(teammates.count)]
        if can_receive(context.world, receiver, context.world.ball.pos):
            target = receiver.pos + _draw_target_offset()
            generate_pass(context, planner, receiver, target, SHORT_PASS_SLOTS)


@compiled
def _draw_target_offset() -> Vec:
    draw = random.random()
    if draw < DIRECT_PASS_FRACTION:
        return 0j
    if draw < DIRECT_PASS_FRACTION + LEADING_PASS_FRACTION:
        distance = random.uniform(LEAD_DISTANCES[0], LEAD_DISTANCES[-1])
        return from_polar(distance, random.uniform(0.0, 360.0))
    direction = random.uniform(THROUGH_DIRECTIONS[0], THROUGH_DIRECTIONS[-1])
    return from_polar(random.uniform(THROUGH_DISTANCES[0], THROUGH_DISTANCES[-1]), direction)


@compiled
def sample_pass(candidates: CandidateSet) -> int:
    """Return the slot of a random pass, or NO_SLOT. Most would fail, so those are subsampled."""
    chosen_slot, count = NO_SLOT, 0
    for slot, candidate in enumerate(candidates.actions):
        is_pass = candidates.is_filled[slot] and candidate.aim == ActionType.PASS
        probability = candidate.odds * (1.0 - candidate.diversion)
        if is_pass and random.random() < MIN_ACCEPT_PROBABILITY + probability**2:
            count += 1
            if random.randrange(count) == 0:
                chosen_slot = slot
    return chosen_slot


@compiled
def record_pass(
    explorer: ExploringPlayer, action: Action, is_kicked: bool, buffer: SampleBuffer
) -> None:
    """Append the pass `action`. Unless it `is_kicked` now, it may need a preparing touch."""
    mind, rules = explorer.player.mind, get_config(explorer.player).pass_model.rules
    world, model, features = mind.world, mind.reach_model, mind.decision.planner.pass_features
    start, speed = world.ball.pos, get_length(action.vel)
    distance = get_distance(start, action.target) - ROUNDING_DISTANCE
    vel = scale_to_length(action.target - start, speed)
    cycles = count_travel_cycles(model, distance + action.overshoot, speed)
    is_prepared = not is_kicked and action.cycles > count_travel_cycles(model, distance, speed)
    reaction_cycles = TWO_KICK_REACTION_CYCLES if is_prepared else REACTION_CYCLES
    trajectory = BallTrajectory(start, vel, cycles, reaction_cycles, 0.0)
    for receiver in model.teammates.motions[: model.teammates.count]:
        if get_unum(receiver.index) == action.receiver:
            compute_pass_features(world, model, model.opponents, receiver, trajectory, features.row)
            update_view_features(world, model, model.opponents, receiver.index, start, features)
            is_explored = explorer.is_explored
            sample = record_pass_sample(buffer, world.time, rules, features.row, is_explored)
            sample.target = action.target * world.frame_sign
