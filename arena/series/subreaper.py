"""Runs a command as a child subreaper, which adopts the processes that it orphans.

`python -m arena.series.subreaper [--loopback] COMMAND...` exits after the command's last
descendant, and ends them all when its standard input closes, as it does however its parent dies.
The command's output goes to standard error; standard output gets the `ResourceUsage` as JSON.
"""

import contextlib
import ctypes
import fcntl
import json
import os
import resource
import select
import signal
import socket
import struct
import sys
import time
from typing import NamedTuple

import psutil

PR_SET_CHILD_SUBREAPER = 36  # linux/prctl.h
SIOCSIFFLAGS = 0x8914  # linux/sockios.h
IFF_UP = 1

POLL_SECONDS = 0.05
MEMORY_SAMPLE_SECONDS = 2.0  # reading PSS walks every page table, so it is sampled rarely
GRACE_SECONDS = 2.0  # between SIGTERM and SIGKILL


class ResourceUsage(NamedTuple):
    """The resources that a command and its descendants have used."""

    cpu_seconds: float
    peak_megabytes: float  # proportional set size, summed over the processes


def main(command: list[str]) -> None:
    """Run `command` as the module describes."""
    if command[0] == "--loopback":
        _enable_loopback()
        command = command[1:]
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    peak_bytes = 0
    try:
        _spawn_command(command)
        sample_time = time.monotonic()
        while _has_live_children() and not select.select([sys.stdin], [], [], POLL_SECONDS)[0]:
            if time.monotonic() > sample_time + MEMORY_SAMPLE_SECONDS:
                peak_bytes, sample_time = max(peak_bytes, _measure_pss_bytes()), time.monotonic()
    except KeyboardInterrupt:
        pass
    except OSError as error:
        print(f"cannot run {command[0]}: {error.strerror}", file=sys.stderr)
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        _end_descendants()
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    report = json.dumps(ResourceUsage(usage.ru_utime + usage.ru_stime, peak_bytes / 1e6))
    with contextlib.suppress(BrokenPipeError):
        os.write(1, report.encode())


def _enable_loopback() -> None:
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as udp_socket:
        fcntl.ioctl(udp_socket, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))


def _spawn_command(command: list[str]) -> None:
    streams = [(os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0), (os.POSIX_SPAWN_DUP2, 2, 1)]
    default_signals = [signal.SIGPIPE, signal.SIGINT]
    # A new process group, so that a script's `kill 0` does not reach the subreaper.
    os.posix_spawnp(
        command[0], command, None, file_actions=streams, setpgroup=0, setsigdef=default_signals
    )


def _has_live_children() -> bool:
    """Also reap exited children, which adds their CPU time to RUSAGE_CHILDREN."""
    try:
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass
    except ChildProcessError:
        return False
    return True


def _measure_pss_bytes() -> int:
    total_bytes = 0
    for process in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.Error):
            total_bytes += process.memory_full_info().pss
    return total_bytes


def _end_descendants() -> None:
    _signal_descendants(signal.SIGTERM)
    deadline = time.monotonic() + GRACE_SECONDS
    while _has_live_children():
        if time.monotonic() > deadline:
            _signal_descendants(signal.SIGKILL)
        time.sleep(POLL_SECONDS)


def _signal_descendants(signal_number: signal.Signals) -> None:
    for process in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.Error):
            process.send_signal(signal_number)


if __name__ == "__main__":
    main(sys.argv[1:])
