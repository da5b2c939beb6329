"""A player's output in one cycle. Recordings depend on the names and order of the fields."""

from enum import IntEnum, auto
from typing import Annotated

import numpy as np

from agents.game.geometry import Vec
from learning.compiled import compiled
from learning.records import Array, Record

MAX_MESSAGE_LENGTH = 128  # matches allow 10 characters; the pass scenario raises that limit
ATTENTION_OFF = -1


class BodyCommandType(IntEnum):
    """The commands of which the server accepts one in a cycle."""

    NONE = 0
    DASH = auto()
    TURN = auto()
    KICK = auto()
    TACKLE = auto()
    CATCH = auto()
    MOVE = auto()


class ViewWidth(IntEnum):
    """The width of the view cone. The value is the number of cycles between `see` messages."""

    UNCHANGED = 0
    NARROW = 1
    NORMAL = 2
    WIDE = 3


VIEW_WIDTHS = (ViewWidth.NARROW, ViewWidth.NORMAL, ViewWidth.WIDE)


class SayMessage(Record):
    """The text of a `say`."""

    length: int  # 0 if there is none
    text: Annotated[Array[np.uint8], MAX_MESSAGE_LENGTH]


class LegDash(Record):
    """The dash arguments for one leg."""

    power: float
    direction: float  # degrees from the body


class Command(Record):
    """The server's arguments. A field applies only to the body commands in its comment."""

    action: BodyCommandType
    left: LegDash  # DASH
    right: LegDash
    power: float  # KICK
    direction: float  # KICK, TACKLE, CATCH, and the moment of a TURN
    foul: bool  # TACKLE
    spot: Vec  # MOVE, in the team's frame

    neck: float  # the moment of turn_neck
    view_width: ViewWidth
    focus_distance: float  # the increments of change_focus
    focus_direction: float
    attention: int  # a teammate's unum or ATTENTION_OFF; 0 leaves it unchanged
    point_distance: float  # pointto, if above 0
    point_direction: float
    say: SayMessage


@compiled
def clear_command(command: Command) -> None:
    """Reset `command` so that nothing is sent."""
    command.action = BodyCommandType.NONE
    command.view_width = ViewWidth.UNCHANGED
    command.neck = command.focus_distance = command.focus_direction = 0.0
    command.point_distance = 0.0
    command.attention = command.say.length = 0


@compiled
def get_view_angle(view_width: ViewWidth) -> float:
    """Return the full angle of the view cone, in degrees."""
    return float(60 * view_width)
