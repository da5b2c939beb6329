"""The coach's compiled part, which updates its statistics in every cycle."""

from typing import Annotated

import numpy as np

from agents.coach.duel_detection import MAX_DUELS, DuelTracker, close_duel_at_stoppage, update_duels
from agents.coach.player_type_inference import DecayFit, update_decay_fit
from agents.coach.stamina_estimation import reset_stamina, update_stamina
from agents.game.geometry import Vec, get_distance
from agents.game.modes import Mode, RefereeEvent, is_offence, is_restart
from agents.game.numbering import PLAYER_COUNT, get_player_index, get_side, get_unum
from agents.game.params import Params, ServerParams
from agents.game.percept import FullState, Percept
from agents.game.physics import Stamina
from agents.game.pitch import TEAM_SIZE
from learning.compiled import compiled, first_class
from learning.records import Array, Record, get_dtype

# A substitution must reach the server before play resumes.
MAX_STOPPAGE_CYCLES = 20  # since the stoppage began
MIN_KICKER_DISTANCE = 3.0  # metres from the ball to any player, at a restart
POSITION_WINDOW = 1500.0  # cycles: the time constant of the mean positions


class ObserverState(Record):
    """All that the coach accumulates from `see_global` and the referee."""

    mode: Mode
    mode_cycles: int  # since `mode` began
    our_goals: int
    their_goals: int
    teammate_count: int  # that are connected

    next_advice_time: int
    is_substitution_pending: bool
    can_substitute: bool

    previous: FullState
    duels: DuelTracker
    decay_fits: Annotated[Array[DecayFit], TEAM_SIZE]  # of the opponents
    type_ids: Annotated[Array[int], TEAM_SIZE]  # of our players
    stamina: Annotated[Array[Stamina], TEAM_SIZE]  # of our players
    play_on_cycles: int
    mean_positions: Annotated[Array[Vec], PLAYER_COUNT]  # in our frame


OBSERVER_DTYPE = get_dtype(ObserverState)


@first_class
def observe_cycle(memory: Array[np.uint8], params: Array[Params], percepts: Array[Percept]) -> bool:
    """Update `Coach.memory`. Return whether to call `Coach.compute_commands` in this cycle."""
    state: ObserverState = memory.view(OBSERVER_DTYPE)[0]
    percept, server = percepts[0], params[0].server
    previous_mode, previous_count = state.mode, state.teammate_count
    if percept.full.fresh and state.previous.fresh:
        _update_players(state, params[0], percept)
        if previous_mode == Mode.PLAY_ON:
            update_duels(state.duels, server, state.previous, percept.full, percept.time)
    _apply_referee_messages(state, server, percept)
    state.previous = percept.full
    if state.mode == Mode.TIME_OVER:
        return previous_mode != Mode.TIME_OVER
    if not percept.full.fresh:
        return False
    state.teammate_count = 0
    for index in range(PLAYER_COUNT):
        if get_side(index) == percept.side:
            state.teammate_count += percept.full.players[index].present
    if state.teammate_count != previous_count and percept.time > 0:
        state.next_advice_time = percept.time  # the players must reassign their roles
    state.can_substitute = _is_long_stoppage(state, percept.full)
    return (
        percept.time >= state.next_advice_time
        or state.teammate_count > previous_count
        or (state.is_substitution_pending and state.can_substitute)
        or state.duels.finished_count >= MAX_DUELS - 2  # one more can finish, and another open
    )


@compiled
def _apply_referee_messages(state: ObserverState, server: ServerParams, percept: Percept) -> None:
    state.mode_cycles += 1
    for index in range(percept.call_count):
        message = percept.calls[index]
        if message.event == RefereeEvent.HALF_TIME:
            for stamina in state.stamina:
                reset_stamina(stamina, server)
        elif message.event == RefereeEvent.TIME_EXTENDED:
            for stamina in state.stamina:
                stamina.capacity = server.stamina_capacity
        elif message.event == RefereeEvent.NEW_MODE:
            if state.mode == Mode.PLAY_ON:
                ball_pos = state.previous.ball_pos
                close_duel_at_stoppage(state.duels, message.mode, message.side, ball_pos)
            if message.mode == Mode.GOAL and message.side == percept.side:
                state.our_goals = message.number
            elif message.mode == Mode.GOAL:
                state.their_goals = message.number
            state.mode, state.mode_cycles = message.mode, 0


@compiled
def _update_players(state: ObserverState, params: Params, percept: Percept) -> None:
    before, now = state.previous.players, percept.full.players
    for index in range(TEAM_SIZE):
        theirs = get_player_index(-percept.side, get_unum(index))
        change_count = percept.their_changes[index]
        update_decay_fit(state.decay_fits[index], change_count, before[theirs], now[theirs])
        ours = get_player_index(percept.side, get_unum(index))
        stamina, type_id = state.stamina[index], percept.our_types[index]
        if type_id != state.type_ids[index] or percept.time == 0:
            state.type_ids[index] = type_id
            reset_stamina(stamina, params.server)
        update_stamina(stamina, params.server, params.types[type_id], before[ours], now[ours])
    if state.mode == Mode.PLAY_ON:
        state.play_on_cycles += 1
        weight, means = 1.0 / min(state.play_on_cycles, POSITION_WINDOW), state.mean_positions
        for index in range(PLAYER_COUNT):
            means[index] += weight * (now[index].pos * percept.side - means[index])


@compiled
def _is_long_stoppage(state: ObserverState, now: FullState) -> bool:
    mode = state.mode
    if state.mode_cycles > MAX_STOPPAGE_CYCLES:
        return False
    if not is_restart(mode):
        return mode == Mode.GOAL or mode == Mode.BEFORE_KICK_OFF or is_offence(mode)
    for player in now.players:
        if player.present and get_distance(player.pos, now.ball_pos) < MIN_KICKER_DISTANCE:
            return False
    return True
