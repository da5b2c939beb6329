"""Python parsers for the infrequent messages. Each raises ValueError before it changes anything."""

import re

import numpy as np

from agents.game.modes import SIDED_MODES, Mode, RefereeEvent
from agents.game.numbering import UNUMS
from agents.game.params import PLAYER_TYPE_COUNT
from agents.game.pitch import LEFT, NEITHER, RIGHT
from agents.protocol.scanner import MAX_NUMBER

SIDES_BY_LETTER = {"l": LEFT, "r": RIGHT}
_REFEREE_MESSAGE = re.compile(r"([a-z_]+?)(?:_([lr])(?:_(\d{1,4}))?)?")
_PARAMETER = re.compile(r'\((\w+) ("[^"]*"|[^()]*)\)')
_CARDS = (RefereeEvent.YELLOW_CARD, RefereeEvent.RED_CARD)


def parse_referee_message(text: str) -> tuple[RefereeEvent, Mode, int, int]:
    """Return the fields of the `RefereeMessage` for a token such as `goal_l_2`."""
    if not (match := _REFEREE_MESSAGE.fullmatch(text)):
        raise ValueError("not a referee message")
    name, number = match[1].upper(), int(match[3] or 0)
    side = SIDES_BY_LETTER.get(match[2], NEITHER)
    if name in Mode.__members__:
        if (Mode[name] in SIDED_MODES) != (side != NEITHER):
            raise ValueError("a play mode with a missing or unexpected side")
        return RefereeEvent.NEW_MODE, Mode[name], side, number
    if not (event := RefereeEvent.__members__.get(name)):
        raise ValueError("unknown referee message")
    return event, Mode(0), side, parse_unum(str(number)) if event in _CARDS else number


def parse_unum(text: str) -> int:
    """Return `text` as an integer from 1 to 11."""
    if int(text) not in UNUMS:
        raise ValueError("unum is not from 1 to 11")
    return int(text)


def parse_type_id(text: str) -> int:
    """Return `text` as an index into `Params.types`."""
    if not 0 <= int(text) < PLAYER_TYPE_COUNT:
        raise ValueError(f"only {PLAYER_TYPE_COUNT} player types are supported")
    return int(text)


def parse_parameters(text: str, output: np.ndarray) -> None:
    """Copy each `(name value)` pair for which the records in `output` have a field."""
    names = output.dtype.names or ()
    pairs = [(name, float(value)) for name, value in _PARAMETER.findall(text) if name in names]
    for name, value in pairs:
        if not abs(value) <= MAX_NUMBER:
            raise ValueError(f"{name} is out of range")
    for name, value in pairs:
        output[name] = value
