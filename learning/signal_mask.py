"""Blocking signals around a fork, so that none is lost."""

import contextlib
import signal
from collections.abc import Iterator

TERMINATION_SIGNALS = {signal.SIGINT, signal.SIGTERM, signal.SIGHUP}


@contextlib.contextmanager
def block_signals() -> Iterator[None]:
    """Block TERMINATION_SIGNALS. Python discards what a handler raises during at-fork hooks.

    The child sets its own handlers, and then calls `unblock_signals`.
    """
    signal.pthread_sigmask(signal.SIG_BLOCK, TERMINATION_SIGNALS)
    try:
        yield
    finally:
        unblock_signals()


def unblock_signals() -> None:
    """Deliver TERMINATION_SIGNALS again, including any that are pending."""
    signal.pthread_sigmask(signal.SIG_UNBLOCK, TERMINATION_SIGNALS)
