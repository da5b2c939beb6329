"""Trials from a fresh interpreter, which may fork because it has none of this one's threads."""

import functools
from collections.abc import Callable
from pathlib import Path

import numpy as np

from agents.trainer.trainer import TRIAL_DTYPE, TrialCallback
from arena.series import isolation
from arena.series.scratch import make_scratch_directory
from learning.errors import InputError

TrialSource = Callable[[TrialCallback], None]  # picklable; it passes trials to its argument


def stream_trials(
    source: TrialSource, on_trials: TrialCallback, is_private: bool = False, group_size: int = 1
) -> None:
    """Run `source` by `isolation.call`. All groups of trials but the last have `group_size`."""
    group_bytes = group_size * TRIAL_DTYPE.itemsize
    with make_scratch_directory() as directory, (directory / "trials").open("w+b", 0) as spool:
        path = Path(spool.name)

        def read_spool(min_bytes: int) -> None:
            while path.stat().st_size - spool.tell() >= min_bytes:
                on_trials(np.frombuffer(spool.read(group_bytes), TRIAL_DTYPE))

        poll = functools.partial(read_spool, group_bytes)
        try:
            isolation.call(_write_spool, source, path, private=is_private, on_poll=poll)
        except ChildProcessError as error:
            raise InputError(str(error)) from error
        read_spool(TRIAL_DTYPE.itemsize)


def _write_spool(source: TrialSource, path: Path) -> None:
    with path.open("ab", 0) as spool:

        def write_trials(trials: np.ndarray) -> None:
            spool.write(trials.tobytes())

        source(write_trials)
