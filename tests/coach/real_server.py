"""The coach's commands on rcssserver. Run as a module, it records the REPRINTS_PATH fixture."""

import gzip
import os
import select
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np

from agents.coach.coach import Coach, make_coach_step
from agents.coach.message_quota import MessageQuota
from agents.game.advice import BIAS_STEPS, MAX_STATES, Advice
from agents.game.coach_commands import AdviceMessage, TypeChange
from agents.game.params import PLAYER_TYPE_COUNT
from agents.game.percept import clear_percept
from agents.game.pitch import TEAM_SIZE
from agents.protocol.clang import format_advice
from agents.protocol.inbox import Inbox
from arena.series.isolation import call
from learning.records import allocate_records
from tests.record_traffic import QUIET, Client

REPRINTS_PATH = Path(__file__).parent / "reprints.txt.gz"
OPTIONS = "synch_mode=true auto_mode=true connect_wait=20 game_logging=false text_logging=false"
END_TIME = 800
SEND_TIMES = range(120, END_TIME - 60)  # without a kick-off, play_on begins after 100 cycles


def build_longest_advice(serial):
    """Return eleven distinct policies with every field set, which give the longest message."""
    advice = allocate_records(Advice, TEAM_SIZE)
    edges = np.arange(advice["bias"].size).reshape(advice["bias"].shape)
    advice["absent"] = 2**11 - 1
    advice["serial"], advice["issued"], advice["risk"], advice["formation"] = serial, 5999, -1, 12
    advice["state"], advice["mark"] = np.arange(TEAM_SIZE) % MAX_STATES, np.arange(TEAM_SIZE) + 1
    advice["bias"] = ((edges * 7 + serial) % (2 * BIAS_STEPS + 1) - BIAS_STEPS) / BIAS_STEPS
    advice["successor"] = (edges * 3 + serial) % (MAX_STATES - 1) + 1
    advice["their_types"] = PLAYER_TYPE_COUNT - 1 - np.arange(TEAM_SIZE)
    return advice


class ScriptedCoach:
    """Sends the real coach's type changes, and the longest advice as often as the quota allows."""

    def __init__(self):
        self.run_coach, self.inbox = make_coach_step(Coach({})), Inbox("Ants")
        self.quota, self.channels, self.line_count = None, [], 0
        self.inbox.take(b"(init l ok)\0")
        self.get_commands(None)  # compiles

    def get_commands(self, client):
        for line in client.lines[self.line_count :] if client else ():
            self.line_count += 1
            if line.startswith("coach < "):
                self.inbox.take(line.removeprefix("coach < ").replace("\\n", "").encode() + b"\0")
        params, percepts = self.inbox.params, self.inbox.percepts
        changes = [item for item in self.run_coach(params, percepts) if type(item) is TypeChange]
        clear_percept(percepts[0])
        commands = [f"(change_player_type {unum} {type_id})" for unum, type_id in changes]
        if client and client.time in SEND_TIMES:
            self.quota = self.quota or MessageQuota(params[0].server)
            if channel := self.quota.acquire_channel(client.time):
                self.channels.append(channel)
                message = AdviceMessage(channel, build_longest_advice(len(self.channels)))
                commands.append(format_advice(message).decode())
        return [*commands, "(done)"]


def record_session():
    """Return the channels used, the coach's traffic, and each player's traffic."""
    script = ScriptedCoach()
    command = ["rcssserver", *(f"server::{option}" for option in OPTIONS.split())]
    with tempfile.TemporaryDirectory() as directory:
        environment = os.environ | {"RCSS_CONF_DIR": directory}
        with subprocess.Popen(command, cwd=directory, env=environment, **QUIET) as server:
            try:
                coach, players = _run_clients(script)
            finally:
                server.terminate()
    return script.channels, coach.lines, [player.lines for player in players]


def _run_clients(script):
    while ":1772 " not in Path("/proc/net/udp").read_text():  # 6002, the coaches' port
        time.sleep(0.1)
    init = "(init Ants (version 19))"
    players = [
        Client("player", 6000, init, ["(clang (ver 7 8))"], lambda _: ["(done)"])
        for _ in range(TEAM_SIZE)
    ]
    for player in players:
        player.receive()
    coach = Client("coach", 6002, init, ["(eye on)"], script.get_commands)
    while coach.time < END_TIME:
        ready = select.select([*players, coach], [], [], 30)[0]
        assert ready, "the server sent nothing for 30 s"
        for client in ready:
            client.receive()
    return coach, players


def filter_advice_messages(lines):
    return [line.removeprefix("player < ").encode() for line in lines if "online_coach" in line]


if __name__ == "__main__":
    from tests.coach import real_server

    _, _, player_lines = call(real_server.record_session)
    REPRINTS_PATH.write_bytes(
        gzip.compress(b"\n".join(filter_advice_messages(player_lines[0])[:3]), mtime=0)
    )
