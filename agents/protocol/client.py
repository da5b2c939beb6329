"""The base of the asyncio clients: receiving, cycle timing and the watchdog."""

import asyncio
import contextlib
import itertools
import socket
import struct
from collections.abc import Callable, Mapping

import numpy as np

from agents.protocol.inbox import Inbox
from agents.protocol.link import Link
from agents.protocol.parser import MessageType
from agents.protocol.socket_loop import SocketState, receive_messages
from learning.records import allocate_records

WATCHDOG_PERIOD_SECONDS = 1.0
MAX_IDLE_PERIODS = 5  # a server in synch mode waits 1.25 s for a slow client
MAX_SETUP_ATTEMPTS = 10
# In synch mode a client blocks the event loop until either of these limits is reached.
MAX_DATAGRAMS_PER_CALLBACK = 400
RECEIVE_TIMEOUT = struct.pack("ll", 0, 40_000)  # seconds and microseconds

# Plain integers, because looking up an enum member is slow.
SENSE_BODY, SEE = MessageType.SENSE_BODY.value, MessageType.SEE.value
FULLSTATE, THINK = MessageType.FULLSTATE.value, MessageType.THINK.value


class AgentClient:
    """A subclass decides when a real-time cycle's input is complete, and runs the cycle.

    Give each client its own process: in synch mode it seldom returns to the event loop.
    """

    def __init__(self, link: Link, role: str, setup_commands: Mapping[str, bytes]) -> None:
        """Each value of `setup_commands` is resent until the server replies `(ok KEY)`."""
        self.link, self.inbox, self._setup_commands = link, Inbox(link.team), setup_commands
        self.params, self.percepts = self.inbox.params, self.inbox.percepts
        self.inbox.label = f"{link.team} {role}".strip()
        self.percepts[0].number, self.percepts[0].goalie = link.unum, link.goalie
        self._time = np.asarray(self.percepts)["time"]
        self._socket_states = allocate_records(SocketState)
        self._socket_states[0].descriptor = link.socket.fileno()
        state = np.asarray(self._socket_states)
        self._is_synch, self._datagram_budget = state["is_synch"], state["datagram_budget"]
        self._received_flags = state["received_flags"]
        link.socket.setblocking(True)
        link.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVTIMEO, RECEIVE_TIMEOUT)
        self._has_received = True
        self._step_seconds, self._cycle_time, self._cycle_start_seconds = 0.1, -1, 0.0

    async def run(self) -> bool:
        """Run until time_over or `stop`, and return True; or return False if the server is gone."""
        self._loop = asyncio.get_running_loop()
        self._result: asyncio.Future[bool] = self._loop.create_future()
        for datagram in self.link.backlog:
            self.inbox.take(datagram)
        self._apply_server_params()
        self._loop.add_reader(self.link.socket.fileno(), self._run_callback, self._drain_socket)
        try:
            idle_periods = 0
            for period in itertools.count():
                idle_periods = 0 if self._has_received else idle_periods + 1
                self._has_received = False
                if idle_periods >= MAX_IDLE_PERIODS:
                    self.stop(finished=False)
                for command, datagram in self._setup_commands.items():
                    if period < MAX_SETUP_ATTEMPTS and command not in self.inbox.confirmed_commands:
                        self.send(datagram)
                if (await asyncio.wait([self._result], timeout=WATCHDOG_PERIOD_SECONDS))[0]:
                    break
            return self._result.result()
        finally:
            self._result.cancel()
            self._loop.remove_reader(self.link.socket.fileno())
            self.link.close()

    def subscribe(self, on_control_message: Callable[[str], None]) -> None:
        """Forward control messages. A player then requests the score, and a coach the names."""
        self.inbox.on_control_message = on_control_message

    def stop(self, finished: bool = True) -> None:
        """Make `run` return `finished`."""
        if not self._result.done():
            self._result.set_result(finished)

    def send(self, command: bytes) -> None:
        """Send `command`. An error counts as packet loss; the watchdog detects a dead server."""
        with contextlib.suppress(OSError):
            self.link.socket.send(command + b"\0")

    def _receive_messages(self) -> int:
        return receive_messages(self._socket_states, self.inbox.parsers, self.percepts)

    def _run_cycle(self) -> None:
        raise NotImplementedError

    def _schedule_cycle(self, received_flags: int) -> None:
        """In real time, call `_run_cycle` now, later or not at all."""
        raise NotImplementedError

    def _handle_time_over(self) -> None:
        self.stop()

    def _handle_player_say(self, size: int) -> None:
        """Handle the `size` bytes in `inbox.buffer`. Only a trainer asks for them."""

    def _detect_new_cycle(self, is_periodic: bool) -> bool:
        """Return whether a cycle starts. `is_periodic` marks a message that every cycle has.

        While the server's clock is stopped, only the elapsed time tells a cycle from a duplicate.
        """
        time, now = self._time.item(), self._loop.time()
        is_due = is_periodic and now - self._cycle_start_seconds > self._step_seconds / 2
        if time == self._cycle_time and not is_due:
            return False
        self._cycle_time, self._cycle_start_seconds = time, now
        return True

    def _run_callback(self, callback: Callable[[], None]) -> None:
        """Make `run` raise the exception of `callback`, which asyncio would only log."""
        if self._result.done():
            return
        try:
            callback()
        except Exception as error:
            if self._result.done():
                raise
            self._result.set_exception(error)

    def _drain_socket(self) -> None:
        self._datagram_budget[0] = MAX_DATAGRAMS_PER_CALLBACK
        while not self._result.done():
            if message_type := self._receive_messages():
                self._handle_python_message(message_type)
                continue
            received_flags, self._received_flags[0] = self._received_flags.item(), 0
            if not received_flags & THINK:
                if not self._is_synch.item():
                    self._schedule_cycle(received_flags)
                break
            self._is_synch[0] = True
            self._run_cycle()
        self._has_received |= self._datagram_budget.item() < MAX_DATAGRAMS_PER_CALLBACK

    def _handle_python_message(self, message_type: int) -> None:
        size = np.asarray(self._socket_states)["length"].item()
        if message_type == MessageType.PLAYER_SAY:
            return self._handle_player_say(size)
        self.inbox.take_control_message(size, message_type)
        if self.inbox.is_time_over:
            self._handle_time_over()
        elif (text := self.inbox.get_text(size)).startswith("(server_param"):
            self._apply_server_params()
        elif text.startswith("(sense_body"):  # a malformed one still starts a cycle
            self._received_flags |= SENSE_BODY

    def _apply_server_params(self) -> None:
        server = np.asarray(self.params)["server"]
        self._is_synch |= server["synch_mode"].item()
        self._step_seconds = (server["simulator_step"] * server["slow_down_factor"]).item() / 1000
