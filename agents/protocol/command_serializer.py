"""A player's command as one datagram, which is valid for any field values."""

import math
import string
from typing import Annotated

import numpy as np

from agents.game.command import (
    ATTENTION_OFF,
    MAX_MESSAGE_LENGTH,
    BodyCommandType,
    Command,
    SayMessage,
    ViewWidth,
)
from agents.game.geometry import clamp
from agents.game.numbering import is_valid_unum
from agents.protocol.scanner import CLOSE, END, MINUS, POINT, SPACE, ZERO
from learning.compiled import compiled
from learning.records import Array, Record

MAX_ARGUMENT = 9999.0  # the server clamps each argument to much less
STEPS_PER_UNIT = 1000
MAX_COMMAND_LENGTH = 512  # all commands together, at their longest, take under 350 bytes

SAY_ALPHABET = string.ascii_letters + string.digits + " ().+-*/?<>_"
_IS_SAYABLE = np.array([chr(byte) in SAY_ALPHABET for byte in range(256)])


class CommandDatagram(Record):
    """The output buffer."""

    length: int
    text: Annotated[Array[np.uint8], MAX_COMMAND_LENGTH]


@compiled
def write_command(output: CommandDatagram, command: Command, appends_done: bool) -> int:
    """Fill `output` and return its length with the final NUL, or 0 if there is nothing to send."""
    output.length = 0
    _write_body_command(output, command)
    _write_sensor_commands(output, command)
    if command.point_distance > 0.0:
        _write_list(output, b"(pointto", (command.point_distance, command.point_direction))
    if _is_sayable(command.say):
        _write_text(output, b'(say "')
        for index in range(command.say.length):
            _write_byte(output, command.say.text[index])  # type: ignore[arg-type]
        _write_text(output, b'")')
    if appends_done:
        _write_text(output, b"(done)")
    if output.length:
        _write_byte(output, END)
    return output.length


@compiled
def _write_body_command(output: CommandDatagram, command: Command) -> None:
    action, left, right = command.action, command.left, command.right
    if action == BodyCommandType.DASH:
        if left.power == right.power and left.direction == right.direction:
            _write_list(output, b"(dash", (left.power, left.direction))
        else:
            _write_list(output, b"(dash (l", (left.power, left.direction))
            _write_list(output, b" (r", (right.power, right.direction))
            _write_byte(output, CLOSE)
    elif action == BodyCommandType.TURN:
        _write_list(output, b"(turn", (command.direction,))
    elif action == BodyCommandType.KICK:
        _write_list(output, b"(kick", (command.power, command.direction))
    elif action == BodyCommandType.CATCH:
        _write_list(output, b"(catch", (command.direction,))
    elif action == BodyCommandType.MOVE:
        _write_list(output, b"(move", (command.spot.real, command.spot.imag))
    elif action == BodyCommandType.TACKLE:
        _write_text(output, b"(tackle")
        _write_number(output, command.direction)
        if command.foul:
            _write_text(output, b" on")
        _write_byte(output, CLOSE)


@compiled
def _write_sensor_commands(output: CommandDatagram, command: Command) -> None:
    if command.neck != 0.0:
        _write_list(output, b"(turn_neck", (command.neck,))
    # change_view precedes change_focus, because the server clamps the focus to the view cone.
    if command.view_width == ViewWidth.NARROW:
        _write_text(output, b"(change_view narrow)")
    elif command.view_width == ViewWidth.NORMAL:
        _write_text(output, b"(change_view normal)")
    elif command.view_width == ViewWidth.WIDE:
        _write_text(output, b"(change_view wide)")
    if command.focus_distance != 0.0 or command.focus_direction != 0.0:
        _write_list(output, b"(change_focus", (command.focus_distance, command.focus_direction))
    if command.attention == ATTENTION_OFF:
        _write_text(output, b"(attentionto off)")
    elif is_valid_unum(command.attention):
        _write_list(output, b"(attentionto our", (float(command.attention),))


@compiled
def _is_sayable(message: SayMessage) -> bool:
    """Check every character: after a syntax error the server would ignore the final `(done)`."""
    if not 0 < message.length <= MAX_MESSAGE_LENGTH:
        return False
    for index in range(message.length):
        if not _IS_SAYABLE[message.text[index]]:
            return False
    return True


@compiled
def _write_list(output: CommandDatagram, prefix: bytes, arguments: tuple[float, ...]) -> None:
    _write_text(output, prefix)
    for argument in arguments:
        _write_number(output, argument)
    _write_byte(output, CLOSE)


@compiled
def _write_number(output: CommandDatagram, value: float) -> None:
    """Write a space, then `value` with at most three decimals. NaN is written as 0."""
    value = 0.0 if math.isnan(value) else clamp(value, -MAX_ARGUMENT, MAX_ARGUMENT)
    steps = int(abs(value) * STEPS_PER_UNIT + 0.5)
    _write_byte(output, SPACE)
    if value < 0.0 and steps:
        _write_byte(output, MINUS)
    divisor = STEPS_PER_UNIT
    while 10 * divisor <= steps:
        divisor *= 10
    while steps or divisor >= STEPS_PER_UNIT:
        if 10 * divisor == STEPS_PER_UNIT:
            _write_byte(output, POINT)
        _write_byte(output, ZERO + steps // divisor)
        steps %= divisor
        divisor //= 10


@compiled
def _write_text(output: CommandDatagram, text: bytes) -> None:
    for index in range(len(text)):
        output.text[output.length + index] = text[index]
    output.length += len(text)


@compiled
def _write_byte(output: CommandDatagram, byte: int) -> None:
    output.text[output.length] = byte
    output.length += 1
