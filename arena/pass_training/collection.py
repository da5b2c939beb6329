"""Collects trials in batches, so that an interruption loses at most one batch."""

import functools
import random
import time
from pathlib import Path

import numpy as np

from agents.trainer.scenario import ScenarioType
from agents.trainer.trainer import TRIAL_DTYPE, TrialCallback
from arena.executors import ProgressCallback
from arena.pass_training import trial_table
from arena.pass_training.collection_config import CollectionConfig
from arena.pass_training.trial_table import CONFLICT_HINT, TrialTable
from arena.series.models import SEED_LIMIT
from arena.series.server import Kind as ServerKind
from learning.errors import InputError
from learning.outputs import claim_output
lazy from arena.pass_training import counterfactuals, embedded_batch, udp_batch

BATCH_TRIALS = 1000
MAX_SAVE_TIME_FRACTION = 0.1  # of the wall time, for saving an incomplete table
MIN_SAVE_INTERVAL_SECONDS = 5.0


class _TrialBuffer:
    """Accumulates trials, and passes all of them to `save` at intervals."""

    def __init__(self, saved: bytes = b"", save: TrialCallback | None = None) -> None:
        self._records, self._save = bytearray(saved), save
        self._saved_count, self._next_save_time = len(self), 0.0

    def __len__(self) -> int:
        return len(self._records) // TRIAL_DTYPE.itemsize

    def get_trials(self) -> np.ndarray:
        return np.frombuffer(self._records.copy(), TRIAL_DTYPE)

    def extend(self, trials: np.ndarray, progress: ProgressCallback = lambda _: None) -> None:
        self._records.extend(trials.tobytes())
        if (start_time := time.monotonic()) >= self._next_save_time:
            self.flush()
            interval = (time.monotonic() - start_time) / MAX_SAVE_TIME_FRACTION
            self._next_save_time = start_time + max(interval, MIN_SAVE_INTERVAL_SECONDS)
        progress(len(self))

    def flush(self) -> None:
        if self._save and self._saved_count < len(self):
            self._save(self.get_trials())
            self._saved_count = len(self)


def derive_batch_seed(seed: int, first_row: int, stream: int = 0) -> int:
    """Return the seed of the batch that starts at `first_row`. Each `stream` is independent."""
    return int(np.random.default_rng([seed, first_row, stream]).integers(SEED_LIMIT))


def choose_seed(path: Path, stored: TrialTable | None, seed: int | None) -> int:
    """Return the seed of `stored`, which was read from `path`; else `seed`; else a fresh one."""
    if stored is None:
        return random.randrange(SEED_LIMIT) if seed is None else seed
    if seed not in (None, stored.seed):
        message = f"was collected with --seed {stored.seed}, not {seed}"
        raise InputError(f"{path}: {message}; {CONFLICT_HINT}")
    return stored.seed


def collect_batch(
    config: CollectionConfig, count: int, seed: int, progress: ProgressCallback = lambda _: None
) -> np.ndarray:
    """Return `count` trials from one server, or fewer if a match ends first."""
    buffer = _TrialBuffer()
    runner = embedded_batch if config.server == ServerKind.EMBEDDED else udp_batch
    runner.run_trials(config, count, seed, lambda trial: buffer.extend(trial, progress))
    return buffer.get_trials()


def collect_trials(
    config: CollectionConfig, count: int, seed: int, progress: ProgressCallback
) -> np.ndarray:
    """Return exactly `count` trials, without saving them."""
    buffer = _TrialBuffer()
    _fill_buffer(buffer, config, count, seed, 0, progress)
    return buffer.get_trials()


def collect_table(
    path: Path,
    config: CollectionConfig,
    count: int,
    seed: int | None,
    progress: ProgressCallback,
    stream: int = 0,
) -> TrialTable:
    """Create or extend the table at `path` to `count` trials. `choose_seed` resolves `seed`."""
    trial_table.check_suffix(path)
    digest = config.compute_digest()
    with claim_output(path, "a table of trials", lambda _: True):  # `read_trials` checks the type
        stored = trial_table.read_trials(path)
        if stored and stored.digest != digest:
            message = "was collected with other settings, team or code"
            raise InputError(f"{path}: {message}; {CONFLICT_HINT}")
        root_seed = choose_seed(path, stored, seed)
        buffer = _TrialBuffer(
            stored.trials.tobytes() if stored else b"",
            lambda trials: trial_table.write_trials(path, TrialTable(trials, digest, root_seed)),
        )
        if len(buffer) > count:
            raise InputError(f"{path}: already holds {len(buffer)} trials, more than {count}")
        try:
            _fill_buffer(buffer, config, count, root_seed, stream, progress)
        finally:
            buffer.flush()
    return TrialTable(buffer.get_trials(), digest, root_seed)


def _fill_buffer(
    buffer: _TrialBuffer,
    config: CollectionConfig,
    count: int,
    seed: int,
    stream: int,
    progress: ProgressCallback,
) -> None:
    """Add whole batches, so that a resumed table equals an uninterrupted one. A match is one batch.

    An external server never frees a team's slots, so it gets one session, added trial by trial.
    """
    progress(len(buffer))
    if config.scenario.type == ScenarioType.COUNTERFACTUAL and len(buffer) < count:
        batches = [
            counterfactuals.Batch(
                derive_batch_seed(seed, row, stream), min(count - row, BATCH_TRIALS)
            )
            for row in range(len(buffer), count, BATCH_TRIALS)
        ]
        counterfactuals.run_batches(config, batches, lambda trials: buffer.extend(trials, progress))
    while (missing_count := count - len(buffer)) > 0:
        batch_seed = derive_batch_seed(seed, len(buffer), stream)
        if config.external_server:
            on_trial = functools.partial(buffer.extend, progress=progress)
            udp_batch.run_trials(config, missing_count, batch_seed, on_trial)
            if len(buffer) < count:
                raise InputError(f"the server ended the match after {len(buffer)} trials")
        else:
            size = min(missing_count, BATCH_TRIALS)
            trials = collect_batch(config, size, batch_seed, lambda n: progress(len(buffer) + n))
            if not len(trials):
                raise InputError("a whole match produced no pass")
            buffer.extend(trials)
