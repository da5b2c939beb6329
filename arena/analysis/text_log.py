"""The text game log, versions 4 to 6: one bracketed entry a line."""

import functools
import re
from collections.abc import Iterator
from typing import BinaryIO

import numpy as np

from agents.game.geometry import Vec
from agents.game.numbering import get_player_index
from agents.game.pitch import LEFT, NEITHER, RIGHT
from agents.protocol.scanner import (
    CLOSE,
    MAX_DATAGRAM_LENGTH,
    OPEN,
    Scanner,
    accept_byte,
    close_list,
    expect_byte,
    is_at_number,
    peek_byte,
    peek_nonblank,
    read_count,
    read_number,
    read_unum,
    read_word,
    require,
    skip_list,
)
from agents.protocol.sense_body_parser import decode_side
from arena.analysis.game_log import LogFrame, LoggedDynamics, LoggedPlayer
from arena.analysis.game_log_builder import MAX_ENTRIES, MAX_ENTRY_LENGTH, GameLogBuilder
from learning.compiled import compiled
from learning.errors import InputError
from learning.records import Array, allocate_records

SHOW_PREFIX = b"(show "
PARAMETER = re.compile(r'\((\w+) ([^()"]*)\)')  # a name, and a value that is not a string
# The code of a word of one letter is that letter.
BALL, VIEW, STAMINA, COUNTS = b"bvsc"
COUNTS_BEFORE_TACKLE = 8
WORDS_BEFORE_VELOCITY = 3  # state, x and y
STATE_MASK = 0xFFFFFFFF
# Taking the x of 0x for a zero lets one loop read both `0` and `0x1009`.
HEX_DIGITS = np.array(["0123456789abcdef".find(chr(byte).replace("x", "0")) for byte in range(256)])


def read_lines(stream: BinaryIO) -> Iterator[bytes]:
    """Yield the lines of `stream`. Raise InputError past MAX_ENTRIES or MAX_ENTRY_LENGTH."""
    read_line = functools.partial(stream.readline, MAX_ENTRY_LENGTH + 1)
    for line_number, line in enumerate(iter(read_line, b""), start=1):
        if line_number > MAX_ENTRIES:
            raise InputError(f"has more than the limit of {MAX_ENTRIES} lines")
        if len(line) > MAX_ENTRY_LENGTH:
            limit = f"the limit of {MAX_ENTRY_LENGTH} bytes"
            raise InputError(f"line {line_number} is longer than {limit}")
        yield line


def read_text_log(stream: BinaryIO, builder: GameLogBuilder) -> None:
    """Add the entries in `stream` to `builder`."""
    scanners = allocate_records(Scanner)
    window = np.asarray(scanners)["text"][0].data
    for line_number, line in enumerate(read_lines(stream), start=1):
        if line.startswith(SHOW_PREFIX):
            show = line[len(SHOW_PREFIX) : MAX_DATAGRAM_LENGTH]
            window[: len(show)] = show
            index = builder.get_next_index()
            is_valid = _read_show(scanners, len(show), builder.frames, builder.dynamics, index)
            builder.frame_count += is_valid
        else:
            is_valid = _add_entry(line, builder)
        if not is_valid and line.endswith(b"\n"):  # otherwise the log is truncated here
            raise InputError(f"line {line_number} is damaged")


def _add_entry(line: bytes, builder: GameLogBuilder) -> bool:
    is_player_type = builder.keeps_dynamics and line.startswith(b"(player_type ")
    if not (is_player_type or line.startswith((b"(playmode ", b"(team ", b"(server_param "))):
        return True  # such as a message
    entry = line.rstrip().decode(errors="replace")
    if not entry.endswith(")"):
        return False
    try:
        match entry[1:-1].split(maxsplit=10):
            case ["playmode", _, mode]:
                builder.set_mode(mode)
            case ["team", _, left, right, left_goals, right_goals, *shootout]:
                builder.set_score(int(left_goals), int(right_goals))
                builder.names = {LEFT: left, RIGHT: right}
                if shootout:
                    left_scored, _, right_scored, _ = map(int, shootout)
                    builder.penalties = {LEFT: left_scored, RIGHT: right_scored}
            case ["server_param", *_]:
                builder.set_server_parameters(dict(PARAMETER.findall(entry)))
            case ["player_type", *_]:
                builder.set_player_type(dict(PARAMETER.findall(entry)))
            case _:
                return False
    except KeyError, ValueError:
        return False
    return True


@compiled
def _read_show(
    scanners: Array[Scanner], size: int, frames: np.ndarray, dynamics: np.ndarray, index: int
) -> bool:
    scanner = scanners[0]
    frame: LogFrame = frames[index]
    scanner.length, scanner.position, scanner.failed = size, 0, False
    frame.time = read_count(scanner)
    while accept_byte(scanner, OPEN):
        expect_byte(scanner, OPEN)
        name = read_word(scanner)
        if name == BALL:
            close_list(scanner)
            frame.ball_pos, frame.ball_vel = _read_vector(scanner), _read_vector(scanner)
            close_list(scanner)
        elif require(scanner, decode_side(name) != NEITHER):
            player_index = get_player_index(decode_side(name), read_unum(scanner))
            close_list(scanner)
            start = scanner.position
            _read_player(scanner, frame.players[player_index])
            if len(dynamics) and not scanner.failed:
                scanner.position = start
                _read_dynamics(scanner, dynamics[index, player_index])
    close_list(scanner)
    return not scanner.failed


@compiled
def _read_player(scanner: Scanner, player: LoggedPlayer) -> None:
    read_word(scanner)  # the player type
    player.state = _read_hexadecimal(scanner)
    player.pos = _read_vector(scanner)
    _skip_words(scanner, 2)  # the velocity
    player.body, player.neck = read_number(scanner), read_number(scanner)
    while is_at_number(scanner):  # the pointto target
        read_word(scanner)
    while accept_byte(scanner, OPEN):
        tag = read_word(scanner)
        if tag == VIEW:
            read_word(scanner)  # its quality
            player.view_angle = read_number(scanner)
        elif tag == STAMINA:
            player.stamina = read_number(scanner)
        elif tag == COUNTS:
            _skip_words(scanner, COUNTS_BEFORE_TACKLE)
            player.tackles = read_count(scanner)
        skip_list(scanner)
    close_list(scanner)


@compiled
def _read_dynamics(scanner: Scanner, dynamics: LoggedDynamics) -> None:
    """Read the fields that `_read_player` skips, in a second pass."""
    dynamics.type_id = int(read_number(scanner))
    _skip_words(scanner, WORDS_BEFORE_VELOCITY)
    dynamics.vel = _read_vector(scanner)
    while is_at_number(scanner):
        read_word(scanner)
    while accept_byte(scanner, OPEN):
        if read_word(scanner) == STAMINA:
            read_word(scanner)  # its level
            dynamics.effort, dynamics.recovery = read_number(scanner), read_number(scanner)
            if is_at_number(scanner):  # version 4 has no capacity
                dynamics.capacity = read_number(scanner)
        skip_list(scanner)
    close_list(scanner)


@compiled
def _read_vector(scanner: Scanner) -> Vec:
    return complex(read_number(scanner), read_number(scanner))


@compiled
def _skip_words(scanner: Scanner, count: int) -> None:
    for _ in range(count):
        read_word(scanner)


@compiled
def _read_hexadecimal(scanner: Scanner) -> int:
    value = 0
    peek_nonblank(scanner)
    while peek_byte(scanner) > CLOSE and require(scanner, HEX_DIGITS[peek_byte(scanner)] >= 0):
        value = (16 * value + HEX_DIGITS[peek_byte(scanner)]) & STATE_MASK
        scanner.position += 1
    return value
