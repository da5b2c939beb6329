"""The overhead of a series, and how it scales with jobs."""

import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from agents.player.team import DEFAULT_TEAM
from arena.bench._measurement import Measurement
from arena.series.series_builder import build_series
from arena.series.series_runner import RunOptions, run_series
from arena.series.server import Kind
from arena.series.store import SeriesStore


def measure() -> Iterator[Measurement]:
    """Yield the wall time per match of short and of full matches."""
    _time_series(1, jobs=1, half_time=1)  # loads the compiled code
    for match_count in (10, 100):
        milliseconds = 1000 * _time_series(match_count, jobs=1, half_time=1)
        yield Measurement(f"series of {match_count} 20-cycle matches", milliseconds, "ms a match")
    serial, parallel = (_time_series(4, jobs, half_time=300) for jobs in (1, 2))
    yield Measurement("series of full matches, one job", serial, "s a match")
    yield Measurement("speed-up of two jobs over one", serial / parallel, "times")


def _time_series(match_count: int, jobs: int, half_time: int) -> float:
    """Return the wall seconds per match."""
    options = {"server::half_time": str(half_time)}
    series = build_series(Kind.EMBEDDED, DEFAULT_TEAM, options=options, seed=0)
    with tempfile.TemporaryDirectory() as directory:
        store, start_time = SeriesStore(Path(directory)), time.perf_counter()
        run_series(series, RunOptions(match_count, jobs, log_count=0), store, lambda line: None)
        return (time.perf_counter() - start_time) / match_count
