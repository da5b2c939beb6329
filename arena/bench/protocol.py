"""The CPU time of parsing, and of a player's whole transport over a loopback socket."""

import functools
import socket
from collections.abc import Iterator

import numpy as np

from agents.game.command import BodyCommandType, Command
from agents.game.numbering import UNUMS
from agents.game.pitch import LANDMARK_NAMES, TEAM_SIZE
from agents.protocol.inbox import Inbox
from agents.protocol.parser import MessageType, parse_message
from agents.protocol.scanner import MAX_DATAGRAM_LENGTH
from agents.protocol.socket_loop import SocketState, receive_messages, send_command
from arena.bench._measurement import Measurement, measure_cpu_seconds
from learning.records import allocate_records

REPEAT_COUNT = 20_000

SENSE_BODY = (
    b"(sense_body 600 (view_mode high narrow) (stamina 7021.97 0.924744 109249) (speed 0.12 10)"
    b" (head_angle -9) (kick 2) (dash 565) (turn 66) (say 59) (turn_neck 641) (catch 0) (move 8)"
    b" (change_view 83) (change_focus 21) (arm (movable 0) (expires 0) (target 0 0) (count 4))"
    b" (focus (target l 8) (count 18)) (tackle (expires 0) (count 0)) (collision none)"
    b" (foul (charged 0) (card none)) (focus_point 0 0))\0"
)
HEAR = b'(hear 600 -9 our 10 "BPNy?aYX59")\0'


def measure() -> Iterator[Measurement]:
    """Yield the rows of `formica bench protocol`."""
    usual_see, full_see = _format_see(15, 4), _format_see(len(LANDMARK_NAMES), TEAM_SIZE)
    messages = {"sense_body": SENSE_BODY, "a usual see": usual_see, "a full see": full_see}
    for name, message in messages.items():
        inbox = Inbox("Ants")
        assert inbox.take(message) in (MessageType.SENSE_BODY, MessageType.SEE)
        parse = functools.partial(parse_message, inbox.parsers, len(message), inbox.percepts)
        yield Measurement(f"parse {name}", 1e6 * measure_cpu_seconds(parse, REPEAT_COUNT), "µs")
    seconds = _measure_cycle_seconds([SENSE_BODY, HEAR, usual_see, b"(think)\0"])
    yield Measurement("a cycle's datagrams, both ends", 1e6 * seconds, "µs")


def _format_see(landmark_count: int, team_size: int) -> bytes:
    objects = [f"(({name}) 33.3737 21)" for name in LANDMARK_NAMES[:landmark_count]]
    for team in ("Ants", "Bees"):
        for unum in UNUMS[:team_size]:
            objects.append(f'((p "{team}" {unum}) 14.9021 3 0.29 0.1 12 -43)')
    return f"(see 600 {' '.join(objects)} ((b) 4.04 0 0.1 2) ((l r) 83.1 89))\0".encode()


def _measure_cycle_seconds(datagrams: list[bytes]) -> float:
    inbox = Inbox("Ants")
    states, commands = allocate_records(SocketState), allocate_records(Command)
    commands[0].action, commands[0].direction, commands[0].neck = BodyCommandType.TURN, 31.25, -12.5
    with (
        socket.socket(type=socket.SOCK_DGRAM) as server,
        socket.socket(type=socket.SOCK_DGRAM) as player,
    ):
        server.bind(("127.0.0.1", 0))
        player.connect(server.getsockname())
        server.connect(player.getsockname())
        states[0].descriptor, states[0].is_synch = player.fileno(), True
        budget, flags = np.asarray(states)["datagram_budget"], np.asarray(states)["received_flags"]

        def run_cycle() -> None:
            for datagram in datagrams:
                server.send(datagram)
            budget[0], flags[0] = len(datagrams) + 1, 0
            receive_messages(states, inbox.parsers, inbox.percepts)
            send_command(states, commands, inbox.percepts)
            server.recv(MAX_DATAGRAM_LENGTH)

        return measure_cpu_seconds(run_cycle, REPEAT_COUNT)
