"""A tokenizer for one datagram that is safe on any input.

Every byte is read through `peek_byte`, which returns END past the last one. An error moves the
position to the end, so every loop terminates and a caller checks `failed` only once, afterwards.
"""

from typing import Annotated

import numpy as np

from agents.game.pitch import TEAM_SIZE
from agents.protocol.tokens import HASH_BASE, HASH_MASK
from learning.compiled import compiled
from learning.records import Array, Record

MAX_DATAGRAM_LENGTH = 8192
MAX_NUMBER = 1e9
MAX_NUMBER_LENGTH = 40  # characters

END = 0
SPACE, OPEN, CLOSE, QUOTE = b' ()"'
PLUS, MINUS, POINT, EXPONENT, ZERO, NINE = b"+-.e09"
_POWERS_OF_TEN = 10.0 ** np.arange(MAX_NUMBER_LENGTH + 1)


class Scanner(Record):
    """A datagram and the read position in it."""

    length: int
    position: int
    failed: bool
    text: Annotated[Array[np.uint8], MAX_DATAGRAM_LENGTH]


@compiled
def peek_byte(scanner: Scanner) -> int:
    """Return the next byte, or END, without consuming it."""
    return int(scanner.text[scanner.position]) if scanner.position < scanner.length else END


@compiled
def require(scanner: Scanner, condition: bool) -> bool:
    """Fail the scan unless `condition` is true. Return `condition`."""
    if not condition:
        scanner.failed, scanner.position = True, scanner.length
    return condition


@compiled
def peek_nonblank(scanner: Scanner) -> int:
    """Skip white space, and return the next byte without consuming it."""
    while END < peek_byte(scanner) <= SPACE:
        scanner.position += 1
    return peek_byte(scanner)


@compiled
def accept_byte(scanner: Scanner, byte: int) -> bool:
    """Consume `byte` if it is next after any white space, and return whether it was."""
    if peek_nonblank(scanner) != byte:
        return False
    scanner.position += 1
    return True


@compiled
def expect_byte(scanner: Scanner, byte: int) -> None:
    """Consume `byte`, or fail the scan."""
    require(scanner, accept_byte(scanner, byte))


@compiled
def read_word(scanner: Scanner) -> int:
    """Consume the next word and return its `hash_token`, or 0 if no word follows."""
    token_hash, byte = 0, peek_nonblank(scanner)
    while byte > CLOSE:  # white space, quotes and parentheses are all lower in ASCII
        token_hash = (token_hash * HASH_BASE + byte) & HASH_MASK
        scanner.position += 1
        byte = peek_byte(scanner)
    return token_hash


@compiled
def read_until(scanner: Scanner, prefix_hash: int, delimiter: int) -> int:
    """Consume through `delimiter`. Return `prefix_hash` extended by the bytes before it."""
    token_hash, byte = prefix_hash, peek_byte(scanner)
    while byte != delimiter and byte != END:
        token_hash = (token_hash * HASH_BASE + byte) & HASH_MASK
        scanner.position += 1
        byte = peek_byte(scanner)
    expect_byte(scanner, delimiter)
    return token_hash


@compiled
def open_list(scanner: Scanner, keyword: int) -> None:
    """Consume `(` and the word whose hash is `keyword`, or fail the scan."""
    require(scanner, accept_byte(scanner, OPEN) and read_word(scanner) == keyword)


@compiled
def close_list(scanner: Scanner) -> None:
    """Consume `)`, or fail the scan."""
    expect_byte(scanner, CLOSE)


@compiled
def skip_list(scanner: Scanner) -> None:
    """Consume the rest of the current list, including its `)`."""
    depth = 1
    while depth > 0 and require(scanner, peek_byte(scanner) != END):
        depth += (peek_byte(scanner) == OPEN) - (peek_byte(scanner) == CLOSE)
        scanner.position += 1


@compiled
def is_at_number(scanner: Scanner) -> bool:
    """Return whether the next token starts like a number."""
    byte = peek_nonblank(scanner)
    return byte == MINUS or ZERO <= byte <= NINE


@compiled
def _read_digits(scanner: Scanner, value: float) -> float:
    """Return `value` with the following digits appended. There must be at least one."""
    start = scanner.position
    while ZERO <= peek_byte(scanner) <= NINE:
        value = 10.0 * value + (peek_byte(scanner) - ZERO)
        scanner.position += 1
    return value if require(scanner, 0 < scanner.position - start <= MAX_NUMBER_LENGTH) else 0.0


@compiled
def _read_sign(scanner: Scanner) -> float:
    byte = peek_byte(scanner)
    scanner.position += byte in (PLUS, MINUS)
    return -1.0 if byte == MINUS else 1.0


@compiled
def read_number(scanner: Scanner) -> float:
    """Consume a number of magnitude at most MAX_NUMBER, or fail the scan and return 0."""
    peek_nonblank(scanner)
    sign = _read_sign(scanner)
    value = _read_digits(scanner, 0.0)
    if peek_byte(scanner) == POINT:
        scanner.position += 1
        start = scanner.position
        value = _read_digits(scanner, value)
        value /= _POWERS_OF_TEN[min(scanner.position - start, MAX_NUMBER_LENGTH)]
    if peek_byte(scanner) == EXPONENT:
        scanner.position += 1
        value *= 10.0 ** min(_read_sign(scanner) * _read_digits(scanner, 0.0), MAX_NUMBER_LENGTH)
    is_delimited = peek_byte(scanner) <= CLOSE
    return sign * value if require(scanner, is_delimited and value <= MAX_NUMBER) else 0.0


@compiled
def read_bounded(scanner: Scanner, low: float, high: float) -> float:
    """Consume a number in [`low`, `high`]. Return `low` on failure, so that it is a safe index."""
    value = read_number(scanner)
    return value if require(scanner, low <= value <= high) else low


@compiled
def read_count(scanner: Scanner) -> int:
    """Consume a number that is not negative."""
    return int(read_bounded(scanner, 0.0, MAX_NUMBER))


@compiled
def read_unum(scanner: Scanner) -> int:
    """Consume a number from 1 to 11."""
    return int(read_bounded(scanner, 1.0, float(TEAM_SIZE)))


@compiled
def read_angle(scanner: Scanner) -> float:
    """Consume a number from -360 to 360."""
    return read_bounded(scanner, -360.0, 360.0)
