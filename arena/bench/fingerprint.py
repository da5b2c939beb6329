"""A digest of every command in a few seeded matches. A refactoring must leave it unchanged."""

import hashlib
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from agents.player.team import load_team
from arena.simulator.play import play

DIGEST_LENGTH = 16
SHORT_HALVES = {"server::half_time": "100"}
SHOOT_OUT = {
    "server::half_time": "2",
    "server::nr_extra_halfs": "0",
    "server::penalty_shoot_outs": "true",
}


class SeededMatch(NamedTuple):
    """Two presets, a seed and server options."""

    left: str
    right: str
    seed: int
    options: dict[str, str]


# Together they use every preset and formation, the restarts of open play, and a shoot-out.
MATCHES = (
    SeededMatch("formica", "press", 1, {}),
    SeededMatch("trap", "direct", 2, SHORT_HALVES),
    SeededMatch("block", "wings", 3, SHORT_HALVES),
    SeededMatch("zonal", "appraising", 4, SHORT_HALVES),
    SeededMatch("handset", "formica", 5, SHOOT_OUT),
)


def record_commands() -> Iterator[bytes]:
    """Yield the text log of each of MATCHES: all that players, coaches and the referee send."""
    for left, right, seed, options in MATCHES:
        with tempfile.TemporaryDirectory() as directory:
            play(load_team(left), load_team(right), seed, options, Path(directory))
            yield Path(directory, "match.rcl").read_bytes()


def compute_fingerprint() -> str:
    """Return a hexadecimal digest of `record_commands`."""
    return hashlib.sha256(b"".join(record_commands())).hexdigest()[:DIGEST_LENGTH]
