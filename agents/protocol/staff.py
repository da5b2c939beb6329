"""The UDP clients of the online coach and the trainer. Each datagram holds one command."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from agents.game.coach_commands import CoachCommand, TypeChange
from agents.game.geometry import Vec
from agents.game.modes import Mode
from agents.game.params import Params
from agents.game.percept import Percept
from agents.game.pitch import LEFT, NEITHER, RIGHT, TEAM_SIZE
from agents.protocol.clang import format_advice
from agents.protocol.client import FULLSTATE, AgentClient
from agents.protocol.link import Link
from agents.protocol.parser import MessageType
from agents.protocol.socket_loop import clear_percepts
from learning.records import Array

CoachStep = Callable[[Array[Params], Array[Percept]], Iterable[CoachCommand]]

_PLAYER_SAY = re.compile(r'\(hear (\d{1,9}) \(p "([^"]*)" (\d\d?)(?: goalie)?\) "(.*)"\)')
_SUFFIXES = {LEFT: "_l", RIGHT: "_r", NEITHER: ""}


class HeardSay(NamedTuple):
    """A player's `say`, as the trainer receives it. `number` is the unum."""

    time: int
    team: str
    number: int
    text: str


class _GlobalViewClient(AgentClient):
    """A client that receives `see_global` in each cycle, after `(eye on)`."""

    def _call_step(self) -> None:
        raise NotImplementedError

    def _run_cycle(self) -> None:
        self._call_step()
        clear_percepts(self.percepts)
        if self._is_synch.item():
            self.send(b"(done)")

    def _handle_time_over(self) -> None:
        self._call_step()  # so that it can save what it has learned
        self.stop()

    def _schedule_cycle(self, received_flags: int) -> None:
        if received_flags & FULLSTATE and self._detect_new_cycle(True):
            self._run_cycle()


class CoachClient(_GlobalViewClient):
    """Calls `step` once a cycle, and sends the commands that it returns."""

    def __init__(self, link: Link, step: CoachStep) -> None:
        super().__init__(link, "coach", {"eye": b"(eye on)"})
        self._step = step

    def _call_step(self) -> None:
        if self.inbox.on_control_message and "team_names" not in self.inbox.confirmed_commands:
            is_present = np.asarray(self.percepts)["full"]["players"]["present"][0]
            if is_present[:TEAM_SIZE].any() and is_present[TEAM_SIZE:].any():
                self.send(b"(team_names)")
        for command in self._step(self.params, self.percepts):
            if isinstance(command, TypeChange):
                self.send(b"(change_player_type %d %d)" % command)
            else:
                self.send(format_advice(command))


class TrainerClient(_GlobalViewClient):
    """Calls `on_cycle` with itself once a cycle. Positions are in the global frame.

    The callback reads `percepts`, `params` and `said`, sends commands, and finally calls `stop`.
    """

    def __init__(self, link: Link, on_cycle: Callable[[TrainerClient], None]) -> None:
        super().__init__(link, "trainer", {"ear": b"(ear on)", "eye": b"(eye on)"})
        self._socket_states[0].python_types |= MessageType.PLAYER_SAY
        self._on_cycle = on_cycle
        self.said: list[HeardSay] = []  # since the last call

    def move_ball(self, pos: Vec, vel: Vec = 0j) -> None:
        """Move the ball. Call it after `move_player`, which resolves collisions each time."""
        self._send_command(f"move (ball) {_format_vector(pos)} 0 {_format_vector(vel)}")

    def move_player(self, team: str, number: int, pos: Vec, body: float, vel: Vec = 0j) -> None:
        """Move the player of `team` with the unum `number`. `body` is in degrees."""
        state = f"{_format_vector(pos)} {body:.3f} {_format_vector(vel)}"
        self._send_command(f"move (player {team} {number}) {state}")

    def change_mode(self, mode: Mode, side: int = NEITHER) -> None:
        """Set the play mode. `side` is LEFT or RIGHT for one of the SIDED_MODES."""
        self._send_command(f"change_mode {Mode(mode).name.lower()}{_SUFFIXES[side]}")

    def change_player_type(self, team: str, number: int, kind: int) -> None:
        """Give the player of `team` with the unum `number` the type id `kind`."""
        self._send_command(f"change_player_type {team} {number} {kind}")

    def start(self) -> None:
        """Start the kick-off."""
        self._send_command("start")

    def recover(self) -> None:
        """Restore every player's stamina."""
        self._send_command("recover")

    def say(self, text: str) -> None:
        """Send `text`, cut at 128 characters, to both teams as the next `Percept.trainer`."""
        self._send_command(f"say {text}")

    def _send_command(self, text: str) -> None:
        self.send(f"({text})".encode())

    def _call_step(self) -> None:
        self._on_cycle(self)
        self.said = []

    def _handle_player_say(self, size: int) -> None:
        if match := _PLAYER_SAY.fullmatch(text := self.inbox.get_text(size)):
            self.said.append(HeardSay(int(match[1]), match[2], int(match[3]), match[4]))
        else:
            self.inbox.log_error("skipped a message (malformed)", text)


def _format_vector(vector: Vec) -> str:
    return f"{vector.real:.4f} {vector.imag:.4f}"
