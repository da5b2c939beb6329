"""The server's sockets: three public ports, and a private one for each client."""

import contextlib
import selectors
import socket
from typing import Any, cast

from agents.protocol.scanner import MAX_DATAGRAM_LENGTH
from arena.simulator.coach_limits import CommandRefusedError
from arena.simulator.udp import handshake
from arena.simulator.udp.session import ClientConnection, ServerSession
from learning.errors import InputError


class ServerSockets:
    """Binds the public ports until `close`, and passes datagrams to the connections."""

    def __init__(self, session: ServerSession) -> None:
        self._session, self._options = session, session.settings.server_options
        self._selector = selectors.DefaultSelector()
        self._client_sockets: dict[ClientConnection, tuple[socket.socket, object]] = {}  # and peer
        for port, admit in (
            (self._options.port, handshake.admit_player_or_monitor),
            (self._options.coach_port, handshake.admit_trainer),
            (self._options.olcoach_port, handshake.admit_coach),
        ):
            try:
                self._selector.register(self._bind_socket(port), selectors.EVENT_READ, admit)
            except OSError as error:
                self.close()
                address = f"{self._options.host}:{port}"
                raise InputError(f"cannot listen on {address}: {error.strerror}") from None

    def close(self) -> None:
        """Close every socket."""
        for key in self._selector.get_map().values():
            cast(socket.socket, key.fileobj).close()
        self._selector.close()

    def _bind_socket(self, port: int) -> socket.socket:
        with contextlib.ExitStack() as on_failure:
            udp_socket = on_failure.enter_context(socket.socket(type=socket.SOCK_DGRAM))
            udp_socket.bind((self._options.host, port))
            udp_socket.setblocking(False)
            on_failure.pop_all()
        return udp_socket

    def poll(self, timeout_seconds: float) -> None:
        """Handle one datagram on each socket that has one. The timeout is for the first."""
        for key, _ in self._selector.select(timeout_seconds):
            udp_socket = cast(socket.socket, key.fileobj)
            if not isinstance(key.data, ClientConnection):
                self._handle_init(udp_socket, key.data)
                continue
            try:
                datagram = udp_socket.recv(MAX_DATAGRAM_LENGTH)
            except BlockingIOError:
                continue
            except OSError:  # the client's port has closed
                key.data.disconnect()
                continue
            if key.data.connected:
                key.data.receive(datagram)

    def close_disconnected(self) -> None:
        """Close the sockets of the disconnected clients, and remove those from the session."""
        for client in [client for client in self._client_sockets if not client.connected]:
            udp_socket, _ = self._client_sockets.pop(client)
            self._selector.unregister(udp_socket)
            udp_socket.close()
            self._session.clients.remove(client)

    def _handle_init(self, public_socket: socket.socket, admit: handshake.AdmitFunction) -> None:
        with contextlib.suppress(OSError):
            datagram, address = public_socket.recvfrom(MAX_DATAGRAM_LENGTH)
            try:
                self._add_client(admit, datagram.partition(b"\0")[0], address)
            except CommandRefusedError as refusal:
                public_socket.sendto(f"{refusal}\0".encode(), address)

    def _add_client(self, admit: handshake.AdmitFunction, text: bytes, address: Any) -> None:
        for client, (_, peer) in self._client_sockets.items():
            if peer == address and client.connected:
                # From the private port, which is how the client finds it if the reply was lost.
                client.send_messages("(error only_init_allowed_on_init_port)")
                return
        with contextlib.ExitStack() as on_refusal:
            udp_socket = on_refusal.enter_context(self._bind_socket(0))
            udp_socket.connect(address)
            client = admit(self._session, udp_socket.send, text)
            on_refusal.pop_all()
        client.log_command(text)
        self._session.clients.append(client)
        self._client_sockets[client] = udp_socket, address
        self._selector.register(udp_socket, selectors.EVENT_READ, client)
