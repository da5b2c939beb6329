"""A player's connection."""

import re
from typing import override

import numpy as np

from agents.game.command import MAX_MESSAGE_LENGTH
from agents.game.modes import Mode
from agents.game.numbering import get_team_index
from agents.game.pitch import LEFT, RIGHT
from agents.protocol.command_serializer import SAY_ALPHABET
from arena.simulator.auxiliary_commands import set_attention
from arena.simulator.roster import remove_player
from arena.simulator.udp.command_parser import ParseFlag, parse_commands
from arena.simulator.udp.sensor_serializer import EarSettings, write_player_messages
from arena.simulator.udp.session import ClientConnection, SendFunction, ServerSession
from arena.simulator.udp.tokens import ILLEGAL_FORM, parse_int, split_command
from learning.records import allocate_records

_RARE_COMMAND = re.compile(rb"\((?:[^()]|\([^()]*\))*\)")
# Without quotes, the text runs to the last bracket of the datagram.
_UNQUOTED_SAY = re.compile(rf"\(say ([{re.escape(SAY_ALPHABET)}]+)\)".encode())
_EAR_MODES = {"partial": "partial", "p": "partial", "complete": "complete", "c": "complete"}


class PlayerConnection(ClientConnection):
    """Executes a player's commands, and sends its percepts."""

    def __init__(self, session: ServerSession, send: SendFunction, player_index: int) -> None:
        super().__init__(session, send)
        self.client_index, self.gets_think = player_index, True
        self.player = self.match.players[player_index]
        self.player.present = self.player.hears_opponents = True
        self.side, self.unum = int(self.player.side), int(self.player.unum)
        self.team_name = session.names[get_team_index(self.side)]
        self.label = f"{self.team_name}_{self.unum}"
        self.clang_versions = range(0)  # of the coach language, which the player understands
        self._ears = allocate_records(EarSettings)
        say = np.asarray(session.game.commands)["say"][player_index : player_index + 1]
        self._say_length, self._say_text = say["length"], say["text"]
        self._max_say_length = int(self.match.params.server.say_msg_size)
        self._scanner = session.parsers[0].scanner
        self._buffer = np.asarray(self._scanner.text).data

    @override
    def execute(self, text: bytes) -> None:
        parsers, matches, start = self.session.parsers, self.session.game.matches, 0
        self._buffer[: len(text)] = text
        while self.connected:
            result = parse_commands(parsers, start, len(text), matches, self.client_index)
            if result & ParseFlag.DONE:
                self.is_awaited = False
            if result & ParseFlag.SPOKE:
                self._forward_say()
            if result & ParseFlag.MOVED:
                self._check_move()
            try:
                if result & ParseFlag.MALFORMED:
                    raise ValueError
                if not result & ParseFlag.RARE:
                    return
                start = self._execute_rare_command(text, int(self._scanner.position))
            except ValueError:
                self.session.log_progress(f"Error parsing >{ascii(text.decode('latin-1'))[1:-1]}<")
                self.send_messages(ILLEGAL_FORM)
                return

    @override
    def send_cycle_messages(self) -> None:
        session, names = self.session, self.session.name_tables[self.side]
        state = (session.game.matches, session.snapshots)
        write_player_messages(session.writer.buffers, *state, self.client_index, self._ears, names)
        self.send_written_text()

    def _check_move(self) -> None:
        """Send what rcssserver's Player::move replies to the pending `move` command."""
        match, player = self.match, self.player
        if player.tackle_expires or player.foul_expires:
            return
        if match.mode == Mode.BEFORE_KICK_OFF:
            target_x = match.commands[self.client_index].spot.real
            if match.rules.forbid_kick_off_offside and target_x >= -player.size:
                self.send_messages("(warning moving_to_opponent_field)")
        is_holder = match.mode == Mode.FREE_KICK and match.ball_holder == self.client_index
        if is_holder and player.moves_with_ball == match.params.server.goalie_max_moves:
            self.send_messages("(error too_many_moves)")

    def _execute_rare_command(self, text: bytes, start: int) -> int:
        """Execute the command at the offset `start`, and return the offset of the next one."""
        if say := _UNQUOTED_SAY.match(text, start):
            if (length := len(say[1])) <= MAX_MESSAGE_LENGTH:
                self._say_length[0], self._say_text[0, :length] = length, list(say[1])
                self._forward_say()
            return say.end()
        if not (command := _RARE_COMMAND.match(text, start)):
            raise ValueError
        match split_command(command[0]):
            case ["clang", "ver", low, high]:
                self.clang_versions = range(parse_int(low), parse_int(high) + 1)
                self.send_messages(f"(ok clang (ver {low} {high}))")
                for client in self.session.clients:
                    client.notify_clang_versions(self.player, self.clang_versions)
            case ["ear", "on" | "off" as switch, *arguments] if len(arguments) <= 2:
                self._set_ear(switch == "on", arguments)
            case ["attentionto", team, unum]:
                if side := self._parse_side(team):
                    set_attention(self.match, self.player, side, parse_int(unum))
            case ["gaussian_see"]:
                self.player.gaussian_see = True
                self.send_messages("(ok gaussian_see)")
            case ["synch_see"]:
                self.send_messages("(ok synch_see)")
            case ["score"]:
                ours, theirs = (team.goals for team in self.match.teams[:: self.side])
                self.send_messages(f"(score {self.match.time} {ours} {theirs})")
            case ["compression", _]:
                self.send_messages("(warning compression_unsupported)")
            case ["sense_body"]:
                pass  # one is sent in every cycle
            case ["bye"]:
                self.disconnect()
            case _:
                raise ValueError
        return command.end()

    def _forward_say(self) -> None:
        """Send a `say` to the coaches at once: helios-base's uses only what precedes `think`."""
        if (length := int(self._say_length[0])) <= self._max_say_length:
            message = self._say_text[0, :length].tobytes().decode()
            for client in self.session.clients:
                client.notify_say(self.player, message)

    def _parse_side(self, token: str) -> int | None:
        sides = {"our": self.side, "opp": -self.side, "l": LEFT, "r": RIGHT}
        sides |= {"left": LEFT, "right": RIGHT}
        return sides.get(token) or self.session.find_side(token.strip('"'))

    def _set_ear(self, is_on: bool, arguments: list[str]) -> None:
        has_mode = arguments and arguments[-1] in _EAR_MODES
        modes = {_EAR_MODES[arguments.pop()]} if has_mode else _EAR_MODES.values()
        sides = [self._parse_side(arguments[0])] if arguments else [LEFT, RIGHT]
        if None in sides:
            self.send_messages(f"(error no team with name {arguments[0]})")
        ear = self._ears[0]
        if "complete" in modes and self.side in sides:
            ear.teammates = is_on
        if "complete" in modes and -self.side in sides:
            self.player.hears_opponents = is_on
        if "partial" in modes and self.side in sides:
            ear.partial_teammates = is_on
        if "partial" in modes and -self.side in sides:
            ear.partial_opponents = is_on

    @override
    def disconnect(self) -> None:
        if self.connected:
            remove_player(self.match, self.player)
            self.session.log_progress(f"A player disconnected : ({self.team_name} {self.unum})")
        super().disconnect()
