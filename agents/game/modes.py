"""The referee's messages. A member's name in lower case, plus `_l` or `_r`, is the server's.

Compiled code calls the predicates. Python and NumPy code can test membership in the tuples.
"""

from enum import IntEnum, auto

from learning.compiled import compiled
from learning.records import Record


class Mode(IntEnum):
    """The play mode, without its side."""

    BEFORE_KICK_OFF = 0
    TIME_OVER = auto()
    PLAY_ON = auto()
    DROP_BALL = auto()
    FIRST_HALF_OVER = auto()
    PAUSE = auto()
    HUMAN_JUDGE = auto()
    # The side takes the restart.
    KICK_OFF = auto()
    KICK_IN = auto()
    FREE_KICK = auto()
    INDIRECT_FREE_KICK = auto()
    CORNER_KICK = auto()
    GOAL_KICK = auto()
    PENALTY_KICK = auto()
    # The side scored.
    GOAL = auto()
    # The side committed the offence.
    OFFSIDE = auto()
    FOUL_CHARGE = auto()
    FOUL_PUSH = auto()
    FOUL_MULTIPLE_ATTACK = auto()
    FOUL_BALLOUT = auto()
    BACK_PASS = auto()
    FREE_KICK_FAULT = auto()
    CATCH_FAULT = auto()
    ILLEGAL_DEFENSE = auto()
    # The side takes the current kick of the shoot-out.
    PENALTY_SETUP = auto()
    PENALTY_READY = auto()
    PENALTY_TAKEN = auto()
    PENALTY_MISS = auto()
    PENALTY_SCORE = auto()


RESTART_MODES = (
    *(Mode.KICK_OFF, Mode.KICK_IN, Mode.FREE_KICK, Mode.INDIRECT_FREE_KICK),
    *(Mode.CORNER_KICK, Mode.GOAL_KICK, Mode.PENALTY_KICK),
)
OFFENCE_MODES = (
    *(Mode.OFFSIDE, Mode.FOUL_CHARGE, Mode.FOUL_PUSH, Mode.FOUL_MULTIPLE_ATTACK, Mode.FOUL_BALLOUT),
    *(Mode.BACK_PASS, Mode.FREE_KICK_FAULT, Mode.CATCH_FAULT, Mode.ILLEGAL_DEFENSE),
)
PENALTY_RESULT_MODES = (Mode.PENALTY_MISS, Mode.PENALTY_SCORE)
SHOOTOUT_MODES = (Mode.PENALTY_SETUP, Mode.PENALTY_READY, Mode.PENALTY_TAKEN, *PENALTY_RESULT_MODES)
SIDED_MODES = (*RESTART_MODES, Mode.GOAL, *OFFENCE_MODES, *SHOOTOUT_MODES)  # named with `_l`, `_r`


class RefereeEvent(IntEnum):
    """The type of a referee message."""

    NEW_MODE = 0
    GOALIE_CATCH_BALL = auto()
    YELLOW_CARD = auto()
    RED_CARD = auto()
    HALF_TIME = auto()
    TIME_EXTENDED = auto()
    TIME_UP = auto()
    TIME_UP_WITHOUT_A_TEAM = auto()
    PENALTY_ONFIELD = auto()
    PENALTY_FOUL = auto()
    PENALTY_WINNER = auto()
    PENALTY_DRAW = auto()
    FOUL = auto()


class RefereeMessage(Record):
    """One message from the referee. `goal_l_2` is (NEW_MODE, GOAL, LEFT, 2)."""

    event: RefereeEvent
    mode: Mode  # only with NEW_MODE
    side: int
    number: int  # the unum that is shown a card, or the scoring team's new total


@compiled
def is_restart(mode: Mode) -> bool:
    """Return whether one side is to put the ball into play."""
    return mode in RESTART_MODES


@compiled
def is_offence(mode: Mode) -> bool:
    """Return whether `mode` is the pause between an offence and its restart."""
    return mode in OFFENCE_MODES


@compiled
def is_foul(mode: Mode) -> bool:
    """Return whether `mode` is an offence against a player."""
    return mode == Mode.FOUL_CHARGE or mode == Mode.FOUL_PUSH


@compiled
def is_shootout(mode: Mode) -> bool:
    """Return whether `mode` belongs to the penalty shoot-out."""
    return mode in SHOOTOUT_MODES


@compiled
def is_penalty_result(mode: Mode) -> bool:
    """Return whether `mode` is the pause after a kick of the shoot-out."""
    return mode in PENALTY_RESULT_MODES


@compiled
def is_idle(mode: Mode) -> bool:
    """Return whether a half has yet to start or the match is over."""
    return mode == Mode.BEFORE_KICK_OFF or mode == Mode.TIME_OVER


@compiled
def is_clock_stopped(mode: Mode) -> bool:
    """Return whether the server's time does not advance in `mode`."""
    return is_idle(mode) or mode == Mode.GOAL or is_offence(mode)
