"""The player's side of coaching: it counts its own duel rounds, and steps the coach's automaton."""

from typing import Annotated

from agents.game.advice import DUEL_ACTION_DISTANCE, DUEL_RANGE, Advice, AttackerAction
from agents.game.geometry import Vec, clamp, get_distance
from agents.game.modes import Mode
from agents.world.world_model import WorldModel
from learning.compiled import compiled
from learning.records import Array, Record

MAX_RECENT_ROUNDS = 8  # more than a player can finish while the server delays a message


class PlayedRound(Record):
    """A finished round of a duel."""

    time: int
    action: AttackerAction


class AdviceState(Record):
    """The latest advice, and this player's progress through its automaton."""

    advice: Advice
    state: int  # of the automaton
    is_pressed: bool  # a kick now would open a round
    is_in_duel: bool  # a round is open
    duel_start_pos: Vec
    last_action: AttackerAction  # the purpose of the last kick
    round_count: int
    recent_rounds: Annotated[Array[PlayedRound], MAX_RECENT_ROUNDS]  # a ring buffer


@compiled
def update_advice(coaching: AdviceState, advice: Advice, world: WorldModel) -> None:
    """Adopt `advice` if it is new, and follow the open round. Call it before each decision."""
    if advice.serial != coaching.advice.serial:
        _adopt_advice(coaching, advice)
    is_play_on, ball_pos = world.referee.mode == Mode.PLAY_ON, world.ball.pos
    travel = get_distance(ball_pos, coaching.duel_start_pos)
    if coaching.is_in_duel and travel >= DUEL_ACTION_DISTANCE:
        _finish_round(coaching, world.time)
    coaching.is_in_duel = coaching.is_in_duel and is_play_on
    coaching.is_pressed = is_play_on and _is_opponent_near(world)


@compiled
def record_kick(coaching: AdviceState, action: AttackerAction, ball_pos: Vec) -> None:
    """Record a kick at `ball_pos` for the purpose `action`. Under pressure it opens a round."""
    coaching.last_action = action
    if coaching.is_pressed and not coaching.is_in_duel:
        coaching.is_in_duel, coaching.duel_start_pos = True, ball_pos


@compiled
def get_advice_bias(coaching: AdviceState, action: AttackerAction) -> float:
    """Return how far the coach favours `action` now, from -1 to 1, and 0 without evidence.

    The evidence on ball actions comes from duels, so it does not apply to a player in space.
    """
    if action != AttackerAction.INTERCEPT and not (coaching.is_pressed or coaching.is_in_duel):
        return 0.0
    return clamp(coaching.advice.bias[coaching.state][action], -1.0, 1.0)


@compiled
def _adopt_advice(coaching: AdviceState, advice: Advice) -> None:
    """Start from the coach's state, and replay the rounds that finished after `advice.issued`."""
    coaching.advice, coaching.state = advice, advice.state
    for index in range(max(0, coaching.round_count - MAX_RECENT_ROUNDS), coaching.round_count):
        played = coaching.recent_rounds[index % MAX_RECENT_ROUNDS]
        if played.time > advice.issued:
            coaching.state = advice.successor[coaching.state][played.action]


@compiled
def _finish_round(coaching: AdviceState, time: int) -> None:
    played = coaching.recent_rounds[coaching.round_count % MAX_RECENT_ROUNDS]
    played.time, played.action = time, coaching.last_action
    coaching.round_count += 1
    coaching.is_in_duel = False
    coaching.state = coaching.advice.successor[coaching.state][coaching.last_action]


@compiled
def _is_opponent_near(world: WorldModel) -> bool:
    for opponent in world.opponents:
        if opponent.is_known and get_distance(opponent.pos, world.ball.pos) < DUEL_RANGE:
            return True
    return False
