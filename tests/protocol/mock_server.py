"""A server on loopback that sends only what a test specifies."""

import socket

from tests.traffic import load_traffic

TIMEOUT_SECONDS = 20  # only a failing test waits this long


def open_socket() -> socket.socket:
    udp_socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    udp_socket.bind(("127.0.0.1", 0))
    udp_socket.settimeout(TIMEOUT_SECONDS)
    return udp_socket


def get_recorded_message(client: str, keyword: bytes) -> bytes:
    """Return the last recorded message with `keyword`, without its NUL."""
    datagrams = (datagram for cycle in load_traffic(client) for datagram in cycle.received)
    return [datagram for datagram in datagrams if datagram.startswith(b"(%s " % keyword)][-1][:-1]


def make_sense_body(time: int, view: str = "narrow") -> bytes:
    rest = get_recorded_message("left", b"sense_body").split(b")", 1)[1]
    return f"(sense_body {time} (view_mode high {view})".encode() + rest


class MockConnection:
    """The private port of one client."""

    def __init__(self, client: tuple[str, int]) -> None:
        self.client_address, self.socket = client, open_socket()
        self.socket.connect(client)

    def send(self, *messages: bytes) -> None:
        for message in messages:
            self.socket.send(message + b"\0")

    def receive(self) -> bytes:
        datagram = self.socket.recv(8192)
        assert datagram.endswith(b"\0")
        return datagram[:-1]

    def receive_until(self, suffix: bytes) -> list[bytes]:
        messages = [self.receive()]
        while not messages[-1].endswith(suffix):
            messages.append(self.receive())
        return messages


class MockServer:
    def __init__(self) -> None:
        self.init_socket = open_socket()
        self.port = self.init_socket.getsockname()[1]
        self.connections: list[MockConnection] = []

    def receive_request(self, prefix: bytes = b"(") -> tuple[bytes, tuple[str, int]]:
        """Return the next request with `prefix` from an unconnected client, and its address."""
        while True:
            request, client = self.init_socket.recvfrom(8192)
            if request.startswith(prefix) and all(
                connection.client_address != client for connection in self.connections
            ):
                return request.removesuffix(b"\0"), client

    def refuse_request(self, reason: bytes, prefix: bytes = b"(") -> bytes:
        request, client = self.receive_request(prefix)
        self.init_socket.sendto(b"(error %s)\0" % reason, client)
        return request

    def accept_request(self, *replies: bytes, prefix: bytes = b"(") -> tuple[bytes, MockConnection]:
        request, client = self.receive_request(prefix)
        self.connections.append(MockConnection(client))
        self.connections[-1].send(*replies)
        return request, self.connections[-1]

    def close(self) -> None:
        for udp_socket in (
            self.init_socket,
            *(connection.socket for connection in self.connections),
        ):
            udp_socket.close()
