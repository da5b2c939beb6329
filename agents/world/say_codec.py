"""The encoding of `say`: ten characters are one integer, whose fields have mixed radices.

A `pack_` function appends a field to `payload`. Its `unpack_` inverse returns the rest first.
"""

import numpy as np

from agents.game.command import SayMessage
from agents.game.geometry import Vec
from agents.game.numbering import PLAYER_COUNT
from agents.game.pitch import TEAM_SIZE
from learning.compiled import compiled

MESSAGE_LENGTH = 10
_CHARACTERS = b"0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ().+-*/?<>_ "
ALPHABET = np.frombuffer(_CHARACTERS, np.uint8)
BASE = len(ALPHABET)
_DIGITS = np.array([_CHARACTERS.find(byte) for byte in range(256)])
CHECK_FACTOR = 9  # every message is a multiple of it, which detects another team's protocol

# The last field is the topic.
BALL_TOPIC = 0  # a player, the ball's position and velocity, and the receiver
PLAYERS_TOPIC = 1  # PLAYERS_PER_MESSAGE players
TOPIC_COUNT = 2
PLAYERS_PER_MESSAGE = 3
NO_TOPIC = -1  # the message does not have MESSAGE_LENGTH
FOREIGN_TOPIC = -2  # it fails the check

# A receiver is a unum or one of these.
BALL_SEEN = 0  # the speaker only saw the ball
BALL_KICKED = TEAM_SIZE + 1  # it kicks the ball, but not as a pass
RECEIVER_COUNT = TEAM_SIZE + 2

# A player id is a player_index or one of these.
UNIDENTIFIED_OPPONENT = PLAYER_COUNT
NO_PLAYER = PLAYER_COUNT + 1
PLAYER_ID_COUNT = PLAYER_COUNT + 2
AGE_COUNT = 2

# A grid is its step, and the number of steps from the centre to the edge in x and y.
PLAYER_GRID = (0.75, 70, 45)
BALL_GRID = (0.1, 530, 345)
VELOCITY_GRID = (0.03, 100, 100)


@compiled
def _pack_point(payload: int, point: Vec, grid: tuple[float, int, int]) -> int:
    step, max_column, max_row = grid
    column = min(max(round(point.real / step), -max_column), max_column) + max_column
    row = min(max(round(point.imag / step), -max_row), max_row) + max_row
    return (payload * (2 * max_column + 1) + column) * (2 * max_row + 1) + row


@compiled
def _unpack_point(payload: int, grid: tuple[float, int, int]) -> tuple[int, Vec]:
    step, max_column, max_row = grid
    payload, row = divmod(payload, 2 * max_row + 1)
    payload, column = divmod(payload, 2 * max_column + 1)
    return payload, complex((column - max_column) * step, (row - max_row) * step)


@compiled
def pack_player(payload: int, player_id: int, pos: Vec, age: int) -> int:
    """Append a player whose `age` is below AGE_COUNT."""
    return (_pack_point(payload, pos, PLAYER_GRID) * PLAYER_ID_COUNT + player_id) * AGE_COUNT + age


@compiled
def unpack_player(payload: int) -> tuple[int, int, Vec, int]:
    """Return the remaining payload, the player id, the position and the age."""
    payload, age = divmod(payload, AGE_COUNT)
    payload, player_id = divmod(payload, PLAYER_ID_COUNT)
    payload, pos = _unpack_point(payload, PLAYER_GRID)
    return payload, player_id, pos, age


@compiled
def pack_ball(payload: int, pos: Vec, vel: Vec, receiver: int) -> int:
    """Append the ball and its receiver."""
    payload = _pack_point(_pack_point(payload, pos, BALL_GRID), vel, VELOCITY_GRID)
    return payload * RECEIVER_COUNT + receiver


@compiled
def unpack_ball(payload: int) -> tuple[int, Vec, Vec, int]:
    """Return the remaining payload, the position, the velocity and the receiver."""
    payload, receiver = divmod(payload, RECEIVER_COUNT)
    payload, vel = _unpack_point(payload, VELOCITY_GRID)
    payload, pos = _unpack_point(payload, BALL_GRID)
    return payload, pos, vel, receiver


@compiled
def encode_message(payload: int, topic: int, message: SayMessage) -> None:
    """Write `payload` and `topic` to `message`, the least significant digit first."""
    value = (payload * TOPIC_COUNT + topic) * CHECK_FACTOR
    for index in range(MESSAGE_LENGTH):
        value, digit = divmod(value, BASE)
        message.text[index] = ALPHABET[digit]
    message.length = MESSAGE_LENGTH


@compiled
def decode_message(message: SayMessage) -> tuple[int, int]:
    """Return the payload and the topic, which may be NO_TOPIC or FOREIGN_TOPIC."""
    if message.length != MESSAGE_LENGTH:
        return 0, NO_TOPIC
    value = 0
    for index in range(MESSAGE_LENGTH - 1, -1, -1):
        digit = int(_DIGITS[message.text[index]])
        if digit < 0:
            return 0, FOREIGN_TOPIC
        value = value * BASE + digit
    if value % CHECK_FACTOR:
        return 0, FOREIGN_TOPIC
    return divmod(value // CHECK_FACTOR, TOPIC_COUNT)
