"""Text formatting for compiled code, in which `str.format` would allocate."""

from collections.abc import Iterable
from typing import Annotated

import numba
import numpy as np
from numba.cpython.unicode import _get_code_point

from agents.protocol.scanner import END, MINUS, POINT, ZERO
from arena.simulator.rounding import compute_six_digit_scale
from learning.compiled import compiled
from learning.records import Array, Record, allocate_records

BUFFER_BYTES = 2**20  # a full trace of the longest shows or commands takes under 800 kB
MAX_PRINTED_NUMBER = 1e15
PLACEHOLDER = ord("%")
ByteArray = np.ndarray

# In compiled code `text[index]` allocates a string, and numba has no public alternative.
_get_code = (lambda text, index: ord(text[index])) if numba.config.DISABLE_JIT else _get_code_point


class TextBuffer(Record):
    """Output text. What does not fit is dropped."""

    size: int
    text: Annotated[Array[np.uint8], BUFFER_BYTES]


class TextWriter:
    """Owns a TextBuffer for compiled code to write to."""

    def __init__(self) -> None:
        self.buffers = allocate_records(TextBuffer)
        self._size, self._text = (np.asarray(self.buffers)[name] for name in ("size", "text"))

    def take_text(self) -> memoryview:
        """Empty the buffer and return its text, which is valid until the next write."""
        size, self._size[0] = self._size[0], 0
        return self._text[0, :size].data


def encode_table(texts: Iterable[str]) -> ByteArray:
    """Return `texts` as rows that are padded with zeros."""
    padded = np.array([text.encode() for text in texts], "S")
    return padded.view(np.uint8).reshape(len(padded), -1)


@compiled
def _write_byte(out: TextBuffer, byte: int) -> None:
    """Append `byte`."""
    if out.size < BUFFER_BYTES:
        out.text[out.size] = byte
        out.size += 1


@compiled
def write_bytes(out: TextBuffer, text: ByteArray | Array[np.uint8]) -> None:
    """Append `text` without its padding."""
    for byte in text:
        if byte != END:
            _write_byte(out, int(byte))


@compiled
def write_text(out: TextBuffer, text: str) -> None:
    """Append `text`, which is ASCII."""
    for index in range(len(text)):
        _write_byte(out, _get_code(text, index))


@compiled
def write_format(out: TextBuffer, template: str, *numbers: float) -> None:
    """Append `template` with each `%` replaced by one of `numbers`: all int or all float."""
    number_index = 0
    for index in range(len(template)):
        byte = _get_code(template, index)
        if byte == PLACEHOLDER:
            _write_number(out, float(numbers[number_index]))
            number_index += 1
        else:
            _write_byte(out, byte)


@compiled
def _write_number(out: TextBuffer, value: float) -> None:
    """Append six significant digits, like the server, but never an exponent."""
    magnitude = abs(value) if abs(value) < MAX_PRINTED_NUMBER else MAX_PRINTED_NUMBER
    scale = 1.0 if magnitude == int(magnitude) else compute_six_digit_scale(magnitude)
    digits, unit = int(np.rint(magnitude * scale)), int(scale)
    if value < 0.0 and digits:
        _write_byte(out, MINUS)
    while unit > 1 and digits % 10 == 0:
        digits, unit = digits // 10, unit // 10
    start = out.size
    while digits or unit:  # from the last digit to the first
        _write_byte(out, ZERO + digits % 10)
        if unit == 10:
            _write_byte(out, POINT)
        digits, unit = digits // 10, unit // 10
    end = out.size - 1
    while start < end:
        out.text[start], out.text[end] = out.text[end], out.text[start]
        start, end = start + 1, end - 1
