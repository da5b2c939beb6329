"""A real-time match through a lossy relay. FORMICA_HALF_TIME=300 makes it a whole one."""

import asyncio
import os
import re
import shutil
from collections import Counter

import pytest

from arena.series import isolation
from arena.series.series_builder import DEFAULT_MATCH_OPTIONS
from arena.series.server import Kind, serving
from tests.protocol.processes import launch_team
from tests.protocol.relay import Relay
from tests.series.helpers import needs_namespace

HALF_TIME = int(os.environ.get("FORMICA_HALF_TIME", "3"))
OPTIONS = DEFAULT_MATCH_OPTIONS | {
    "server::synch_mode": "false",
    "server::auto_mode": "true",
    "server::half_time": str(HALF_TIME),
    "server::kick_off_wait": "20",
    "server::game_over_wait": "5",
    "server::text_logging": "true",
}


async def play_through_relay(server):
    relay = Relay()
    ports = ("-p", relay.get_proxy_port(server.port), "-P", relay.get_proxy_port(server.coach_port))
    with launch_team("-h", "127.0.0.1", *ports) as team, launch_team("-t", "Bees") as opponent:
        _, stderr = await asyncio.to_thread(team.communicate)
        opponent.communicate()
    relay.close()
    return relay.lost_count, team.returncode, stderr


def run_match(kind, directory):
    with serving(kind, directory, OPTIONS) as server:
        outcome = asyncio.run(play_through_relay(server))
        server.wait(20)
        return *outcome, server.list_joined_players(), server.text_log.read_text()


@needs_namespace
@pytest.mark.usefixtures("compiled_team")
def test_all_twelve_play_to_the_end(tmp_path):
    kind = Kind.RCSSSERVER if shutil.which("rcssserver") else Kind.EMBEDDED
    lost_count, status, stderr, joined, log = isolation.call(run_match, kind, tmp_path)
    assert (status, joined.count("Formica")) == (0, 11), stderr
    assert lost_count > 50 and "died" not in stderr
    end = 20 * HALF_TIME
    commands = re.findall(r"^(\d+),\d+\tRecv Formica_(\w+):", log, re.MULTILINE)
    final_counts = Counter(sender for time, sender in set(commands) if end - 20 <= int(time) < end)
    assert all(final_counts[str(sender)] >= 12 for sender in range(1, 12))
    assert any(sender == "Coach" for _, sender in commands)
