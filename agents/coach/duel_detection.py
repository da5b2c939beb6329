"""Duels, the rounds of the coach's repeated game, detected from `see_global` alone.

A duel opens when a player kicks in play_on with an opponent within DUEL_RANGE. The attacker's
action, its `play`, is committed once the ball has moved DUEL_ACTION_DISTANCE. The nearest
opponent's action, its `reply`, is taken from the opening cycle, so that the two are simultaneous.
The next touch or stoppage determines the payoff.
"""

import math
from enum import IntEnum, auto
from typing import Annotated

from agents.coach.kick_classifier import classify_kick
from agents.game.advice import DUEL_ACTION_DISTANCE, DUEL_RANGE, AttackerAction
from agents.game.geometry import Vec, clamp, dot, get_distance, scale_to_length
from agents.game.modes import Mode, is_offence, is_restart
from agents.game.numbering import PLAYER_COUNT, get_side
from agents.game.params import ServerParams
from agents.game.percept import FullState
from agents.game.pitch import NEITHER, THEIR_GOAL
from learning.compiled import compiled
from learning.records import Array, Record

MAX_DUELS = 64  # buffered until the coach collects them
NO_PLAYER = -1

MAX_KICKABLE_RADIUS = 1.2  # metres, of any type; `see_global` also flags kicks out of reach
MIN_DEFLECTION = 0.3  # m/cycle: more than noise can change the ball's velocity
MIN_RUN_SPEED = 0.3  # m/cycle, toward or away from the ball

MAX_PAYOFF = 4.0  # the minimum is 0, as in the paper's matrix
NEUTRAL_PAYOFF = MAX_PAYOFF / 2  # of a duel that leaves the value of possession unchanged
PAYOFF_PER_GOAL = 30.0
# The value of possession, in goals: linear in x, plus an exponential in the distance to the goal.
VALUE_AT_HALFWAY = 0.025
VALUE_PER_METRE = 0.0003
VALUE_AT_GOAL = 0.45
VALUE_DECAY_LENGTH = 8.0  # metres


class DefenderAction(IntEnum):
    """A defender's reply in a duel."""

    INTERCEPT = 0  # runs toward the ball
    TACKLE = auto()
    BLOCK = auto()  # holds its position
    RETREAT = auto()


DEFENDER_ACTION_COUNT = len(DefenderAction)


class Duel(Record):
    """One round between two players, which are given by `player_index`."""

    time: int  # when the play was committed
    attacker: int
    defender: int
    play: AttackerAction
    reply: DefenderAction
    start_pos: Vec  # of the ball
    payoff: float  # the attacker's


class DuelTracker(Record):
    """The finished duels, and the current one at index `finished_count`."""

    is_open: bool
    is_committed: bool
    finished_count: int
    rounds: Annotated[Array[Duel], MAX_DUELS]


@compiled
def update_duels(
    duels: DuelTracker, server: ServerParams, before: FullState, now: FullState, time: int
) -> None:
    """Process a cycle that began in play_on."""
    duel = duels.rounds[duels.finished_count]
    toucher = _find_toucher(before, now, get_side(duel.attacker))
    if duels.is_open and toucher != NO_PLAYER and (duels.is_committed or toucher != duel.attacker):
        duel.time = duel.time if duels.is_committed else time
        value = _evaluate_possession(before.ball_pos, get_side(toucher), get_side(duel.attacker))
        _finish_duel(duels, value)
        duel = duels.rounds[duels.finished_count]
    if toucher != NO_PLAYER and now.players[toucher].kicked:
        if not duels.is_open:
            duels.is_open = _open_duel(duel, before, now, toucher)
        duel.play = classify_kick(server, before, now, toucher)
    is_pending = duels.is_open and not duels.is_committed
    if is_pending and get_distance(now.ball_pos, duel.start_pos) >= DUEL_ACTION_DISTANCE:
        duels.is_committed, duel.time = True, time


@compiled
def close_duel_at_stoppage(duels: DuelTracker, mode: Mode, side: int, ball_pos: Vec) -> None:
    """Finish a committed duel, or discard another. `side` is the one in the name of `mode`."""
    attacking_side = get_side(duels.rounds[duels.finished_count].attacker)
    if not duels.is_committed:
        duels.is_open = False
    elif mode == Mode.GOAL:
        _finish_duel(duels, float(side * attacking_side))
    else:
        owner_side = side if is_restart(mode) else -side if is_offence(mode) else NEITHER
        _finish_duel(duels, _evaluate_possession(ball_pos, owner_side, attacking_side))


@compiled
def _find_toucher(before: FullState, now: FullState, attacking_side: int) -> int:
    """Return who moved the ball. A kicker outranks a tackler, and a defender an attacker."""
    is_deflected = get_distance(now.ball_pos - before.ball_pos, before.ball_vel) > MIN_DEFLECTION
    kicker = tackler = NO_PLAYER
    for index in range(PLAYER_COUNT):
        player, previous = now.players[index], before.players[index]
        if player.kicked and get_distance(previous.pos, before.ball_pos) < MAX_KICKABLE_RADIUS:
            kicker = index if kicker == NO_PLAYER or get_side(index) != attacking_side else kicker
        elif player.tackling and not previous.tackling and is_deflected:
            tackler = index
    return tackler if kicker == NO_PLAYER else kicker


@compiled
def _open_duel(duel: Duel, before: FullState, now: FullState, attacker: int) -> bool:
    """Initialise `duel`. Return whether an opponent is within DUEL_RANGE."""
    duel.attacker, duel.start_pos, min_distance = attacker, before.ball_pos, DUEL_RANGE
    for index in range(PLAYER_COUNT):
        distance = get_distance(before.players[index].pos, duel.start_pos)
        is_opponent = before.players[index].present and get_side(index) != get_side(attacker)
        if is_opponent and distance < min_distance:
            duel.defender, min_distance = index, distance
    defender, previous = now.players[duel.defender], before.players[duel.defender]
    to_ball = scale_to_length(duel.start_pos - previous.pos, 1.0)
    closing_speed = dot(defender.pos - previous.pos, to_ball)
    if defender.tackling and not previous.tackling:
        duel.reply = DefenderAction.TACKLE
    elif abs(closing_speed) < MIN_RUN_SPEED:
        duel.reply = DefenderAction.BLOCK
    else:
        duel.reply = DefenderAction.INTERCEPT if closing_speed > 0.0 else DefenderAction.RETREAT
    return min_distance < DUEL_RANGE


@compiled
def _finish_duel(duels: DuelTracker, final_value: float) -> None:
    duel = duels.rounds[duels.finished_count]
    side = get_side(duel.attacker)
    gain = PAYOFF_PER_GOAL * (final_value - _evaluate_possession(duel.start_pos, side, side))
    duel.payoff = NEUTRAL_PAYOFF + clamp(gain, -NEUTRAL_PAYOFF, NEUTRAL_PAYOFF)
    duels.finished_count = min(duels.finished_count + 1, MAX_DUELS - 1)
    duels.is_open = duels.is_committed = False


@compiled
def _evaluate_possession(ball_pos: Vec, owner_side: int, side: int) -> float:
    """Return the value to `side`, in goals, of `owner_side` having the ball at `ball_pos`."""
    pos = ball_pos * owner_side
    goal_term = VALUE_AT_GOAL * math.exp(-get_distance(pos, THEIR_GOAL) / VALUE_DECAY_LENGTH)
    return owner_side * side * (VALUE_AT_HALFWAY + VALUE_PER_METRE * pos.real + goal_term)
