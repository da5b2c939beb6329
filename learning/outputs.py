"""Protection of the files that commands write: no data loss, and one writer at a time."""

import contextlib
import stat
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from learning.errors import InputError
from learning.files import TEMPORARY_PREFIX, lock_temporary_file, remove_stale_files


@contextlib.contextmanager
def claim_output(
    path: Path, kind: str, is_kind: Callable[[Path], object], inputs: Iterable[Path] = ()
) -> Iterator[None]:
    """Lock the output file `path` for the block. Enter it before the work starts.

    Raise InputError if `path` is not writable, is locked by another command, or is one of
    `inputs`. An existing `path` must be a regular file that is empty or of the `kind` that the
    command writes, such as "a rule list": `is_kind(path)` is true and raises no ValueError.
    """
    with contextlib.ExitStack() as stack:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            remove_stale_files(path.parent)
            lock_path = path.with_name(f"{TEMPORARY_PREFIX}lock.{path.name}")
            stack.enter_context(lock_temporary_file(lock_path))
            if path.exists(follow_symlinks=False):
                _check_replaceable(path, kind, is_kind, inputs)
        except BlockingIOError:
            raise InputError(f"{path}: another command is writing this file") from None
        except OSError as error:
            raise InputError(f"{path}: cannot be written: {error.strerror}") from error
        yield


def _check_replaceable(
    path: Path, kind: str, is_kind: Callable[[Path], object], inputs: Iterable[Path]
) -> None:
    status = path.lstat()
    if not stat.S_ISREG(status.st_mode):
        raise InputError(f"{path}: is not a regular file: choose another output path")
    if any(source.exists() and path.samefile(source) for source in inputs):
        raise InputError(f"{path}: is an input of this command: choose another output path")
    with contextlib.suppress(ValueError):
        if not status.st_size or is_kind(path):
            return
    raise InputError(f"{path}: exists and is not {kind}: delete it or choose another output path")
