"""One measured number, and the timer that most benchmarks use."""

import time
from collections.abc import Callable
from typing import NamedTuple


class Measurement(NamedTuple):
    """One row of `formica bench`."""

    name: str
    value: float
    unit: str


def measure_cpu_seconds(work: Callable[[], object], repeat_count: int = 1) -> float:
    """Return the mean CPU seconds of `work`, after one run that loads its compiled code."""
    work()
    start = time.process_time()
    for _ in range(repeat_count):
        work()
    return (time.process_time() - start) / repeat_count
