"""Directory locks, and temporary directories that do not outlast a killed process for long."""

import contextlib
import fcntl
import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

SCRATCH_PREFIX = "formica-scratch-"


@contextlib.contextmanager
def lock_directory(directory: Path, wait: bool = False) -> Iterator[None]:
    """Lock `directory` for the block. Raise BlockingIOError if it is locked, unless `wait`."""
    descriptor = os.open(directory, os.O_RDONLY | os.O_DIRECTORY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
        yield
    finally:
        os.close(descriptor)


@contextlib.contextmanager
def make_scratch_directory() -> Iterator[Path]:
    """Yield a temporary directory, after deleting those that killed processes left."""
    remove_stale_directories()
    with contextlib.ExitStack() as stack:
        directory = None
        while not (directory and directory.exists()):  # until it is locked, it looks stale
            directory = Path(tempfile.mkdtemp(prefix=SCRATCH_PREFIX))
            with contextlib.suppress(FileNotFoundError):
                stack.enter_context(lock_directory(directory, wait=True))
        stack.callback(shutil.rmtree, directory, ignore_errors=True)
        yield directory


def remove_stale_directories() -> None:
    """Delete this user's scratch directories that no process has locked."""
    for directory in Path(tempfile.gettempdir()).glob(f"{SCRATCH_PREFIX}*"):
        with contextlib.suppress(OSError):
            if directory.lstat().st_uid == os.getuid():
                with lock_directory(directory):
                    shutil.rmtree(directory)
