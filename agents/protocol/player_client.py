"""A player's UDP client."""

import asyncio
from collections.abc import Callable
from typing import override

import numpy as np

from agents.game.command import Command
from agents.protocol.client import FULLSTATE, SEE, SENSE_BODY, AgentClient
from agents.protocol.ffi import Step, get_step_address
from agents.protocol.link import Link
from agents.protocol.socket_loop import run_synch_loop, send_command
from learning.records import Array, allocate_records

GAUSSIAN_SEE_VERSION = 19  # the protocol that added Gaussian vision and two-legged dashes
# In real time no message marks the end of a cycle's input, so the client waits for a fixed time.
SEE_WAIT_CYCLES = 0.3
HEAR_WAIT_CYCLES = 0.05


class PlayerClient(AgentClient):
    """Calls `step` once a cycle, as soon as that cycle's messages have arrived."""

    def __init__(
        self, link: Link, step: Step, memory: Array[np.uint8], gaussian_see: bool = True
    ) -> None:
        # Without `clang` the coach is not heard. Opponents' messages would only wake the process.
        setup_commands = {"clang": b"(clang (ver 7 8))(ear (off opp))"}
        if gaussian_see and link.version >= GAUSSIAN_SEE_VERSION:
            setup_commands["gaussian_see"] = b"(gaussian_see)"
        super().__init__(link, str(link.unum), setup_commands)
        self.percepts[0].two_legs = link.version >= GAUSSIAN_SEE_VERSION
        self._step, self._step_address = step, get_step_address(step)
        self.memory, self._commands = memory, allocate_records(Command)
        self._step_arguments = memory, self.params, self.percepts, self._commands
        percept = np.asarray(self.percepts)
        self._view_width, self._has_see = percept["body"]["view_width"], percept["sight"]["fresh"]
        self._timer: asyncio.TimerHandle | None = None  # set until the current cycle has run
        self._has_sense_body, self._cycles_since_see = False, 0

    @override
    def subscribe(self, on_control_message: Callable[[str], None]) -> None:
        super().subscribe(on_control_message)
        self.send(b"(score)")  # it is not 0:0 for a player that joins late

    def _receive_messages(self) -> int:
        if self._step_address and self._is_synch.item():
            states, parsers = self._socket_states, self.inbox.parsers
            return run_synch_loop(states, parsers, self._step_address, *self._step_arguments)
        return super()._receive_messages()

    def _run_cycle(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None
        self._step(*self._step_arguments)
        send_command(self._socket_states, self._commands, self.percepts)

    def _schedule_cycle(self, received_flags: int) -> None:
        sense_body = bool(received_flags & SENSE_BODY)
        if received_flags & (SENSE_BODY | SEE | FULLSTATE) and self._detect_new_cycle(sense_body):
            self._start_timer(sense_body)
        if received_flags & SEE:
            self._cycles_since_see = 0
        if not self._timer:
            self._has_see[0] = False  # too late, and the next cycle may have the same time
            return
        self._has_sense_body |= sense_body
        if self._has_sense_body and self._has_see[0]:
            self._run_cycle()

    def _start_timer(self, has_sense_body: bool) -> None:
        self._has_sense_body = has_sense_body
        self._cycles_since_see += 1
        is_sensor_due = self._cycles_since_see >= self._view_width.item() or not has_sense_body
        delay = self._step_seconds * (SEE_WAIT_CYCLES if is_sensor_due else HEAR_WAIT_CYCLES)
        if self._timer:
            self._timer.cancel()
        self._timer = self._loop.call_later(delay, self._run_callback, self._run_cycle)
