"""The compiled loops between a socket and a percept.

A server in synch mode wakes each agent two or three times a cycle, with cold caches. Running the
interpreter and the event loop each time would cost four times as much as these loops.
"""

import socket

import numpy as np

from agents.game.command import Command
from agents.game.params import Params
from agents.game.percept import Percept, clear_percept
from agents.protocol.command_serializer import CommandDatagram, write_command
from agents.protocol.ffi import get_step, recv, send
from agents.protocol.parser import UNPARSED_TYPES, MessageType, ParserState, parse_message
from agents.protocol.scanner import MAX_DATAGRAM_LENGTH
from learning.compiled import compiled
from learning.records import Array, Record

DO_NOT_WAIT = int(socket.MSG_DONTWAIT)


class SocketState(Record):
    """The state that the compiled loops share with a client."""

    descriptor: int  # of a blocking socket with a receive timeout
    is_synch: bool
    python_types: int = UNPARSED_TYPES  # the MessageType flags that interrupt the loop
    datagram_budget: int  # datagrams that may be read before returning to the event loop
    received_flags: int  # the MessageType flags since the last step
    length: int  # of the last datagram
    outgoing: CommandDatagram


@compiled
def receive_messages(
    states: Array[SocketState], parsers: Array[ParserState], percepts: Array[Percept]
) -> int:
    """Parse all pending datagrams, and in synch mode wait for `(think)`.

    Return IGNORED, or return early with the type of a datagram that Python must handle.
    Reading continues after `(think)`, so that a client that has fallen behind catches up.
    """
    state, buffer = states[0], parsers[0].scanner.text.ctypes.data  # type: ignore[attr-defined]
    while state.datagram_budget > 0:
        blocks = state.is_synch and not state.received_flags & MessageType.THINK.value
        flags = 0 if blocks else DO_NOT_WAIT
        state.length = recv(state.descriptor, buffer, MAX_DATAGRAM_LENGTH, flags)
        if state.length < 0:
            break
        state.datagram_budget -= 1
        message_type = parse_message(parsers, state.length, percepts)
        if message_type & state.python_types:
            return message_type
        state.received_flags |= message_type
    return MessageType.IGNORED.value


@compiled
def send_command(
    states: Array[SocketState], commands: Array[Command], percepts: Array[Percept]
) -> None:
    """Send a player's command and clear its percept. A send error counts as a lost datagram."""
    state = states[0]
    clear_percept(percepts[0])
    size = write_command(state.outgoing, commands[0], state.is_synch)
    if size > 0:
        send(state.descriptor, state.outgoing.text.ctypes.data, size, 0)  # type: ignore[attr-defined]


@compiled
def run_synch_loop(
    states: Array[SocketState],
    parsers: Array[ParserState],
    step_address: int,
    memory: Array[np.uint8],
    params: Array[Params],
    percepts: Array[Percept],
    commands: Array[Command],
) -> int:
    """Run `receive_messages`, and answer each `(think)` with the step at `step_address`."""
    state, step = states[0], get_step(step_address)
    while True:
        message_type = receive_messages(states, parsers, percepts)
        has_think = state.received_flags & MessageType.THINK.value
        if message_type != MessageType.IGNORED or not has_think:
            return message_type
        state.received_flags = 0
        step(memory, params, percepts, commands)
        send_command(states, commands, percepts)


@compiled
def clear_percepts(percepts: Array[Percept]) -> None:
    """Call `clear_percept`. From Python, an array is much faster to pass than a record."""
    clear_percept(percepts[0])
