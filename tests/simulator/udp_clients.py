"""The server without its sockets: clients whose datagrams are kept in a list."""

import functools

from arena.simulator.options import read_options
from arena.simulator.settings import SimulatorSettings
from arena.simulator.udp.coach_connections import deliver_clang
from arena.simulator.udp.handshake import admit_coach, admit_player_or_monitor, admit_trainer
from arena.simulator.udp.server import run_step
from arena.simulator.udp.session import ServerSession


class FakeClient:
    def __init__(self, session, admit, init):
        self.datagrams = []
        self.connection = admit(session, self.datagrams.append, init.encode())
        session.clients.append(self.connection)

    def take_messages(self):
        """Return the messages since the last call."""
        assert all(datagram.endswith(b"\0") for datagram in self.datagrams)
        texts = [datagram[:-1].decode().strip() for datagram in self.datagrams]
        self.datagrams.clear()
        return texts

    def request(self, text):
        self.datagrams.clear()
        self.connection.receive(text.encode("latin-1") + b"\0")
        return self.take_messages()


class FakeServer:
    def __init__(self, *options):
        settings = SimulatorSettings(read_options(f"server::{option}" for option in options))
        self.session = ServerSession(settings, 1, lambda line: None)
        self.session.game.deliver_message = functools.partial(deliver_clang, self.session)
        self.match = self.session.match

    def add_player(self, team="Ants", extra=""):
        init = f"(init {team} (version 19){extra})"
        return FakeClient(self.session, admit_player_or_monitor, init)

    def add_monitor(self, version=5):
        return FakeClient(self.session, admit_player_or_monitor, f"(dispinit version {version})")

    def add_coach(self, team="Ants"):
        return FakeClient(self.session, admit_coach, f"(init {team} (version 19))")

    def add_trainer(self):
        return FakeClient(self.session, admit_trainer, "(init (version 19))")

    def step(self, cycles=1):
        for _ in range(cycles):
            run_step(self.session)
