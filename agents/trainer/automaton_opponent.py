"""A policy whose defence follows a hidden automaton, for the coach to identify.

It must classify each attacker's actions as the coach does, so its side needs the server's
fullstate. That is used only for this purpose: the player otherwise acts on its own sensors.
"""

import math
from typing import Annotated

import numpy as np

from agents.coach.duel_detection import (
    DefenderAction,
    DuelTracker,
    close_duel_at_stoppage,
    update_duels,
)
from agents.game.advice import ATTACKER_ACTION_COUNT, DUEL_RANGE, MAX_STATES
from agents.game.command import Command
from agents.game.geometry import get_distance, scale_to_length
from agents.game.modes import Mode
from agents.game.numbering import PLAYER_COUNT, get_side
from agents.game.params import Params, ServerParams
from agents.game.percept import FullState, Percept
from agents.game.pitch import is_in_our_penalty_area
from agents.player.memory import MEMORY_DTYPE, AgentMemory, PolicyStage
from agents.player.policy import add_policy
from agents.player.team import Team
from agents.strategy.action import Action, ActionType, set_action
from agents.world.world_model import WorldModel
from learning.compiled import compiled, first_class
from learning.games.automaton import Automaton
from learning.records import Array, Record, allocate_records, get_dtype

RETREAT_DISTANCE = DUEL_RANGE + 1.0  # metres from the ball
RETREAT_URGENCY = 0.95


class AutomatonOpponent(Record):
    """The memory of a player with this policy. `replies` holds a DefenderAction for each state."""

    successor: Annotated[Array[Array[int]], MAX_STATES, ATTACKER_ACTION_COUNT]
    replies: Annotated[Array[int], MAX_STATES]

    fullstate: FullState  # the latest
    duels: DuelTracker
    has_advanced: bool  # the current round has changed its attacker's state
    states: Annotated[Array[int], PLAYER_COUNT]  # by the attacker's player_index
    player: AgentMemory


AUTOMATON_OPPONENT_DTYPE = get_dtype(AutomatonOpponent)


def create_memory(team: Team, automaton: Automaton) -> Array[np.uint8]:
    """Return a memory for `agents.player.cycle.step`. Only RETREAT changes `team`'s defence."""
    opponents = allocate_records(AutomatonOpponent)
    opponent, memory = opponents[0], opponents.view(np.uint8)
    opponent.player = team.new_memory().view(MEMORY_DTYPE)[0]
    opponent.successor[: len(automaton)] = automaton.successor
    opponent.replies[: len(automaton)] = automaton.outputs
    add_policy(memory, _consume_fullstate, PolicyStage.PERCEPT)
    add_policy(memory, _apply_reply, PolicyStage.ACTION)
    return memory


@first_class
def _consume_fullstate(
    memory: Array[np.uint8], params: Array[Params], percepts: Array[Percept], _: Array[Command]
) -> None:
    _track_duels(memory.view(AUTOMATON_OPPONENT_DTYPE)[0], params[0].server, percepts[0])
    percepts[0].full.fresh = False


@first_class
def _apply_reply(
    memory: Array[np.uint8], _params: Array[Params], percepts: Array[Percept], _: Array[Command]
) -> None:
    opponent: AutomatonOpponent = memory.view(AUTOMATON_OPPONENT_DTYPE)[0]
    state = opponent.states[_find_ball_holder(opponent, percepts[0].side)]
    if opponent.replies[state] == DefenderAction.RETREAT:
        _choose_retreat(opponent.player.mind.world, opponent.player.mind.decision.action)


@compiled
def _track_duels(opponent: AutomatonOpponent, server: ServerParams, percept: Percept) -> None:
    duels, previous = opponent.duels, opponent.fullstate
    referee = opponent.player.mind.world.referee
    if referee.mode != Mode.PLAY_ON:
        close_duel_at_stoppage(duels, referee.mode, referee.side, previous.ball_pos)
    elif previous.fresh and percept.full.fresh:
        update_duels(duels, server, previous, percept.full, percept.time)
    opponent.fullstate = percept.full
    if duels.finished_count > 0:
        _advance_automaton(opponent)
        duels.rounds[0] = duels.rounds[duels.finished_count]
        duels.finished_count, opponent.has_advanced = 0, False
    if duels.is_committed:
        _advance_automaton(opponent)


@compiled
def _advance_automaton(opponent: AutomatonOpponent) -> None:
    duel, states = opponent.duels.rounds[0], opponent.states
    if not opponent.has_advanced:
        states[duel.attacker] = opponent.successor[states[duel.attacker]][duel.play]
    opponent.has_advanced = True


@compiled
def _find_ball_holder(opponent: AutomatonOpponent, side: int) -> int:
    """Return the player_index of the attacker nearest to the ball's intercept position."""
    ball = opponent.player.mind.world.race.intercept_pos * side
    holder_index, min_distance = 0, math.inf
    for index, player in enumerate(opponent.fullstate.players):
        distance = get_distance(player.pos, ball)
        if get_side(index) == -side and distance < min_distance:
            holder_index, min_distance = index, distance
    return holder_index


@compiled
def _choose_retreat(world: WorldModel, action: Action) -> None:
    me, table, ball = world.me, world.race, world.race.intercept_pos
    is_their_ball = table.opponent_cycles <= min(me.reach, table.teammate_cycles) and me.reach > 0
    is_near = get_distance(me.pos, ball) < RETREAT_DISTANCE
    may_retreat = not me.goalie and not is_in_our_penalty_area(ball, 0.0)
    if world.referee.mode == Mode.PLAY_ON and is_their_ball and is_near and may_retreat:
        target = me.pos + scale_to_length(me.pos - ball, RETREAT_DISTANCE)
        set_action(action, ActionType.POSITION, target, RETREAT_URGENCY)
