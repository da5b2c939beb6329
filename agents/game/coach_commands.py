"""The online coach's commands, which both transports execute."""

from enum import StrEnum, auto
from typing import NamedTuple

from agents.game.advice import Advice
from learning.records import Array


class ClangChannel(StrEnum):
    """The CLang message types that can carry advice. In play_on each has its own quota."""

    ADVICE = auto()
    INFO = auto()
    DEFINE = auto()


class TypeChange(NamedTuple):
    """`change_player_type`: unlimited before the kick-off, and a substitution after it."""

    unum: int
    type_id: int


class AdviceMessage(NamedTuple):
    """One message to all eleven players. Each gets its element of `advice` as `Percept.advice`."""

    channel: ClangChannel
    advice: Array[Advice]


CoachCommand = TypeChange | AdviceMessage
