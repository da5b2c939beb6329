"""Record `scenarios.py` on rcssserver, for `test_fidelity.py`. It uses none of our code.

    python -m tests.simulator.record [NAME ...]

Run it in a network namespace of its own, as rcssserver listens on every interface.
"""

import gzip
import os
import re
import select
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.simulator.scenarios import NAMES, SCRIPTS

RECORDINGS = Path(__file__).parent / "recordings"
LOG_OPTIONS = "game_log_fixed=true text_log_fixed=true synch_mode=true player::random_seed=1"


class ScriptedClient:
    def __init__(self, port, init):
        self.socket = socket.socket(type=socket.SOCK_DGRAM)
        self.socket.settimeout(20)
        self.socket.sendto(f"{init}\0".encode(), ("127.0.0.1", port))
        _, self.server = self.socket.recvfrom(8192)
        self.referee_messages = []

    def send(self, text):
        self.socket.sendto(f"{text}\0".encode(), self.server)

    def skip_backlog(self):
        while select.select([self.socket], [], [], 0)[0]:
            self.socket.recv(8192)

    def await_message(self, prefix, red_card_message=None):
        """Wait for a message with `prefix`. Return False if `red_card_message` comes first."""
        while not (text := self.socket.recv(8192).decode()).startswith(prefix):
            self.referee_messages += re.findall(r"^\(hear \d+ referee (\w+)", text)
            if self.referee_messages[-1:] == [red_card_message]:
                return False
        return True


def run_script(script, team_size):
    players = {}
    for side, name in NAMES.items():
        for unum in range(1, team_size + 1):
            role = " (goalie)" * (unum == 1)
            players[f"{side}{unum}"] = ScriptedClient(6000, f"(init {name} (version 19){role})")
    trainer = ScriptedClient(6001, "(init (version 19))")
    # A client that joined during a wait is one `think` behind the others, so resynchronise.
    time.sleep(2)
    for player in players.values():
        player.skip_backlog()
    for player in players.values():
        player.await_message("(think)")
        player.send("(done)")
    for line in script(players["l1"].referee_messages):
        for player_name, player in list(players.items()):
            if not player.await_message("(think)", f"red_card_{player_name[0]}_{player_name[1:]}"):
                del players[player_name]
        commands = {}
        for command in filter(None, line.split("; ")):
            player_name, _, arguments = command.partition(" ")
            if re.fullmatch(r"[lr]\d+", player_name):
                commands[player_name] = f"({arguments})"
            else:
                trainer.send(f"({command})")
                trainer.await_message("(ok")
        for player_name, player in players.items():
            player.send(commands.get(player_name, "") + "(done)")


def record_script(name):
    script, team_size, options = SCRIPTS[name]
    words = [
        word if "::" in word else f"server::{word}" for word in f"{options} {LOG_OPTIONS}".split()
    ]
    with tempfile.TemporaryDirectory() as directory:
        environment = os.environ | {"RCSS_CONF_DIR": directory}
        with subprocess.Popen(["rcssserver", *words], cwd=directory, env=environment) as server:
            try:
                time.sleep(3)
                run_script(script, team_size)
            finally:
                server.terminate()
        RECORDINGS.mkdir(exist_ok=True)
        for log in Path(directory).glob("*.rc[gl]"):
            text = re.sub(rb".*: \(done\)\n", b"", log.read_bytes())
            (RECORDINGS / f"{name}{log.suffix}.gz").write_bytes(gzip.compress(text, mtime=0))


if __name__ == "__main__":
    for name in sys.argv[1:] or SCRIPTS:
        record_script(name)
