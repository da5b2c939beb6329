"""A log file as a byte stream: decompressed, of bounded size, and tolerant of truncation."""

import contextlib
import gzip
import io
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, override

from learning.errors import InputError

MAX_LOG_BYTES = 200_000_000  # decompressed; a JSON log with extra time and a shoot-out has 90 MB
BUFFER_BYTES = 1 << 18
GZIP_MAGIC = b"\x1f\x8b"


@contextlib.contextmanager
def open_log(path: Path) -> Iterator[io.BufferedReader[Any]]:
    """Yield the content of `path`. Any error in the block becomes an InputError that names it."""
    try:
        with path.open("rb") as file:
            _check_size(path.stat().st_size)
            source = gzip.GzipFile(fileobj=file) if file.peek().startswith(GZIP_MAGIC) else file
            yield io.BufferedReader(_BoundedStream(source), BUFFER_BYTES)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    except (gzip.BadGzipFile, zlib.error) as error:
        raise InputError(f"{path}: the gzip data is damaged ({error})") from error
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error


class _BoundedStream(io.RawIOBase):
    def __init__(self, source: io.BufferedIOBase) -> None:
        self._source = source
        self._byte_count = 0

    @override
    def readable(self) -> bool:
        return True

    @override
    def readinto(self, buffer: Any) -> int:
        try:
            size = self._source.readinto1(buffer)
        except EOFError:  # a truncated gzip file, which has given all that it holds
            return 0
        self._byte_count += size
        _check_size(self._byte_count)
        return size


def _check_size(byte_count: int) -> None:
    if byte_count > MAX_LOG_BYTES:
        limit = f"{MAX_LOG_BYTES // 1_000_000} MB"
        raise InputError(f"is larger than the limit of {limit} of uncompressed data")
