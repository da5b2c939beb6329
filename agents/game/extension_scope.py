"""The scope of one scored match, in which an exception in an extension invalidates the result.

This module imports no compiled code, so the process that supervises a UDP match can use it.
"""

import contextlib
import mmap
import re
from collections.abc import Iterator
from contextvars import ContextVar
from typing import Any

from learning.errors import InputError

MAX_MESSAGE_BYTES = 500
ERROR_PREFIX = "extension error: "
_ERROR_LINE = re.compile(rf"{ERROR_PREFIX}\S.*, for player \d+ at time \d+, raised .*")


class ExtensionError(InputError):
    """An extension raised during a match, so the match must not be scored."""


class MatchScope:
    """The extensions' state in one match, and the first error, which forked players share."""

    def __init__(self) -> None:
        self.instances: dict[object, Any] = {}
        self._message = mmap.mmap(-1, MAX_MESSAGE_BYTES)

    def __deepcopy__(self, _memo: object) -> MatchScope:
        return MatchScope()  # only a match without extensions can be copied

    def record_error(self, message: str) -> None:
        """Keep `message` unless an error is already recorded."""
        if not self._message[0]:
            content = message.encode(errors="replace")[:MAX_MESSAGE_BYTES]
            self._message[: len(content)] = content

    def get_error(self) -> str:
        """Return the first error's message, or an empty string."""
        return self._message[:].rstrip(b"\0").decode(errors="replace")


current_scope: ContextVar[MatchScope | None] = ContextVar("current_scope", default=None)


@contextlib.contextmanager
def supervise_extensions(scope: MatchScope | None = None) -> Iterator[None]:
    """Run one match in the block. Raise ExtensionError after it if an extension raised.

    Each extension starts a new `scope` with fresh globals, so no match affects a later one. The
    block covers this thread and the processes that it forks.
    """
    scope = scope or MatchScope()
    with current_scope.set(scope):
        yield
    if message := scope.get_error():
        raise ExtensionError(message)


def find_extension_error(output: str) -> str | None:
    """Return the first extension error in the `output` of `formica team`, if there is one."""
    found = _ERROR_LINE.search(output)
    return found[0][:MAX_MESSAGE_BYTES] if found else None
