"""Atomic writes, which leave no temporary file behind."""

import contextlib
import fcntl
import os
import secrets
from collections.abc import Iterator
from pathlib import Path

from learning.errors import InputError

TEMPORARY_PREFIX = ".formica-"


@contextlib.contextmanager
def replace_atomically(path: Path) -> Iterator[Path]:
    """Yield a temporary path that replaces `path` when the block completes.

    The temporary file exists, is empty, and has the suffix of `path`. Write to it in place: it is
    locked, which distinguishes it from the temporary file of a killed process.
    """
    temporary_path = path.with_name(f"{TEMPORARY_PREFIX}{secrets.token_hex(4)}.{path.name}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        remove_stale_files(path.parent)
        with lock_temporary_file(temporary_path, wait=True) as descriptor:
            yield temporary_path
            os.fsync(descriptor)
            temporary_path.replace(path)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror or error}") from error


@contextlib.contextmanager
def lock_temporary_file(path: Path, wait: bool = False) -> Iterator[int]:
    """Create and lock `path`, yield its descriptor, and delete it afterwards.

    Raise BlockingIOError if it is already locked, unless `wait` is true.
    """
    while True:
        with path.open("ab") as file:
            fcntl.flock(file, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
            if os.fstat(file.fileno()).st_nlink:  # else its previous owner has just deleted it
                try:
                    yield file.fileno()
                finally:
                    path.unlink(missing_ok=True)
                return


def remove_stale_files(directory: Path) -> None:
    """Delete the temporary files that killed processes left in `directory`."""
    for path in directory.glob(f"{TEMPORARY_PREFIX}*"):
        with contextlib.suppress(OSError), lock_temporary_file(path):
            pass


def write_text(path: Path, text: str) -> None:
    """Write `text` to `path` atomically, in UTF-8."""
    with replace_atomically(path) as scratch:
        scratch.write_text(text, encoding="utf-8")
