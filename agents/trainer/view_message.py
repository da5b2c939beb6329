"""A player's view as one say message: two base-62 digits for each coordinate of each player."""

import math

import numpy as np

from agents.game.command import SayMessage
from agents.game.numbering import PLAYER_COUNT
from agents.strategy.models.view_features import UNKNOWN_POSITION, PlayerPositions
from agents.world.say_codec import ALPHABET
from learning.compiled import compiled

BASE = 62  # the letters and digits
RESOLUTION = 0.03  # metres
UNKNOWN_CODE, ZERO_CODE, MAX_CODE = 0, BASE**2 // 2, BASE**2 - 1
COORDINATE_LENGTH = 2
VIEW_MESSAGE_LENGTH = 2 * COORDINATE_LENGTH * PLAYER_COUNT

_DIGIT_VALUES = np.array([ALPHABET[:BASE].tobytes().find(byte) for byte in range(256)])


@compiled
def encode_view(view: PlayerPositions, message: SayMessage) -> None:
    """Overwrite `message` with `view`, clamping each coordinate to ±57.6 m."""
    message.length = 0
    for position in view.positions:
        for metres in (position.real, position.imag):
            code = UNKNOWN_CODE
            if not math.isnan(metres):
                code = min(max(round(metres / RESOLUTION) + ZERO_CODE, UNKNOWN_CODE + 1), MAX_CODE)
            message.text[message.length] = ALPHABET[code // BASE]
            message.text[message.length + 1] = ALPHABET[code % BASE]
            message.length += COORDINATE_LENGTH


@compiled
def decode_view(message: SayMessage, view: PlayerPositions) -> None:
    """Overwrite `view` from a `message` of VIEW_MESSAGE_LENGTH characters."""
    for index in range(PLAYER_COUNT):
        x, y = _read_code(message, 2 * index), _read_code(message, 2 * index + 1)
        position = complex(x - ZERO_CODE, y - ZERO_CODE) * RESOLUTION
        view.positions[index] = UNKNOWN_POSITION if x == UNKNOWN_CODE else position


@compiled
def _read_code(message: SayMessage, coordinate_index: int) -> int:
    start = COORDINATE_LENGTH * coordinate_index
    return int(_DIGIT_VALUES[message.text[start]] * BASE + _DIGIT_VALUES[message.text[start + 1]])
