"""A monitor's connection."""

from typing import override

from agents.game.modes import Mode, RefereeEvent
from agents.game.numbering import SIDES, UNUMS, get_player_index
from agents.game.pitch import NEITHER, clamp_to_pitch
from arena.simulator.log_records import write_shows
from arena.simulator.referee.fouls import show_card
from arena.simulator.referee.mode_changes import announce_event, award_restart, drop_ball
from arena.simulator.referee.time_rules import kick_off
from arena.simulator.serialization import MODE_IDS, format_teams
from arena.simulator.state import SimulatedPlayer
from arena.simulator.trainer import move_player
from arena.simulator.udp.player_connection import PlayerConnection
from arena.simulator.udp.session import ClientConnection, SendFunction, ServerSession
from arena.simulator.udp.tokens import ILLEGAL_FORM, parse_int, split_command

LOG_VERSIONS = {4: 5, 5: 6}  # by monitor version, the game log version with the same format
UNITS_PER_METRE = 16


class MonitorConnection(ClientConnection):
    """Sends the shows, and executes the commands with which a monitor's user acts as a referee."""

    def __init__(self, session: ServerSession, send: SendFunction, version: int) -> None:
        super().__init__(session, send)
        self._log_version = LOG_VERSIONS[version]

    @override
    def receive(self, datagram: bytes) -> None:
        try:
            self._execute_tokens(split_command(datagram.partition(b"\0")[0]))
        except ValueError:
            self.send_messages(f'(msg {self.match.time} 1 "{ILLEGAL_FORM}")')

    def _execute_tokens(self, tokens: list[str]) -> None:
        match tokens:
            case ["dispstart"]:
                kick_off(self.match)
            case ["dispbye"]:
                self.disconnect()
            case ["dispfoul", x, y, side] if parse_int(side) == NEITHER:
                drop_ball(self.match, clamp_to_pitch(_parse_position(x, y), 0.0))
            case ["dispfoul", x, y, side]:
                taker_side, pos = _parse_side(side), clamp_to_pitch(_parse_position(x, y), 0.0)
                announce_event(self.match, RefereeEvent.FOUL, -taker_side, 0)
                award_restart(self.match, Mode.FREE_KICK, taker_side, pos)
            case ["dispplayer", side, unum, x, y, body]:
                player, pos = self._find_player(side, unum), _parse_position(x, y)
                move_player(self.match, player.side, player.unum, pos, float(parse_int(body)), 0j)
            case ["dispdiscard", side, unum]:
                player_index = self._find_player(side, unum).index
                for client in self.session.get_clients(PlayerConnection):
                    if client.client_index == player_index:
                        client.disconnect()
            case ["dispcard", side, unum, "yellow" | "red" as colour]:
                show_card(self.match, self._find_player(side, unum), colour == "red")
            case _:
                raise ValueError

    def _find_player(self, side: str, unum: str) -> SimulatedPlayer:
        if parse_int(unum) in UNUMS:
            player = self.match.players[get_player_index(_parse_side(side), int(unum))]
            if player.present:
                return player
        raise ValueError

    @override
    def send_referee_message(self, time: int, message: str) -> None:
        """Send nothing, as each show has the play mode."""

    @override
    def send_cycle_messages(self) -> None:
        session, snapshot = self.session, self.session.snapshots[0]
        point_duration = int(self.match.params.server.point_to_duration)
        write_shows(session.writer.buffers, session.snapshots, self._log_version, point_duration)
        _, time, objects = str(session.writer.take_text(), "ascii").rstrip().split(" ", 2)
        mode, teams = MODE_IDS[snapshot.mode, snapshot.side], format_teams(snapshot, session.names)
        self.send_messages(f"(show {time} (pm {mode}) (tm {teams}) {objects}")


def _parse_side(token: str) -> int:
    if parse_int(token) not in SIDES:
        raise ValueError
    return int(token)


def _parse_position(x: str, y: str) -> complex:
    return complex(parse_int(x), parse_int(y)) / UNITS_PER_METRE
