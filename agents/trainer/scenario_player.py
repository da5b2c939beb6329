"""A player in the paper's scenario.

All players scan the pitch. The passer requests its teammates' views, they reply in unum order, and
it passes to one of them, announcing the receiver. The receiver and all opponents then intercept.
"""

import math
import random
from typing import Annotated

import numpy as np

from agents.game.command import Command, ViewWidth, clear_command
from agents.game.geometry import get_distance, scale_to_length
from agents.game.numbering import PLAYER_COUNT, get_unum, get_unum_index, is_valid_unum
from agents.game.params import Params
from agents.game.percept import HeardMessage, Percept
from agents.game.pitch import LEFT, TEAM_SIZE, THEIR_GOAL
from agents.skills.high.intercept import choose_intercept_cycle, intercept_ball
from agents.skills.high.passing import pass_ball
from agents.skills.intermediate.go_to_point import face_point
from agents.skills.intermediate.kick_to_point import compute_one_kick_speed
from agents.skills.intermediate.view_control import control_view, search_ball
from agents.skills.low.ball_commands import kick_ball
from agents.skills.low.movement import turn_body
from agents.strategy.models.pass_features import (
    FEATURE_NAMES,
    FIRST_VIEW_INDEX,
    compute_pass_features,
)
from agents.strategy.models.view_features import (
    PlayerPositions,
    compute_view_features,
    fill_positions,
)
from agents.trainer.pass_samples import SampleBuffer, record_pass_sample
from agents.trainer.reset import reset_world_model
from agents.trainer.scenario import Scenario
from agents.trainer.view_message import VIEW_MESSAGE_LENGTH, decode_view, encode_view
from agents.world.intercept_margin import REACTION_CYCLES, BallTrajectory, count_travel_cycles
from agents.world.intercept_table import (
    ReachModel,
    can_kick,
    predict_ball_pos,
    update_intercept_table,
)
from agents.world.reach_model import PlayerMotion
from agents.world.say_policy import announce_pass
from agents.world.update import update_world
from agents.world.world_model import MAX_CYCLES, WorldModel, get_player
from learning.compiled import compiled, first_class
from learning.records import Array, Record, allocate_records, get_dtype
from learning.rules.table import RuleTable, first_match

PASSER_UNUM, PASSER_INDEX = 1, 0  # on the left team
REQUEST_CHARACTER = ord("?")
SCAN_STEP_COUNT = 7  # narrow views, which cover a full circle with some overlap
REQUEST_PHASE = SCAN_STEP_COUNT - 2  # so that the first reply directly follows the scan
ARRIVAL_SPEED = 0.6  # metres per cycle; in the default region, half of random passes then succeed
TRAP_SPEED = 0.3  # metres per cycle
TIE_BREAK_NOISE = 1e-9  # added to probabilities


class ScenarioPlayer(Record):
    """The memory of `step`. A phase counts the cycles since the trainer's placement."""

    sample_buffer: SampleBuffer
    teammate_count: int  # of the passer
    opponent_count: int
    seed: int
    uses_rules: bool  # otherwise the receiver is random
    rules: RuleTable
    features: Annotated[Array[float], len(FEATURE_NAMES)]  # scratch

    world: WorldModel
    reach_model: ReachModel
    last_command: Command
    phase: int = MAX_CYCLES  # until the first placement
    reply_phase: int = -1  # until the request
    reply_mask: int  # one bit for each teammate whose view has arrived
    views: Annotated[Array[PlayerPositions], TEAM_SIZE]  # each teammate's, and the player's own


SCENARIO_PLAYER_DTYPE = get_dtype(ScenarioPlayer)


def create_memory(
    scenario: Scenario, rules: RuleTable, uses_rules: bool, seed: int
) -> Array[np.uint8]:
    """Return the initial memory of every player of both teams."""
    players = allocate_records(ScenarioPlayer)
    player = players[0]
    player.teammate_count, player.opponent_count = scenario.teammates, scenario.opponents
    player.rules, player.uses_rules, player.seed = rules, uses_rules, seed
    return players.view(np.uint8)


@first_class
def step(
    memory: Array[np.uint8],
    params: Array[Params],
    percepts: Array[Percept],
    commands: Array[Command],
) -> None:
    """Fill `commands[0]` for one cycle, as `agents.player.cycle.step` does in a match."""
    player: ScenarioPlayer = memory.view(SCENARIO_PLAYER_DTYPE)[0]
    world, percept, command = player.world, percepts[0], commands[0]
    is_attacker = percept.side == LEFT
    _update_state(player, params[0], percept)
    clear_command(command)
    if player.phase < SCAN_STEP_COUNT - 1:
        turn_body(params[0].server, world.me, 360.0 / SCAN_STEP_COUNT, command)
        if world.me.view_width != ViewWidth.NARROW:
            command.view_width = ViewWidth.NARROW
    elif world.ball.is_lost:
        search_ball(world, params[0], command)
    else:
        kick_phase, announced = _get_kick_phase(player), world.announced_pass
        is_receiver = announced.age < MAX_CYCLES and announced.receiver == percept.number
        if player.phase == kick_phase and is_attacker and percept.number == PASSER_UNUM:
            _choose_pass(player, params[0], command)
        elif kick_phase < player.phase < MAX_CYCLES and (is_receiver or not is_attacker):
            _chase_ball(world, params[0], player.reach_model, command)
        else:
            face_point(params[0].server, world.me, world.ball.pos, command)
        ball_weight = 1.0 if player.phase >= SCAN_STEP_COUNT else 0.0
        control_view(world, params[0], world.ball.pos, ball_weight, command)
    if is_attacker and player.phase == REQUEST_PHASE and world.me.number == PASSER_UNUM:
        command.say.length, command.say.text[0] = 1, np.uint8(REQUEST_CHARACTER)
    elif is_attacker and player.phase == player.reply_phase:
        encode_view(_update_own_view(player), command.say)
    player.last_command = command


@compiled
def _get_kick_phase(player: ScenarioPlayer) -> int:
    """Return the phase in which the last reply has arrived and the passer faces the ball."""
    return max(REQUEST_PHASE + 1 + player.teammate_count, SCAN_STEP_COUNT)


@compiled
def _update_state(player: ScenarioPlayer, params: Params, percept: Percept) -> None:
    world = player.world
    player.phase += 1
    if world.cycle == 0:
        random.seed(int(player.seed))
    if percept.trainer.length > 0:
        _begin_trial(player, percept.side == LEFT)
    update_world(world, params, percept, player.last_command)
    _handle_message(player, percept.teammate)
    if player.phase <= _get_kick_phase(player):
        # No player moves before the kick, so observations do not age.
        for index in range(PLAYER_COUNT):
            other = get_player(world, index)
            if other.is_known and index != get_unum_index(world.me.number):
                other.pos, other.vel, other.age = other.last_seen_pos, 0j, 0
    update_intercept_table(world, params.server, player.reach_model)


@compiled
def _begin_trial(player: ScenarioPlayer, is_attacker: bool) -> None:
    reset_world_model(player.world)
    player.phase, player.reply_phase, player.reply_mask = 0, -1, 0
    sizes = player.teammate_count + 1, player.opponent_count
    our_size, their_size = sizes if is_attacker else sizes[::-1]
    for index in range(TEAM_SIZE):  # so that a distant player is never matched to an absent one
        player.world.referee.sent_off[index] = index >= our_size
        player.world.referee.sent_off[TEAM_SIZE + index] = index >= their_size


@compiled
def _handle_message(player: ScenarioPlayer, heard: HeardMessage) -> None:
    message, own_unum = heard.message, player.world.me.number
    is_from_receiver = is_valid_unum(heard.number) and heard.number != PASSER_UNUM
    if message.length == 1 and message.text[0] == REQUEST_CHARACTER:
        player.reply_phase = player.phase + own_unum - PASSER_UNUM - 1
    elif message.length == VIEW_MESSAGE_LENGTH and own_unum == PASSER_UNUM and is_from_receiver:
        index = get_unum_index(heard.number)
        decode_view(message, player.views[index])
        player.reply_mask |= 1 << index
        # The sender has the best estimate of its own position, and its unum may be unreadable.
        sender = player.world.teammates[index]
        sender.is_known, sender.is_unum_guessed = True, False
        sender.last_seen_pos = player.views[index].positions[index]


@compiled
def _update_own_view(player: ScenarioPlayer) -> PlayerPositions:
    model, index = player.reach_model, get_unum_index(player.world.me.number)
    view = player.views[index]
    fill_positions(model.teammates, model.opponents, index, player.world.me.pos, view)
    return view


@compiled
def _choose_pass(player: ScenarioPlayer, params: Params, command: Command) -> None:
    world, model, rules = player.world, player.reach_model, player.rules
    best_index, best_score = 0, -math.inf
    for index, teammate in enumerate(model.teammates.motions[: model.teammates.count]):
        if player.reply_mask >> teammate.index & 1:
            _compute_features(player, params, teammate)
            score = TIE_BREAK_NOISE * random.random()
            if player.uses_rules:
                score += rules.odds[first_match(rules, player.features)]
            if score > best_score:
                best_index, best_score = index, score
    if math.isfinite(best_score):
        receiver = model.teammates.motions[best_index]
        speed = _compute_features(player, params, receiver)
        is_played, pos, vel = pass_ball(world, params.server, model, receiver.pos, speed, command)
        if is_played:
            announce_pass(world, params, get_unum(receiver.index), pos, vel, command)
        is_random = not player.uses_rules
        record_pass_sample(player.sample_buffer, world.time, rules, player.features, is_random)


@compiled
def _compute_features(player: ScenarioPlayer, params: Params, receiver: PlayerMotion) -> float:
    """Fill `player.features` for a direct one-kick pass to `receiver`, and return its speed."""
    world, model, start = player.world, player.reach_model, player.world.ball.pos
    distance = get_distance(start, receiver.pos)
    ideal_speed = ARRIVAL_SPEED + distance * (1.0 - params.server.ball_decay)
    speed = min(ideal_speed, compute_one_kick_speed(world, params.server, receiver.pos))
    vel = scale_to_length(receiver.pos - start, speed)
    cycles = count_travel_cycles(model, distance, speed)
    trajectory = BallTrajectory(start, vel, cycles, REACTION_CYCLES, 0.0)
    compute_pass_features(world, model, model.opponents, receiver, trajectory, player.features)
    own_view, row = _update_own_view(player), player.features[FIRST_VIEW_INDEX:]
    compute_view_features(PASSER_INDEX, own_view, receiver.index, player.views[receiver.index], row)
    return speed


@compiled
def _chase_ball(world: WorldModel, params: Params, model: ReachModel, command: Command) -> None:
    if can_kick(world, params.server):
        kick_ball(world, params.server, scale_to_length(-world.ball.vel, TRAP_SPEED), command)
    else:
        cycles = choose_intercept_cycle(world, params.server, model)
        target = predict_ball_pos(world, model, cycles)
        intercept_ball(world, params.server, target, cycles, THEIR_GOAL, command)
