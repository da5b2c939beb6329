"""The coach's advice to one player, and the definition of a duel that coach and player share.

The server rations and delays coach messages, so advice is a policy: a small automaton that the
player steps once for each duel that it plays.
"""

from enum import IntEnum, auto
from typing import Annotated, cast

from agents.game.geometry import Vec, dot, get_distance
from agents.game.pitch import TEAM_SIZE, THEIR_GOAL
from learning.compiled import compiled
from learning.records import Array, Record


class AttackerAction(IntEnum):
    """The actions in a duel that advice can favour. The names are keys in the coach's files."""

    INTERCEPT = 0
    OUTPLAY = auto()
    PASS = auto()
    SHOOT = auto()
    DRIBBLE = auto()


ATTACKER_ACTION_COUNT = len(AttackerAction)
MAX_STATES = 8  # eleven automata of this size fit in one datagram
BIAS_STEPS = 100  # a bias is sent as an integer number of hundredths
UNKNOWN_TYPE = -1

# A duel starts when a player kicks in play_on with an opponent within DUEL_RANGE. Its action is
# classified once the ball is DUEL_ACTION_DISTANCE from that position. All three are in metres.
DUEL_RANGE = 7.0
DUEL_ACTION_DISTANCE = 2.5
OUTPLAY_RANGE = 4.0


class Advice(Record):
    """One player's part of a coach message. `bias` and `successor` are by state and action."""

    serial: int  # the message's sequence number; 0 before the first
    issued: int  # the server time at which the coach sent it
    state: int  # the automaton's state at that time
    bias: Annotated[Array[Array[float]], MAX_STATES, ATTACKER_ACTION_COUNT]  # -1 to 1, neutral at 0
    successor: Annotated[Array[Array[int]], MAX_STATES, ATTACKER_ACTION_COUNT]  # the next state
    mark: int  # the unum of the opponent to mark, or 0
    risk: float  # from -1, to defend a lead, to 1, to attack when behind
    formation: int  # 0 is the team's default
    absent: int  # bit `unum - 1` is set for each teammate that is not on the pitch
    their_types: Annotated[Array[int], TEAM_SIZE] = cast(Array[int], UNKNOWN_TYPE)


@compiled
def is_outplaying(opponent: Vec, start: Vec, target: Vec) -> bool:
    """Return whether a dribble from `start` to `target` passes an opponent near `start`."""
    to_goal = THEIR_GOAL - opponent
    is_passed = dot(start - opponent, to_goal) < 0.0 < dot(target - opponent, to_goal)
    return is_passed and get_distance(opponent, start) < OUTPLAY_RANGE
