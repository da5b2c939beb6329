"""Starts rcssserver, or the embedded server over UDP, with its own ports and directory."""

import contextlib
import enum
import fcntl
import itertools
import os
import random
import re
import shutil
import socket
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from arena.series import isolation
from arena.series.processes import FORMICA_COMMAND, Kept
from learning.errors import InputError

# As in arena.simulator.options, which would load numba into the process that supervises a match.
Options = dict[str, str]

HOST = "127.0.0.1"
STANDARD_PORT = 6000
SPARE_PORTS = range(10_000, 30_000, 3)  # below Linux's ephemeral ports
MAX_PORT_ATTEMPTS = 100
POLL_SECONDS = 0.05
START_TIMEOUT_SECONDS = 900  # the embedded server may have to compile first
CLOCK_LAG_SECONDS = 0.03  # time(), rcssserver's seed, lags the true clock by up to a kernel tick
MAX_ERROR_LENGTH = 300

_SEED = re.compile(r"Simulator Random Seed: (\d+)")
_PLAYER_JOINED = re.compile(r"^A new \(v\d+\) player \((\S+) \d+\) connected", re.MULTILINE)
_BANNER = re.compile(r"rcssserver-|Copyright|2000 - |Trying to create|Created conf|\s*$")


class Kind(enum.StrEnum):
    """A server implementation."""

    EMBEDDED = "embedded"
    RCSSSERVER = "rcssserver"


class ServerAddress(NamedTuple):
    """The host and ports of a running server."""

    host: str
    port: int  # for players
    trainer_port: int

    @property
    def coach_port(self) -> int:
        """The port for online coaches, by convention 2 above the players'."""
        return self.port + 2


class ServerProcess(Kept):
    """A running server. Its logs are `match.rcg` and `match.rcl` in `directory`."""

    host = HOST

    def __init__(self, kind: Kind, directory: Path, options: Options, port: int) -> None:
        self.port, self.trainer_port, self.coach_port = port, port + 1, port + 2
        self.text_log = directory / "match.rcl"
        # These options keep parallel servers apart, so they override the configuration.
        ports = {"port": port, "coach_port": self.trainer_port, "olcoach_port": self.coach_port}
        log = {"dir": f"'{directory}'", "fixed": "true", "fixed_name": "match", "compression": "0"}
        logs = {f"{name}_log_{key}": log[key] for name in ("game", "text") for key in log}
        options = options | {f"server::{key}": str(value) for key, value in (ports | logs).items()}
        program = [*FORMICA_COMMAND, "server"] if kind == Kind.EMBEDDED else [find_rcssserver()]
        command = [*program, *(f"{name}={value}" for name, value in options.items())]
        environment = {"RCSS_CONF_DIR": str(directory / "conf")}  # instead of ~/.rcssserver
        super().__init__(command, directory / "server.txt", environment)

    def read_seed(self) -> int | None:
        """Return the random seed that the server has printed, if any."""
        found = _SEED.search(self.read_output())
        return int(found[1]) if found else None

    def list_joined_players(self) -> list[str]:
        """Return the team name of each player that has connected, in order of arrival."""
        return _PLAYER_JOINED.findall(self.read_output())

    def wait_until_ready(self) -> None:
        """Wait for the port that is opened last, since rcssserver buffers its own notice."""
        deadline = time.monotonic() + START_TIMEOUT_SECONDS
        while f":{self.coach_port:04X} 00000000:0000 " not in Path("/proc/net/udp").read_text():
            if self.wait(POLL_SECONDS) or time.monotonic() > deadline:
                lines = itertools.filterfalse(_BANNER.match, self.read_output().splitlines())
                cause = " ".join(itertools.islice(lines, 2))[:MAX_ERROR_LENGTH]
                raise InputError(f"the server did not start: {cause}")


def find_rcssserver() -> str:
    """Return the path of rcssserver, or raise InputError."""
    if path := shutil.which("rcssserver"):
        return path
    raise InputError("rcssserver is not on PATH: install it, or use --server embedded")


@contextlib.contextmanager
def serving(
    kind: Kind, directory: Path, options: Options, open_network: bool = False
) -> Iterator[ServerProcess]:
    """Yield a server that is ready for clients, and end it after the block.

    rcssserver is started only within `isolation.call`, unless `open_network` is true.
    """
    if kind == Kind.RCSSSERVER and not (isolation.is_private() or open_network):
        raise RuntimeError("rcssserver listens on every interface: start it in isolation.call")
    # The lock keeps all of a user's series from starting two servers with one seed or one port.
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "formica")
    cache.mkdir(parents=True, exist_ok=True)
    with contextlib.ExitStack() as stack:
        with (cache / f"{kind}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if kind == Kind.RCSSSERVER:  # its seed is the second in which it starts
                time.sleep(1 - time.time() % 1 + CLOCK_LAG_SECONDS)
            port = STANDARD_PORT if isolation.is_private() else _find_free_ports()
            server = stack.enter_context(ServerProcess(kind, directory.resolve(), options, port))
            server.wait_until_ready()
        yield server


def _find_free_ports() -> int:
    """Return the first of three consecutive free ports, as teams expect them."""
    for first_port in random.sample(SPARE_PORTS, MAX_PORT_ATTEMPTS):
        with contextlib.suppress(OSError), contextlib.ExitStack() as sockets:
            for port in range(first_port, first_port + SPARE_PORTS.step):
                sockets.enter_context(socket.socket(type=socket.SOCK_DGRAM)).bind((HOST, port))
            return first_port
    raise InputError("found no three consecutive free UDP ports")
