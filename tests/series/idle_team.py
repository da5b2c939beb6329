"""A start command for a team that stands still. Its flags inject failures."""

import argparse
import os
import select
import socket
import time
from pathlib import Path

TIMEOUT_SECONDS = 20.0  # for a message from the server


def connect_agent(port: int, request: str) -> socket.socket:
    agent = socket.socket(type=socket.SOCK_DGRAM)
    agent.settimeout(TIMEOUT_SECONDS)
    agent.sendto(request.encode() + b"\0", ("127.0.0.1", port))
    agent.connect(agent.recvfrom(8192)[1])
    return agent


def run_team(options: argparse.Namespace) -> None:
    init = f"(init {options.name} (version 18))"
    players = [connect_agent(options.port, init) for _ in range(11)]
    faulty_player, cycle = players[-1], 0
    coaches = [] if options.no_coach else [connect_agent(options.port + 2, init)]
    while ready := select.select([*players, *coaches], [], [], TIMEOUT_SECONDS)[0]:
        for agent in ready:
            message = agent.recv(8192)
            if b"time_over" in message:
                return
            if message.startswith(b"(sense_body "):
                cycle = int(message.split()[1])
            if message.startswith(b"(think)"):
                if agent is faulty_player and cycle == options.malformed_at:
                    agent.send(b"(turn nonsense)\0")
                agent.send(b"(done)\0")
        if cycle == options.die_at and faulty_player in players and not options.once.exists():
            options.once.touch()
            players.remove(faulty_player)
            faulty_player.close()


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("port", type=int)
    parser.add_argument("name")
    parser.add_argument("--malformed-at", type=int)
    parser.add_argument("--die-at", type=int)
    parser.add_argument("--once", type=Path, help="a marker file that prevents a second death")
    parser.add_argument("--cpu-seconds", type=float, default=0, help="to use before joining")
    parser.add_argument("--no-coach", action="store_true")
    parser.add_argument("--quit", action="store_true", help="leave right after joining")
    arguments = parser.parse_args()
    if os.fork():  # as helios-base's start.sh does, leave the agents in the background
        os._exit(0)
    while time.process_time() < arguments.cpu_seconds:
        pass
    if arguments.quit:
        connect_agent(arguments.port, f"(init {arguments.name} (version 18))")
        raise SystemExit("out of players")
    run_team(arguments)
