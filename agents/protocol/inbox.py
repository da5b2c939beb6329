"""The message handler: it applies one agent's datagrams to its percept and parameters."""

import logging
from collections.abc import Callable
from typing import Any, cast

import numpy as np

from agents.game.modes import Mode, RefereeEvent
from agents.game.numbering import UNUMS
from agents.game.params import Params
from agents.game.percept import MAX_REFEREE_MESSAGES, Percept
from agents.protocol import control_message_parser as control
from agents.protocol.clang import parse_advice
from agents.protocol.control_message_parser import SIDES_BY_LETTER, parse_type_id, parse_unum
from agents.protocol.parser import UNPARSED_TYPES, MessageType, ParserState, parse_message
from agents.protocol.scanner import MAX_DATAGRAM_LENGTH
from agents.protocol.tokens import hash_token
from learning.records import allocate_records

MAX_LOGGED_ERRORS = 20
MAX_QUOTE_LENGTH = 120

log = logging.getLogger(__name__)


class Inbox:
    """`take` each datagram, act on `percepts` and `params`, then call `clear_percepts`."""

    def __init__(self, team: str) -> None:
        self.params, self.percepts = allocate_records(Params), allocate_records(Percept)
        self.parsers = allocate_records(ParserState)
        self.parsers[0].team_hash = hash_token(team)
        self.buffer = np.asarray(self.parsers)["scanner"]["text"][0].data
        self.label = team  # the prefix of log messages
        self.confirmed_commands: set[str] = set()  # those that the server answered with `ok`
        self.error_count = 0
        self.is_time_over = False
        self.on_control_message: Callable[[str], None] | None = None  # gets each valid one
        self._percept = np.asarray(self.percepts)

    def take(self, datagram: bytes) -> int:
        """Parse and apply `datagram`, and return its `MessageType`."""
        size = min(len(datagram), MAX_DATAGRAM_LENGTH)
        self.buffer[:size] = datagram[:size]
        message_type = parse_message(self.parsers, size, self.percepts)
        if message_type & UNPARSED_TYPES:
            return self.take_control_message(size, message_type)
        return message_type

    def get_text(self, size: int) -> str:
        """Return the first `size` bytes of `buffer`, without their terminator."""
        return bytes(self.buffer[:size]).decode("latin-1").rstrip("\0\n ")

    def take_control_message(self, size: int, message_type: int) -> int:
        """Handle a datagram in `buffer` of one of the UNPARSED_TYPES, and return its final type."""
        text = self.get_text(size)
        try:
            if message_type == MessageType.MALFORMED or not text.endswith(")"):
                raise ValueError("malformed")
            self._apply_control_message(text)
        except ValueError as error:
            self.log_error(f"skipped a message ({str(error)[:MAX_QUOTE_LENGTH]})", text)
            return MessageType.MALFORMED
        if self.on_control_message:
            self.on_control_message(text)
        return MessageType.CONTROL

    def log_error(self, reason: str, text: str) -> None:
        """Count an error in the message `text`, and log the first MAX_LOGGED_ERRORS of them."""
        self.error_count += 1
        if self.error_count <= MAX_LOGGED_ERRORS:
            suffix = "; no more will be logged" if self.error_count == MAX_LOGGED_ERRORS else ""
            log.warning("%s: %s: %a%s", self.label, reason, text[:MAX_QUOTE_LENGTH], suffix)

    def _apply_control_message(self, text: str) -> None:
        params, percept = np.asarray(self.params), self._percept
        match text[1:-1].split(maxsplit=3):
            case ["hear", _, "referee", token] | ["hear", "referee", _, token]:
                if not token.startswith('"'):  # coaches receive the trainer's `say` in this form
                    self._add_referee_message(token)
            case ["hear", _, "online_coach_left" | "online_coach_right", message]:
                if own_unum := self.percepts[0].number:  # a trainer also receives these
                    parse_advice(message.encode("latin-1"), own_unum, cast(Any, percept["advice"]))
            case ["server_param" | "player_param", *_]:
                control.parse_parameters(text, params["server"])
            case ["player_type", "(id", type_id, *_]:
                type_id = type_id.partition(")")[0]
                control.parse_parameters(text, params["types"][:, parse_type_id(type_id)])
            case ["change_player_type", "l" | "r" as side, unum, "goalie"]:
                is_own_side = SIDES_BY_LETTER[side] == self.percepts[0].side
                if parse_unum(unum) == self.percepts[0].number and is_own_side:
                    percept["goalie"] = True
            case ["change_player_type", unum, type_id]:
                percept["our_types"][0, UNUMS.index(parse_unum(unum))] = parse_type_id(type_id)
            case ["change_player_type", unum]:
                percept["their_changes"][0, UNUMS.index(parse_unum(unum))] += 1
            case ["init" | "reconnect", *reply]:
                if not percept["side"]:  # a duplicate's play mode is out of date
                    self._apply_init_reply(reply)
            case ["ok", "clang" | "gaussian_see" | "eye" | "ear" | "team_names" as command, *_]:
                self.confirmed_commands.add(command)
                percept["gaussian_see"] |= command == "gaussian_see"
            case ["error" | "warning", *_]:
                self.log_error("the server reports an error", text)
            case ["ok", _, *_] | ["clang" | "score" | "include", *_]:
                pass
            case _:
                raise ValueError("unknown")

    def _apply_init_reply(self, reply: list[str]) -> None:
        match reply:
            case ["ok"]:
                pass
            case ["l" | "r" as side, "ok"]:
                self._percept["side"] = SIDES_BY_LETTER[side]
            case ["l" | "r" as side, *unums, mode]:
                unum = parse_unum(unums[0]) if unums else self.percepts[0].number
                self._add_referee_message(mode)
                self._percept["side"], self._percept["number"] = SIDES_BY_LETTER[side], unum
            case _:
                raise ValueError("unknown reply to init")

    def _add_referee_message(self, token: str) -> None:
        message = control.parse_referee_message(token)
        messages, count = self._percept["calls"][0], int(self._percept["call_count"][0])
        if count == MAX_REFEREE_MESSAGES:  # drop the oldest: the latest give the current mode
            messages[:-1], count = messages[1:], count - 1
        messages[count] = message
        self._percept["call_count"] = count + 1
        self.is_time_over |= message[:2] == (RefereeEvent.NEW_MODE, Mode.TIME_OVER)
