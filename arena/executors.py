"""The job loop, and where its jobs run: in forked processes, or on a Dask cluster."""

import abc
import contextlib
import logging
import multiprocessing.connection
import os
import signal
import sys
import threading
import time
import traceback
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent import futures
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any, NamedTuple, override

lazy import distributed

from learning.errors import InputError
from learning.signal_mask import block_signals, unblock_signals

ProgressCallback = Callable[[int], None]  # receives the number of finished items
ProgressFactory = Callable[[str, int], ProgressCallback]  # starts a bar, given its title and total

TERMINATE_TIMEOUT_SECONDS = 10  # for a job to end its subprocesses
CONNECT_TIMEOUT_SECONDS = 10
WORKER_TIMEOUT_SECONDS = 60  # for a Dask cluster to have a worker
REPLY_TIMEOUT_SECONDS = 60  # for its scheduler to reply
POLL_SECONDS = 1
DASK_LOGGERS = ("distributed.batched", "distributed.client", "distributed.core")


class ExecutorConfig(NamedTuple):
    """The number of parallel local jobs (by default one per core), or a Dask scheduler."""

    jobs: int | None = None
    scheduler: str | None = None


class Executor[Job, Result](contextlib.AbstractContextManager["Executor[Job, Result]"]):
    """Applies `function` to jobs in other processes. Leaving its `with` block abandons them.

    If a job's process dies, its result is `on_crash(cause)`. Exceptions propagate.
    """

    def __init__(self, function: Callable[[Job], Result], on_crash: Callable[[str], Result]):
        self._function, self._on_crash = function, on_crash

    @abc.abstractmethod
    def get_capacity(self) -> int:
        """Return the number of jobs that can run at once."""

    @abc.abstractmethod
    def submit(self, job: Job) -> None:
        """Start `job`."""

    @abc.abstractmethod
    def wait_for_result(self) -> tuple[Job, Result]:
        """Return the next job that finishes, with its result."""

    def run_jobs(self, pending: deque[Job]) -> Iterator[tuple[Job, Result]]:
        """Yield each job with its result as it finishes. The caller may add to `pending`."""
        running_count = 0
        while pending or running_count:
            while pending and running_count < self.get_capacity():
                self.submit(pending.popleft())
                running_count += 1
            yield self.wait_for_result()
            running_count -= 1

    def map_jobs(self, jobs: Sequence[Job], progress: ProgressCallback) -> list[Result]:
        """Return the results in the order of `jobs`, which must be hashable and distinct."""
        results = {}
        for job, result in self.run_jobs(deque(jobs)):
            results[job] = result
            progress(len(results))
        return [results[job] for job in jobs]


class ForkExecutor[Job, Result](Executor[Job, Result]):
    """Forks for each job, so that it inherits the loaded code and cannot affect the next job.

    The calling process must have no other thread: a child would inherit the locks that it holds.
    """

    def __init__(
        self, function: Callable[[Job], Result], on_crash: Callable[[str], Result], capacity: int
    ) -> None:
        super().__init__(function, on_crash)
        self._capacity = capacity
        self._running: dict[Any, tuple[Job, BaseProcess]] = {}  # by the result's pipe

    @override
    def __exit__(self, *_: object) -> None:
        for _job, process in self._running.values():
            process.terminate()
        for receiver, (_job, process) in self._running.items():
            process.join(TERMINATE_TIMEOUT_SECONDS)
            process.kill()
            process.join()
            receiver.close()

    @override
    def get_capacity(self) -> int:
        return self._capacity

    @override
    def submit(self, job: Job) -> None:
        context = multiprocessing.get_context("fork")
        receiver, sender = context.Pipe(duplex=False)
        process = context.Process(target=self._run_child, args=(job, sender), daemon=True)
        with block_signals():  # on an interrupt, `__exit__` must find the process in `_running`
            process.start()
            sender.close()
            self._running[receiver] = job, process

    @override
    def wait_for_result(self) -> tuple[Job, Result]:
        receiver: Any = multiprocessing.connection.wait(list(self._running))[0]
        job, process = self._running[receiver]
        try:
            result = receiver.recv()
        except EOFError, OSError:
            result = None
        process.join()
        receiver.close()
        del self._running[receiver]
        if isinstance(result, Exception):
            raise result
        if result is None:
            result = self._on_crash(f"its process died with status {process.exitcode}")
        return job, result

    def _run_child(self, job: Job, sender: Connection) -> None:
        threading.Thread(target=_exit_with_parent, daemon=True).start()
        os.setpgid(0, 0)  # Ctrl-C must reach only the parent, which terminates its jobs
        signal.signal(signal.SIGINT, lambda *_: None)
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        unblock_signals()
        try:
            sender.send(self._function(job))
        except Exception as error:
            error.add_note(traceback.format_exc())
            sender.send(error)


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)


class DaskExecutor[Job, Result](Executor[Job, Result]):
    """Runs jobs on a Dask cluster, whose scheduler reassigns the job of a lost worker."""

    def __init__(
        self, function: Callable[[Job], Result], on_crash: Callable[[str], Result], address: str
    ) -> None:
        super().__init__(function, on_crash)
        try:
            self._client: Any = distributed.Client(address, timeout=CONNECT_TIMEOUT_SECONDS)
        except ImportError as error:
            raise InputError("--scheduler needs Dask: pip install 'formica2d[dask]'") from error
        except (OSError, ValueError) as error:
            raise InputError(f"no Dask scheduler answers at {address}: {error}") from error
        for name in DASK_LOGGERS:  # they log tracebacks for errors that this class reports itself
            logging.getLogger(name).setLevel(logging.CRITICAL)
        # Its futures complete only once the result has arrived, so reading one never blocks.
        self._executor, self._address = self._client.get_executor(pure=False), address
        self._running: dict[futures.Future[Result], Job] = {}
        self._disconnected = InputError(f"lost the connection to the Dask scheduler at {address}")

    @override
    def __exit__(self, *_: object) -> None:
        with contextlib.suppress(OSError):
            self._client.close()

    @override
    def get_capacity(self) -> int:
        return max(1, self._count_worker_threads())

    @override
    def submit(self, job: Job) -> None:
        self._running[self._call_scheduler(self._executor.submit, self._function, job)] = job

    @override
    def wait_for_result(self) -> tuple[Job, Result]:
        future = self._wait_for_future()
        job = self._running.pop(future)
        if future.cancelled():
            raise self._disconnected
        try:
            return job, future.result()
        except distributed.KilledWorker:
            return job, self._on_crash("each worker that ran it died")

    def _wait_for_future(self) -> futures.Future[Result]:
        """Return a completed future, or raise InputError if the cluster stays without workers."""
        message, deadline = f"Dask scheduler at {self._address} has no workers", None
        while True:
            if done := futures.wait(self._running, POLL_SECONDS, futures.FIRST_COMPLETED).done:
                return done.pop()
            if self._count_worker_threads():
                deadline = None
            elif deadline is None:
                deadline = time.monotonic() + WORKER_TIMEOUT_SECONDS
                print(f"The {message}: waiting {WORKER_TIMEOUT_SECONDS} s", file=sys.stderr)
            elif time.monotonic() > deadline:
                raise InputError(f"the {message}: start one with `dask worker {self._address}`")

    def _count_worker_threads(self) -> int:
        counts = self._call_scheduler(self._client.nthreads, callback_timeout=REPLY_TIMEOUT_SECONDS)
        return sum(counts.values())

    def _call_scheduler(self, method: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        """Call `method`. Raise InputError if the client is disconnected, before or meanwhile."""
        if self._client.status != "running":
            raise self._disconnected
        try:
            return method(*args, **kwargs)
        except Exception as error:  # a closing client raises several unrelated types
            if isinstance(error, OSError) or self._client.status != "running":
                raise self._disconnected from error
            raise


def create_executor[Job, Result](
    function: Callable[[Job], Result], on_crash: Callable[[str], Result], config: ExecutorConfig
) -> Executor[Job, Result]:
    """Return the executor that `config` selects."""
    if config.scheduler:
        return DaskExecutor(function, on_crash, config.scheduler)
    return ForkExecutor(function, on_crash, config.jobs or os.process_cpu_count() or 1)
