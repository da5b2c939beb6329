"""Record the fixture that `traffic.py` loads. It uses none of the code that the fixture tests.

    python -m tests.record_traffic PATH/TO/helios-base/start.sh

Run it in a network namespace of its own, as rcssserver listens on every interface.
"""

import cmath
import gzip
import math
import os
import random
import re
import select
import socket
import subprocess
import sys
import tempfile
import time

from tests.traffic import FIXTURE, TEAM_NAMES

CYCLES = 600
COACH_CYCLES = 200
OPTIONS = "synch_mode coach_w_referee fullstate_l fullstate_r"
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
rng = random.Random(1)


class Client:
    def __init__(self, name, port, init, setup_commands, step):
        self.name, self.step, self.setup_commands = name, step, setup_commands
        self.lines, self.fullstate, self.time, self.cycle = [], "", 0, 0
        self.socket = socket.socket(type=socket.SOCK_DGRAM)
        self.server = ("127.0.0.1", port)
        self.send(init)

    def fileno(self):
        return self.socket.fileno()

    def send(self, text):
        self.lines.append(f"{self.name} > {text}")
        self.socket.sendto(text.encode() + b"\0", self.server)

    def receive(self):
        datagram, self.server = self.socket.recvfrom(8192)
        text = datagram.rstrip(b"\0").decode().replace("\n", "\\n")
        self.lines.append(f"{self.name} < {text}")
        while self.setup_commands:
            self.send(self.setup_commands.pop(0))
        if text.startswith(("(fullstate", "(see_global")):
            self.fullstate, self.time = text, int(text.split()[1])
        if text == "(think)":
            self.cycle += 1
            for command in self.step(self):
                self.send(command)


def parse_numbers(pattern, text):
    return [float(word) for word in re.search(pattern + r" ([-+.e\d ]+)", text)[1].split()]


def get_body_angle(vector, body):
    return (math.degrees(cmath.phase(vector)) - body + 180) % 360 - 180


def chase_ball(player):
    if not player.fullstate:
        return ["(done)"]
    x, y, _, _, body, neck, *_ = parse_numbers(rf"\(p {player.name[0]} 11 \d+\)", player.fullstate)
    ball_x, ball_y, *ball_vel = parse_numbers(r"\(b\)", player.fullstate)
    pos, ball = complex(x, y), complex(ball_x, ball_y)
    path = (ball + complex(*ball_vel) * (1 - 0.94**n) / 0.06 for n in range(1, 200))
    intercept_pos = next(point for n, point in enumerate(path) if abs(point - pos) < 0.9 * n + 1)
    goal = 52.5 if player.name == "left" else -52.5
    angle = get_body_angle(intercept_pos - pos, body)
    if re.search(r"pmode (before_kick_off|goal_[lr])", player.fullstate):
        action = "(move -2 3)" if player.cycle % 3 else "(turn 50)"
    elif abs(ball - pos) < 1:
        action = f"(kick {rng.choice([10, 15, 25, 60])} {get_body_angle(goal - pos, body):.1f})"
    elif abs(ball - pos) < 1.5 and rng.random() < 0.1:
        action = "(tackle 0)"
    elif abs(angle) > 20:
        action = f"(turn {angle:.1f})" if rng.random() < 0.8 else f"(dash 70 {angle:.0f})"
    else:
        action = "(dash 100)" if rng.random() < 0.85 else "(dash (l 80 0) (r 50 0))"
    neck_moment = (
        get_body_angle(ball - pos, body) - neck if rng.random() < 0.6 else rng.uniform(-120, 120)
    )
    extras = {
        f"(change_view {rng.choice(['narrow', 'narrow', 'normal', 'wide'])})": 0.12,
        f"(change_focus {rng.choice([-40, -40, 8])} {rng.randint(-20, 20)})": 0.04,
        f'(say "a) ({player.cycle}")': 0.1,
        "(pointto 10 30)": 0.01,
        f"(attentionto our {rng.randint(1, 10)})": 0.02,
    }
    chosen = "".join(
        command for command, probability in extras.items() if rng.random() < probability
    )
    return [f"{action}(turn_neck {neck_moment:.1f}){chosen}(done)"]


def run_coach_script(client):
    advice = "(say (advice (300 (true) (do our {11} (home (pt -10 5))))))"
    script = {2: "(change_player_type 11 12)", 3: advice, 4: '(say (freeform "go (on)"))'}
    script |= {5: "(look)", 6: "(check_ball)", 7: "(team_names)", 8: "(nonsense)"}
    return [script[client.cycle], "(done)"] if client.cycle in script else ["(done)"]


def run_trainer_script(client):
    script = {2: "(say hello 1)", 3: "(move (ball) 0 0)", 4: "(recover)", 5: "(look)"}
    script |= {6: "(team_names)", 7: "(check_ball)", 12: "(start)"}
    script |= dict.fromkeys(range(90, 2 * CYCLES, 90), "(recover)")
    return [script[client.cycle], "(done)"] if client.cycle in script else ["(done)"]


def record_traffic(start_script):
    for side in ("left", "right"):
        subprocess.run([start_script, "-t", TEAM_NAMES[side], "-n", "10", "-C"], **QUIET)
        time.sleep(2)
    clang, version = "(clang (ver 7 8))", "(version 19))"
    clients = [
        Client("left", 6000, f"(init Ants {version}", [clang], chase_ball),
        Client("right", 6000, f"(init Bees {version}", [clang, "(gaussian_see)"], chase_ball),
        Client("coach", 6002, f"(init Ants {version}", ["(eye on)"], run_coach_script),
        Client("trainer", 6001, f"(init {version}", ["(eye on)", "(ear on)"], run_trainer_script),
    ]
    lines = []
    while clients[0].time <= CYCLES:
        for client in select.select(clients, [], [], 5)[0] or sys.exit("the server is silent"):
            client.receive()
            if client.lines[-1].endswith("(done)"):
                if client.step is chase_ball or client.cycle <= COACH_CYCLES:
                    lines += client.lines
                client.lines.clear()
    FIXTURE.write_bytes(gzip.compress("\n".join(lines).encode(), mtime=0))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as directory:
        options = [f"server::{name}=true" for name in OPTIONS.split()]
        environment = os.environ | {"RCSS_CONF_DIR": directory}
        with subprocess.Popen(
            ["rcssserver", *options], cwd=directory, env=environment, **QUIET
        ) as server:
            try:
                time.sleep(1)
                record_traffic(sys.argv[1])
            finally:
                server.terminate()
