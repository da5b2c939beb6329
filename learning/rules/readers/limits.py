"""The limit on the memory to which a compressed or sparse file may expand."""

from learning.errors import InputError

MIN_EXPANSION_BYTES = 256_000_000  # the limit for a small file
MAX_EXPANSION_RATIO = 100  # the limit for a large file, relative to its size
BYTES_PER_CELL = 8
OVERHEAD_BYTES_PER_ROW = 64  # labels, weights and indices


def get_expansion_limit(file_size: int) -> int:
    """Return the number of bytes to which a compressed or sparse file may expand."""
    return max(MIN_EXPANSION_BYTES, MAX_EXPANSION_RATIO * file_size)


def estimate_table_bytes(row_count: int, column_count: int) -> int:
    """Return the memory that a table of this shape occupies."""
    return row_count * (column_count * BYTES_PER_CELL + OVERHEAD_BYTES_PER_ROW)


def check_expansion(byte_count: int, file_size: int) -> None:
    """Raise InputError if a file of `file_size` bytes may not expand to `byte_count`."""
    if byte_count > (limit := get_expansion_limit(file_size)):
        raise InputError(
            f"expands past the limit of {limit} bytes for a file of its size; save it as CSV"
        )
