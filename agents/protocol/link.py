"""The connection handshake. It blocks, so that a launcher can connect a team before it forks."""

import contextlib
import ipaddress
import re
import socket
import time
from typing import NamedTuple

from agents.protocol.scanner import MAX_DATAGRAM_LENGTH
from learning.errors import InputError

PROTOCOL_VERSIONS = (19, 18)  # in order of preference
TIMEOUT_SECONDS = 5.0  # without any reply
RETRY_SECONDS = 0.3
DISCONNECT_SECONDS = 0.25  # the server takes a cycle to remove a client after `(bye)`
STOPPAGE_POLL_SECONDS = 0.02  # in synch mode a stoppage lasts little longer
MAX_BACKLOG_LENGTH = 64  # datagrams kept that arrive before the reply to `init`

_TEAM_NAME = re.compile(r"[A-Za-z0-9_-]{1,15}")
_INIT_REPLY = re.compile(rb"\((?:init|reconnect) (?:ok|[lr] (?:(\d\d?) )?\w+)\)")
_ERROR_REPLY = re.compile(rb"\(error (\w{1,80})\)")
_ACCEPTED = "ok"
_ALREADY_CONNECTED = "only_init_allowed_on_init_port"
_RECONNECT_IN_PLAY_ON = "cannot_reconnect_while_playon"


class Address(NamedTuple):
    """A server's host name or IPv4 address, and its UDP port."""

    host: str
    port: int

    def __str__(self) -> str:
        return f"{self.host}:{self.port}"


class InitRefusedError(InputError):
    """The server answered `init` or `reconnect` with `(error reason)`."""

    def __init__(self, address: Address, request: str, reason: str) -> None:
        super().__init__(f"the server at {address} refused {request}: {reason}")
        self.reason = reason


def check_team_name(team: str) -> None:
    """Raise InputError if the server would not accept the name `team`."""
    if not _TEAM_NAME.fullmatch(team):
        raise InputError(f"team name {team!r}: use 1 to 15 letters, digits, '_' or '-'")


class Link:
    """One agent's socket. After a `join_` method it is connected, and ignores other senders."""

    def __init__(self, address: Address, team: str = "") -> None:
        self.address, self.team = address, team
        self.version, self.unum, self.goalie = PROTOCOL_VERSIONS[0], 0, False
        self.backlog: list[bytes] = []  # the datagrams of the handshake, the reply first
        try:
            self._init_address = socket.gethostbyname(address.host), address.port
        except (OSError, UnicodeError) as error:
            raise InputError(f"cannot find the host {address.host!r}: {error}") from error
        self.socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)

    def join_player(self, goalie: bool = False, expected_unum: int = 0) -> Link:
        """Connect as a player. If the reply is lost, reconnect as `expected_unum`, unless 0."""
        self.goalie, self.unum = goalie, expected_unum
        request = f"(init {self.team} (version {{}}){' (goalie)' if goalie else ''})"
        return self._negotiate_version(request, self._format_reconnect() if expected_unum else None)

    def join_coach(self) -> Link:
        """Connect as the team's online coach."""
        request = f"(init {self.team} (version {{}}))"
        return self._negotiate_version(request, request)

    def join_trainer(self) -> Link:
        """Connect as the trainer."""
        return self._negotiate_version("(init (version {}))", None)

    def copy_unconnected(self) -> Link:
        """Return a new link for the same agent, on which to call `reconnect`."""
        link = Link(self.address, self.team)
        link.version, link.unum, link.goalie = self.version, self.unum, self.goalie
        return link

    def reconnect(self) -> None:
        """Block until the server accepts: a coach at once, a player at the next stoppage."""
        time.sleep(DISCONNECT_SECONDS)
        if self.unum:
            self._request_connection(self._format_reconnect(), self._format_reconnect())
        else:
            self.join_coach()

    def close(self) -> None:
        """Send `(bye)`, so that a server in synch mode does not wait, and close the socket."""
        with contextlib.suppress(OSError):
            if self.team:  # a trainer has no `bye`
                self.socket.send(b"(bye)\0")
        self.socket.close()

    def _format_reconnect(self) -> str:
        return f"(reconnect {self.team} {self.unum})"

    def _negotiate_version(self, request: str, recovery_request: str | None) -> Link:
        for version in PROTOCOL_VERSIONS:
            self.version = version
            try:
                self._request_connection(request.format(version), recovery_request)
                break
            except InitRefusedError as error:
                if "version" not in error.reason or version == PROTOCOL_VERSIONS[-1]:
                    raise
        return self

    def _request_connection(self, request: str, recovery_request: str | None) -> None:
        """Repeat `request`. The server identifies a client by port, so it assigns only one unum."""
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while time.monotonic() < deadline:
            if not (reply := self._send_request(request)):
                continue
            status, sender = reply
            if status == _ACCEPTED:
                self.socket.connect(sender)
                return
            if status == _RECONNECT_IN_PLAY_ON:
                deadline = time.monotonic() + TIMEOUT_SECONDS
            elif status == _ALREADY_CONNECTED and recovery_request:
                # The server's reply was lost. It sends another only for a new connection.
                self.socket.sendto(b"(bye)\0", sender)
                time.sleep(DISCONNECT_SECONDS)
                self.backlog.clear()
                request = recovery_request.format(self.version)
            else:
                raise InitRefusedError(self.address, request, status)
            time.sleep(STOPPAGE_POLL_SECONDS)
        raise InputError(f"no answer from a server at {self.address} within {TIMEOUT_SECONDS:g} s")

    def _send_request(self, request: str) -> tuple[str, tuple[str, int]] | None:
        """Return the reply's status and sender, or None after RETRY_SECONDS without a reply."""
        deadline = time.monotonic() + RETRY_SECONDS
        try:
            self.socket.sendto(request.encode() + b"\0", self._init_address)
            while (remaining_seconds := deadline - time.monotonic()) > 0:
                self.socket.settimeout(remaining_seconds)
                datagram, sender = self.socket.recvfrom(MAX_DATAGRAM_LENGTH)
                if self._is_server(sender[0]) and (status := self._parse_reply(datagram)):
                    return status, sender
        except TimeoutError:
            pass
        except OSError as error:
            raise InputError(f"cannot reach {self.address}: {error.strerror}") from error
        return None

    def _parse_reply(self, datagram: bytes) -> str | None:
        """Return _ACCEPTED, the reason for a refusal, or None for any other datagram."""
        if match := _ERROR_REPLY.match(datagram):
            return match[1].decode()
        if match := _INIT_REPLY.match(datagram):
            self.unum = int(match[1] or self.unum)
            self.backlog.insert(0, datagram)
            return _ACCEPTED
        if len(self.backlog) < MAX_BACKLOG_LENGTH:
            self.backlog.append(datagram)
        return None

    def _is_server(self, host: str) -> bool:
        # A server that is addressed as 127.0.1.1 or 0.0.0.0 replies from 127.0.0.1.
        target, sender = ipaddress.ip_address(self._init_address[0]), ipaddress.ip_address(host)
        is_local = target.is_loopback or target.is_unspecified
        return target == sender or (is_local and sender.is_loopback)
