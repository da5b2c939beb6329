"""The state that the server's clients share, and the base class of their connections."""

import contextlib
import functools
from collections.abc import Callable, Iterable

import numpy as np

from agents.game.numbering import PLAYER_COUNT, SIDES
from agents.game.pitch import LEFT, NEITHER, RIGHT
from arena.simulator.game import Game, Lineup
from arena.simulator.logs import Logs
from arena.simulator.serialization import format_parameter_messages
from arena.simulator.settings import SimulatorSettings
from arena.simulator.state import SimulatedPlayer, Snapshot
from arena.simulator.text_buffer import TextWriter, encode_table
from arena.simulator.udp.command_parser import CommandParser
from learning.records import Array, allocate_records

SendFunction = Callable[[bytes], object]


class ServerSession:
    """One match on the server: the game, the teams' names and the connections."""

    def __init__(
        self, settings: SimulatorSettings, seed: int, log_progress: Callable[[str], None]
    ) -> None:
        self.settings, self.log_progress = settings, log_progress
        self.game = Game(Lineup(0), Lineup(0), seed, settings)
        self.game.followers.append(self)
        self.match, options = self.game.match, settings.server_options
        self.names, self.coach_names = ["", ""], ["", ""]  # by team index; empty until connected
        self.fixed_names = options.fixed_teamname_l, options.fixed_teamname_r
        self._update_name_tables()
        self.clients: list[ClientConnection] = []
        self.logs = Logs(self.game, settings, self.names, None, None)
        self.writer, self.parsers = TextWriter(), allocate_records(CommandParser)
        self.snapshots = allocate_records(Snapshot)  # one, of the last step
        self.game_time = (0, 0)  # its time and stoppage
        self._sent_change_counts = np.zeros(PLAYER_COUNT, int)
        # Returns the parameter messages for a protocol version.
        self.format_parameters = functools.cache(
            functools.partial(format_parameter_messages, settings, self.match.params)
        )

    def take_scenes(self, scenes: Array[Snapshot]) -> None:
        """Keep the snapshot of the last step."""
        self.snapshots, self.game_time = scenes, (int(scenes[0].time), int(scenes[0].stoppage))

    def take_order(self, *_: object) -> None:
        """Do nothing: the coaches' commands come as text, and are logged on arrival."""

    def find_side(self, name: str) -> int | None:
        """Return the side of the team `name`, if it has connected."""
        return dict(zip(self.names, SIDES, strict=True)).get(name)

    def register_team(self, name: str) -> int | None:
        """Return the side of the team `name`, which may be new, or None if both are taken."""
        if name not in self.names and "" in self.names:
            self.names[self.names.index("")] = name
            self._update_name_tables()
        return self.find_side(name)

    def get_visible_names(self, observer_side: int) -> list[str]:
        """Return the left and right team names as sent to a client of `observer_side`.

        A fixed name replaces the opponent's. The trainer, of side NEITHER, gets the real names.
        """
        return [
            fixed_name if name and fixed_name and side == -observer_side else name
            for side, name, fixed_name in zip(SIDES, self.names, self.fixed_names, strict=True)
        ]

    def _update_name_tables(self) -> None:
        sides = (LEFT, NEITHER, RIGHT)
        self.name_tables = {side: encode_table(self.get_visible_names(side)) for side in sides}

    def get_clients[Client: ClientConnection](self, client_type: type[Client]) -> list[Client]:
        """Return the open connections of `client_type`."""
        return [each for each in self.clients if isinstance(each, client_type) and each.connected]

    def send_type_changes(self) -> None:
        """Send every client the type changes since the last call."""
        counts = np.asarray(self.match.players)["type_change_count"]
        changed_indices = np.flatnonzero(counts != self._sent_change_counts).tolist()
        self._sent_change_counts = counts.copy()
        for client in self.clients:
            client.send_player_types(changed_indices)


class ClientConnection:
    """The connection of a player, coach, trainer or monitor. `send` is its socket's."""

    client_index: int  # of its percept
    label = ""  # in the text log; a client without one is not logged
    side = NEITHER
    gets_think = False
    is_awaited = False  # in synch mode, from `think` until its `done`

    def __init__(self, session: ServerSession, send: SendFunction) -> None:
        self.session, self.match, self._send = session, session.match, send
        self.connected = True

    def send_datagrams(self, datagrams: Iterable[bytes]) -> None:
        """Send `datagrams`, and disconnect if the client's port has closed."""
        try:
            for datagram in datagrams:
                # A full buffer loses a datagram, as the network might.
                with contextlib.suppress(BlockingIOError):
                    self._send(datagram)
        except OSError:
            self.disconnect()

    def send_messages(self, *messages: str) -> None:
        """Send each of `messages` as a null-terminated datagram."""
        self.send_datagrams(message.encode("latin-1", "replace") + b"\0" for message in messages)

    def send_written_text(self) -> None:
        """Send the messages that compiled code has written to the session's buffer."""
        self.send_datagrams(bytes(self.session.writer.take_text()).splitlines())

    def send_init_reply(self, reply: str, version: int) -> None:
        """Send `reply`, the parameters for protocol `version`, and the type changes so far."""
        self.send_messages(reply, *self.session.format_parameters(version))
        self.send_player_types(each.index for each in self.match.players if each.type_change_count)

    def receive(self, datagram: bytes) -> None:
        """Log and execute a datagram from the client."""
        text, terminator, _ = datagram.partition(b"\0")
        if not terminator:
            self.send_messages("(warning message_not_null_terminated)")
        self.log_command(text)
        self.execute(text)

    def log_command(self, text: bytes) -> None:
        """Write `text` to the text log as one line."""
        if self.label:
            line = b"Recv %b: %b" % (self.label.encode(), b" ".join(text.splitlines()))
            self.session.logs.write_text_line(*self.session.game_time, line)

    def execute(self, text: bytes) -> None:
        """Execute the commands in `text`, and send the replies."""
        raise NotImplementedError

    def send_cycle_messages(self) -> None:
        """Send what the client senses after a step."""

    def notify_clang_versions(self, player: SimulatedPlayer, versions: range) -> None:
        """Handle the CLang versions that `player` has declared. Only its coach is sent them."""

    def notify_say(self, speaker: SimulatedPlayer, message: str) -> None:
        """Handle a player's `say` on arrival. Only coaches and the trainer hear it then."""

    def disconnect(self) -> None:
        """Mark the connection as closed. Its socket is closed before the next step."""
        self.connected = self.is_awaited = False

    def send_referee_message(self, time: int, message: str) -> None:
        """Send a referee's `message`, such as `play_on`."""
        self.send_messages(f"(hear {time} referee {message})")

    def send_player_types(self, player_indices: Iterable[int]) -> None:
        """Announce that these players' types changed. Only teammates' new types are included."""
        if self.side == NEITHER:  # rcssserver sends none to the trainer or to a monitor
            return
        for player in (self.match.players[index] for index in player_indices):
            suffix = f" {player.type_id}" if player.side == self.side else ""
            self.send_messages(f"(change_player_type {player.unum}{suffix})")
