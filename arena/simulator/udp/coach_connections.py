"""The connections of the online coaches and the trainer."""

import re
from typing import override

from agents.game.modes import Mode
from agents.game.numbering import UNUMS, get_player_index, get_team_index
from agents.game.pitch import HALF_LENGTH, HALF_WIDTH, LEFT
from agents.protocol.command_serializer import SAY_ALPHABET
from arena.simulator import trainer
from arena.simulator.coach_limits import FREEFORM, CommandRefusedError, check_type_change
from arena.simulator.serialization import SIDE_NAMES, parse_mode
from arena.simulator.state import COACH_INDICES, TRAINER, SimulatedPlayer
from arena.simulator.udp.player_connection import PlayerConnection
from arena.simulator.udp.sensor_serializer import write_see_global
from arena.simulator.udp.session import ClientConnection, SendFunction, ServerSession
from arena.simulator.udp.tokens import ILLEGAL_FORM, parse_float, parse_int, split_command

GOAL_DEPTH = 2.44
_SAYABLE = f"[{re.escape(SAY_ALPHABET)}]"
_SAY = re.compile(r"\s*\(\s*say\s+(.*\S)\s*\)\s*", re.DOTALL)
_CLANG = re.compile(r"\(\s*(advice|info|meta|define|rule|delete|freeform)\b[ -~\t]*\)")
_FREEFORM = re.compile(rf'\(\s*freeform\s+"({_SAYABLE}+)"\s*\)')
_QUOTED = re.compile(r'"[^"]*"')


class ObserverConnection(ClientConnection):
    """The commands and messages that a coach and the trainer have in common."""

    is_ear_on = True

    @override
    def execute(self, text: bytes) -> None:
        reply: str | None = "(ok say)"
        try:
            if say := _SAY.fullmatch(text.decode("latin-1")):
                self._execute_say(say[1])
            else:
                reply = self._execute_tokens(split_command(text))
        except CommandRefusedError as refusal:
            reply = str(refusal)
        except ValueError:
            reply = ILLEGAL_FORM
        if reply:
            self.send_messages(reply)

    def _execute_say(self, message: str) -> None:
        raise NotImplementedError

    def _execute_tokens(self, tokens: list[str]) -> str | None:
        """Execute a command other than `say`, and return the reply. Raise ValueError if illegal."""
        match tokens:
            case ["done"]:
                self.is_awaited = False
            case ["eye", "on" | "off" as switch]:
                self.gets_think = self.match.gets_full_state[self.client_index] = switch == "on"
                return f"(ok eye {switch})"
            case ["look"]:
                self.send_cycle_messages(is_look=True)
            case ["team_names"]:
                teams = zip("lr", self.session.get_visible_names(self.side), strict=True)
                names = "".join(f" (team {side} {name})" for side, name in teams if name)
                return f"(ok team_names{names})\n"
            case ["check_ball"]:
                return f"(ok check_ball {self.match.time} {self._locate_ball()})"
            case ["compression", _]:
                return "(warning compression_unsupported)"
            case [] | ["eye" | "ear" | "say" | "move" | "change_mode" | "change_player_type", *_]:
                raise ValueError
            case _:
                return "(error unknown_command)"
        return None

    def _locate_ball(self) -> str:
        ball, goal_width = self.match.ball, self.match.params.server.goal_width
        depth = abs(ball.pos.real) - HALF_LENGTH - ball.size  # beyond the goal line
        if 0.0 <= depth <= GOAL_DEPTH and abs(ball.pos.imag) <= goal_width / 2.0:
            return "goal_l" if ball.pos.real < 0.0 else "goal_r"
        is_outside = depth > 0.0 or abs(ball.pos.imag) > HALF_WIDTH + ball.size
        return "out_of_field" if is_outside else "in_field"

    @override
    def send_cycle_messages(self, is_look: bool = False) -> None:
        session, index = self.session, self.client_index
        names = session.name_tables[self.side]
        write_see_global(session.writer.buffers, session.game.matches, index, names, is_look)
        self.send_written_text()

    def send_hear(self, message: str) -> None:
        """Send `message` if the ear is on."""
        if self.is_ear_on and self.connected:
            self.send_messages(message)

    @override
    def notify_say(self, speaker: SimulatedPlayer, message: str) -> None:
        time = self.session.game_time[0]
        self.send_hear(f'(hear {time} {self._format_name(speaker)} "{message}")')

    def _format_name(self, player: SimulatedPlayer) -> str:
        team_name = self.session.get_visible_names(self.side)[get_team_index(player.side)]
        return f'(p "{team_name}" {player.unum}{" goalie" if player.goalie else ""})'

    @override
    def disconnect(self) -> None:
        self.match.gets_full_state[self.client_index] = False
        super().disconnect()


class CoachConnection(ObserverConnection):
    """An online coach's connection."""

    def __init__(self, session: ServerSession, send: SendFunction, side: int) -> None:
        super().__init__(session, send)
        self.side, self.client_index = side, COACH_INDICES[side]
        self._team_name = session.names[get_team_index(side)]
        self.label = f"{self._team_name}_Coach"
        self._limits = session.game.coach_limits[side]

    @override
    def notify_clang_versions(self, player: SimulatedPlayer, versions: range) -> None:
        if player.side == self.side and versions:
            name = self._format_name(player)
            self.send_messages(f"(clang (ver {name} {versions[0]} {versions[-1]}))")

    @override
    def _execute_say(self, message: str) -> None:
        """Check the type and the brackets of a CLang message, but not its grammar, and queue it."""
        clang, unquoted = _CLANG.fullmatch(message), _QUOTED.sub("", message)
        is_valid = unquoted.count("(") == unquoted.count(")") and '"' not in unquoted
        if clang and clang[1] == FREEFORM:
            text, server = _FREEFORM.fullmatch(message), self.match.params.server
            is_valid = text is not None and len(text[1]) <= server.say_coach_msg_size
        if not clang or not is_valid:
            raise CommandRefusedError("(error could_not_parse_say)")
        self._limits.queue_message(clang[1].replace("delete", "del"), message)

    @override
    def _execute_tokens(self, tokens: list[str]) -> str | None:
        match tokens:
            case ["change_player_type", unum, "goalie"]:
                self._assign_goalie(parse_int(unum))
            case ["change_player_type", unum, type_id]:
                self._limits.change_player_type(parse_int(unum), parse_int(type_id))
                self.session.send_type_changes()
            case ["team_graphic", x, y, *_]:
                return f"(ok team_graphic {parse_int(x)} {parse_int(y)})"
            case ["bye"]:
                self.disconnect()
                return None
            case _:
                return super()._execute_tokens(tokens)
        return f"(ok {' '.join(tokens)})"

    def _assign_goalie(self, unum: int) -> None:
        players = self.session.get_clients(PlayerConnection)
        team = {client.unum: client.player for client in players if client.side == self.side}
        if self.match.mode == Mode.PLAY_ON:
            raise CommandRefusedError("(warning cannot_change_goalie_while_playon)")
        if any(player.goalie for player in team.values()):
            raise CommandRefusedError("(error goalie_already_exists)")
        if unum not in team:
            raise CommandRefusedError("(warning no_such_player)")
        team[unum].goalie = True
        for client in (*players, *self.session.get_clients(CoachConnection)):
            client.send_messages(f"(change_player_type {SIDE_NAMES[self.side]} {unum} goalie)")

    @override
    def disconnect(self) -> None:
        if self.connected:
            self.session.log_progress(f"An online coach disconnected : ({self._team_name})")
        super().disconnect()


class TrainerConnection(ObserverConnection):
    """The trainer's connection."""

    client_index, label, is_ear_on = TRAINER, "Coach", False

    @override
    def send_referee_message(self, time: int, message: str) -> None:
        self.send_hear(f"(hear referee {time} {message})")

    @override
    def _execute_say(self, message: str) -> None:
        match = self.match
        if not (sayable := re.match(f"{_SAYABLE}+", message)):
            raise ValueError
        text = sayable[0][: match.params.server.say_coach_msg_size]
        match.trainer_message.length = len(text)
        match.trainer_message.text[: len(text)] = list(text.encode())
        for coach in self.session.get_clients(CoachConnection):
            coach.send_referee_message(match.time, text)
        self.send_hear(f'(hear {match.time} referee "{text}")')

    @override
    def _execute_tokens(self, tokens: list[str]) -> str | None:
        match tokens:
            case ["ear", "on" | "off" as switch]:
                self.is_ear_on = switch == "on"
            case ["start"]:
                trainer.kick_off(self.match)
            case ["recover"]:
                trainer.refresh_all(self.match)
                return "(ok recover)\n"
            case ["change_mode", name]:
                if not (mode := parse_mode(name)):
                    raise CommandRefusedError("(error illegal_mode)")
                trainer.set_mode(self.match, *mode)
                return "(ok change_mode)"
            case ["move", *arguments]:
                self._move_object(arguments)
                return "(ok move)"
            case ["change_player_type", team_name, unum, type_id]:
                self._change_type(team_name, parse_int(unum), parse_int(type_id))
            case _:
                return super()._execute_tokens(tokens)
        return f"(ok {' '.join(tokens)})"

    def _move_object(self, arguments: list[str]) -> None:
        match arguments:
            case ["ball", *pose]:
                pos, _, vel = _parse_pose(pose)
                trainer.move_ball(self.match, pos, vel or 0j)
            case ["player", team_name, unum, *pose] if parse_int(unum) in UNUMS:
                pos, body, vel = _parse_pose(pose)
                if side := self.session.find_side(team_name):
                    player = self.match.players[get_player_index(side, int(unum))]
                    body = player.body if body is None else min(max(body, -180.0), 180.0)
                    vel = player.vel if vel is None else vel
                    trainer.move_player(self.match, side, int(unum), pos, body, vel)
            case _:
                raise CommandRefusedError("(error illegal_object_form)")

    def _change_type(self, team_name: str, unum: int, type_id: int) -> None:
        if not (side := self.session.find_side(team_name)):
            raise CommandRefusedError("(warning no_team_found)")
        check_type_change(self.match.teams[get_team_index(side)], unum, type_id)
        trainer.set_type(self.match, side, unum, type_id)
        self.session.send_type_changes()


def _parse_pose(tokens: list[str]) -> tuple[complex, float | None, complex | None]:
    """Return the position, and the body direction and velocity where they are given."""
    match [parse_float(token) for token in tokens]:
        case [x, y]:
            return complex(x, y), None, None
        case [x, y, body]:
            return complex(x, y), body, None
        case [x, y, body, vel_x, vel_y]:
            return complex(x, y), body, complex(vel_x, vel_y)
    raise ValueError


def deliver_clang(session: ServerSession, side: int, message: str) -> None:
    """Send a coach's `message` to the trainer, and to those of its players that support it."""
    prefix = f"(hear {session.match.time} online_coach_{'left' if side == LEFT else 'right'}"
    head = split_command(message.encode())[:2]
    needs_version_8 = head[0] in ("rule", "delete") or head[-1] == "definerule"
    versions = [8] if needs_version_8 else [7, 8] if head[0] in ("define", FREEFORM) else [7]
    for player in session.get_clients(PlayerConnection):
        if player.side == side:
            is_supported = any(version in player.clang_versions for version in versions)
            player.send_messages(f"{prefix} {message if is_supported else '(unsupported_clang)'})")
    for client in session.get_clients(TrainerConnection):
        client.send_hear(f'{prefix} "{message}")')
