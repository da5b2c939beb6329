"""Admitting clients. Each function reads a first message, and may raise CommandRefusedError."""

from collections.abc import Callable

from agents.game.modes import Mode
from agents.game.numbering import get_player_index, get_team_index
from agents.game.percept import Card
from agents.game.pitch import TEAM_SIZE
from arena.simulator.coach_limits import CommandRefusedError
from arena.simulator.roster import add_player
from arena.simulator.serialization import SIDE_NAMES, format_mode
from arena.simulator.settings import TEAM_NAME
from arena.simulator.udp.coach_connections import CoachConnection, TrainerConnection
from arena.simulator.udp.monitor_connection import LOG_VERSIONS, MonitorConnection
from arena.simulator.udp.player_connection import PlayerConnection
from arena.simulator.udp.session import ClientConnection, SendFunction, ServerSession
from arena.simulator.udp.tokens import ILLEGAL_FORM, parse_float, split_command

AdmitFunction = Callable[[ServerSession, SendFunction, bytes], ClientConnection]

VERSIONS = (18, 19)
MAX_MONITORS = 64
_TEAM_FULL = "(error no_more_player_or_goalie_or_illegal_client_version)"
_WRONG_VERSION = "(error illegal_client_version)"


def admit_player_or_monitor(
    session: ServerSession, send: SendFunction, text: bytes
) -> ClientConnection:
    """Handle `init`, `reconnect` or `dispinit` on the players' port."""
    match split_command(text):
        case ["init", name, *arguments]:
            version = _parse_version([each for each in arguments if each != "goalie"], _TEAM_FULL)
            return _admit_player(session, send, _check_name(name), "goalie" in arguments, version)
        case ["reconnect", name, unum] if unum.isdecimal() and len(unum) <= 2:
            return _readmit_player(session, send, name, int(unum))
        case ["dispinit", *arguments]:
            return _admit_monitor(session, send, arguments)
    raise CommandRefusedError("(error unknown_command)")


def _admit_player(
    session: ServerSession, send: SendFunction, team_name: str, goalie: bool, version: int
) -> ClientConnection:
    match = session.match
    if team_name in session.fixed_names:
        raise CommandRefusedError("(error conflict_with_fixed_teamname)")
    if not (side := session.register_team(team_name)):
        raise CommandRefusedError("(error no_more_team)")
    has_goalie = any(player.goalie and player.side == side for player in match.players)
    if match.teams[get_team_index(side)].player_count == TEAM_SIZE or (goalie and has_goalie):
        raise CommandRefusedError(_TEAM_FULL)
    client = PlayerConnection(session, send, add_player(session.game.matches, side, goalie, False))
    mode = format_mode(match.mode, match.side)
    client.send_init_reply(f"(init {SIDE_NAMES[side]} {client.unum} {mode})", version)
    client.send_messages("(ok synch_see)")
    session.log_progress(f"A new (v{version}) player ({team_name} {client.unum}) connected.")
    return client


def _readmit_player(
    session: ServerSession, send: SendFunction, team_name: str, unum: int
) -> ClientConnection:
    match, side = session.match, session.find_side(team_name)
    if match.mode == Mode.PLAY_ON:
        raise CommandRefusedError("(error cannot_reconnect_while_playon)")
    if not side or not 1 <= unum <= match.teams[get_team_index(side)].player_count:
        raise CommandRefusedError("(error no_such_team_or_player)")
    player_index = get_player_index(side, unum)
    if match.players[player_index].card == Card.RED:
        raise CommandRefusedError("(error red_carded_player)")
    for previous in session.get_clients(PlayerConnection):
        if previous.client_index == player_index:
            previous.connected = previous.is_awaited = False
    client = PlayerConnection(session, send, player_index)
    mode = format_mode(match.mode, match.side)
    client.send_init_reply(f"(reconnect {SIDE_NAMES[side]} {mode})", VERSIONS[-1])
    session.log_progress(f"A player ({team_name} {unum}) reconnected.")
    return client


def _admit_monitor(
    session: ServerSession, send: SendFunction, arguments: list[str]
) -> ClientConnection:
    version = _parse_version(arguments, _WRONG_VERSION, tuple(LOG_VERSIONS))
    if len(session.get_clients(MonitorConnection)) == MAX_MONITORS:
        raise CommandRefusedError("(error no_more_monitor)")
    client = MonitorConnection(session, send, version)
    client.send_messages(*session.format_parameters(VERSIONS[-1]))
    session.log_progress(f"A new (v{version}) monitor connected.")
    return client


def admit_coach(session: ServerSession, send: SendFunction, text: bytes) -> ClientConnection:
    """Handle `init` on the online coaches' port."""
    match split_command(text):
        case ["init", team_name, *names, "version", number] if len(names) <= 1:
            version = _parse_version(["version", number], _WRONG_VERSION)
        case ["init", *_]:
            raise CommandRefusedError(_WRONG_VERSION)
        case _:
            raise CommandRefusedError(ILLEGAL_FORM)
    if not (side := session.find_side(team_name)):
        raise CommandRefusedError("(error no_such_team)")
    if any(coach.side == side for coach in session.get_clients(CoachConnection)):
        raise CommandRefusedError("(error already_have_coach)")
    session.coach_names[get_team_index(side)] = _check_name(names[0]) if names else ""
    client = CoachConnection(session, send, side)
    client.send_init_reply(f"(init {SIDE_NAMES[side]} ok)", version)
    for connection in session.get_clients(PlayerConnection):
        client.notify_clang_versions(connection.player, connection.clang_versions)
    session.log_progress(f"A new (v{version}) online coach ({team_name}) connected.")
    return client


def admit_trainer(session: ServerSession, send: SendFunction, text: bytes) -> ClientConnection:
    """Handle `init` on the trainer's port."""
    if not (session.match.rules.coach or session.match.rules.coach_w_referee):
        raise CommandRefusedError("(error connected_offline_coach_without_coach_mode)")
    if session.get_clients(TrainerConnection):
        raise CommandRefusedError("(error already_have_offline_coach)")
    tokens = split_command(text)
    if tokens[:1] != ["init"]:
        raise CommandRefusedError(ILLEGAL_FORM)
    version = _parse_version(tokens[1:], _WRONG_VERSION)
    client = TrainerConnection(session, send)
    client.send_init_reply("(init ok)", version)
    session.log_progress(f"A new (v{version}) offline coach connected.")
    return client


def _check_name(name: str) -> str:
    if not TEAM_NAME.fullmatch(name):
        raise CommandRefusedError("(error illegal_teamname_or_too_long_teamname)")
    return name


def _parse_version(tokens: list[str], refusal: str, supported: tuple[int, ...] = VERSIONS) -> int:
    if not tokens:  # which requests one of the oldest versions
        raise CommandRefusedError(refusal)
    try:
        keyword, number = tokens
        version = int(parse_float(number))
    except ValueError:
        raise CommandRefusedError(ILLEGAL_FORM) from None
    if keyword != "version":
        raise CommandRefusedError(ILLEGAL_FORM)
    if version not in supported:
        raise CommandRefusedError(refusal)
    return version
