"""Sets of indices as arrays of 64-bit words, so that one instruction processes 64 of them."""

from typing import Any

import numpy as np
from numba import int64
from numba.extending import intrinsic, overload
from numpy.typing import NDArray

from learning.compiled import compiled

Bitset = NDArray[np.uint64]  # with two dimensions, an array of sets

WORD_BITS = 64
ONE = np.uint64(1)  # a plain 1 would turn the arithmetic into signed or floating-point


def pack_bits(flags: NDArray[np.bool_]) -> Bitset:
    """Return the set of the indices at which `flags` is true."""
    padded = np.pad(flags, (0, -len(flags) % WORD_BITS))
    return np.packbits(padded, bitorder="little").view("<u8")


def popcount(word: np.uint64) -> int:
    """Return the number of set bits. Compiled, this is one instruction."""
    return int(word).bit_count()


@intrinsic  # type: ignore[untyped-decorator]
def _ctpop(_context: Any, word: Any) -> Any:
    return int64(word), lambda _context, builder, _signature, words: builder.ctpop(words[0])


@overload(popcount)
def _compile_popcount(word):  # type: ignore[no-untyped-def]
    return lambda word: _ctpop(word)


@compiled
def find_lowest_bit(word: np.uint64) -> int:
    """Return the index, 0 to 63, of the lowest set bit of a non-zero `word`."""
    return popcount(~word & (word - ONE))


@compiled
def count_intersection(first: Bitset, second: Bitset) -> int:
    """Return the number of indices that are in both sets."""
    count = 0
    for index in range(len(first)):
        count += popcount(first[index] & second[index])
    return count


@compiled
def copy_bitset(target: Bitset, source: Bitset) -> None:
    """Copy `source` to `target`. A slice assignment would allocate."""
    for index in range(len(target)):
        target[index] = source[index]


@compiled
def add_rows(bitsets: Bitset, bins: NDArray[np.uint8], bit_indices: NDArray[np.int64]) -> None:
    """For each row, set the bit `bit_indices[row]` in `bitsets[bins[row]]`."""
    for row in range(len(bins)):
        word_index, bit = bit_indices[row] // WORD_BITS, bit_indices[row] % WORD_BITS
        bitsets[bins[row], word_index] |= ONE << np.uint64(bit)
