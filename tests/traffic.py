"""Traffic of four clients in one match on rcssserver 19, as `record_traffic.py` recorded it.

`left` sees quantised distances and `right` Gaussian ones. Both have unum 11, chase the ball
and get `fullstate` as the truth. `coach` is the left team's. The trainer restores all stamina
every 90 cycles. `agents.protocol.inbox.Inbox(TEAM_NAMES[client]).take` parses a datagram.
"""

import functools
import gzip
from pathlib import Path
from typing import NamedTuple

FIXTURE = Path(__file__).parent / "fixtures" / "traffic.txt.gz"
TEAM_NAMES = {"left": "Ants", "right": "Bees", "coach": "Ants", "trainer": "Ants"}


class TrafficCycle(NamedTuple):
    received: list[bytes]  # up to `(think)`, each with its NUL; the first cycle has the init
    sent: list[bytes]  # the answer, which takes effect in the next cycle


@functools.cache
def load_traffic(client: str) -> list[TrafficCycle]:
    cycles = [TrafficCycle([], [])]
    for line in gzip.decompress(FIXTURE.read_bytes()).splitlines():
        name, direction, text = line.split(b" ", 2)
        if name.decode() == client:
            datagram = text.replace(b"\\n", b"\n") + b"\0"
            (cycles[-1].received if direction == b"<" else cycles[-1].sent).append(datagram)
            if text.endswith(b"(done)"):
                cycles.append(TrafficCycle([], []))
    return cycles[:-1]
