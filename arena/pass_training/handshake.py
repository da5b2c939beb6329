"""The trainer's queries before the first trial: the server's options, and the connected teams."""

import contextlib
import re
import time
from collections.abc import Iterator, Mapping

from agents.game.pitch import LEFT
from agents.protocol.control_message_parser import SIDES_BY_LETTER
from agents.protocol.link import RETRY_SECONDS, TIMEOUT_SECONDS, Address, InitRefusedError, Link
from agents.protocol.scanner import MAX_DATAGRAM_LENGTH
from agents.trainer.scenario import ScenarioType
from agents.trainer.view_message import VIEW_MESSAGE_LENGTH
from arena.pass_training.collection_config import SERVER_CONFIG
from arena.series.processes import Kept
from arena.series.server import POLL_SECONDS, ServerAddress
from arena.series.udp_match import JOIN_TIMEOUT_SECONDS
from arena.simulator.options import find_config
from learning.errors import InputError

MIN_HALF_TIME_SECONDS = 10_000_000  # as in SERVER_CONFIG; a half_time of 0 or less is unlimited too
PARAMETER_MESSAGES = (b"(server_param", b"(player_param", b"(player_type")
_NUMERIC_PARAMETER = re.compile(rb"\((\w+) (-?[\d.]+(?:e[-+]?\d+)?)\)")
_TEAM = re.compile(r"\(team ([lr]) ([^\s()]+)\)")


@contextlib.contextmanager
def connect_trainer(server: ServerAddress, scenario: ScenarioType) -> Iterator[Link]:
    """Yield a trainer's link to `server`. Raise InputError if it cannot run `scenario`."""
    link = _join_server(server, scenario)
    with link.socket:
        try:
            if teams := _get_team_names(link):
                names = " and ".join(teams.values())
                raise InputError(
                    f"the server at {link.address} has already been joined by {names}, and never"
                    f" frees a team's slots: restart it as {_format_command(scenario)}"
                )
            if options := find_missing_options(_get_parameters(link), scenario):
                raise InputError(
                    f"the server at {link.address} needs {' '.join(options)}:"
                    f" start it as {_format_command(scenario)}"
                )
            yield link
        finally:
            # A trainer has no (bye). The server frees its slot once a datagram to it is refused.
            with contextlib.suppress(OSError):
                link.socket.send(b"(eye on)\0")


def find_missing_options(parameters: Mapping[str, float], scenario: ScenarioType) -> list[str]:
    """Return the options that `scenario` needs and the `server_param` values lack."""
    has_offside = scenario == ScenarioType.TEAM
    half_time = parameters.get("half_time", 1)
    min_size = VIEW_MESSAGE_LENGTH if scenario == ScenarioType.PAPER else 0
    is_satisfied = {
        "coach_w_referee=true": parameters.get("coach_w_referee") == 1,
        f"half_time={MIN_HALF_TIME_SECONDS}": not 0 < half_time < MIN_HALF_TIME_SECONDS,
        f"use_offside={str(has_offside).lower()}": parameters.get("use_offside") == has_offside,
        f"say_msg_size={min_size}": parameters.get("say_msg_size", 0) >= min_size,
        "foul_detect_probability=0": parameters.get("foul_detect_probability") == 0,
    } | {
        f"{name}=false": not parameters.get(name)
        for name in ("auto_mode", "fullstate_l", "fullstate_r")
    }
    return [f"server::{option}" for option, is_set in is_satisfied.items() if not is_set]


def wait_for_team(link: Link, side: int, player_count: int, process: Kept | None) -> str:
    """Return the name of the team on `side`, once `player_count` of its players have connected.

    `process` runs the team's start command. If it is None, they must be connected already.
    """
    deadline = time.monotonic() + JOIN_TIMEOUT_SECONDS
    while True:
        is_waiting = process and process.is_running and time.monotonic() < deadline
        name = _get_team_names(link).get(side)
        connected_count = _send_query(link, "look").count(f'((p "{name}" ') if name else 0
        if name and connected_count >= player_count:
            return name
        if not is_waiting:
            break
        time.sleep(POLL_SECONDS)
    team = "the left team" if side == LEFT else "the right team"
    hint = f"its last output was {process.quote_last_line()}" if process else "check --trainer-port"
    raise InputError(
        f"{connected_count} of the {player_count} players of {team} joined the server at"
        f" {link.address}: {hint}"
    )


def _join_server(server: ServerAddress, scenario: ScenarioType) -> Link:
    link = Link(Address(server.host, server.trainer_port))
    try:
        return link.join_trainer()
    except InputError as error:
        link.socket.close()
        command = _format_command(scenario)
        match error:
            case InitRefusedError(reason="connected_offline_coach_without_coach_mode"):
                # It has sent no server_param, so rcssserver's defaults are assumed.
                options = " ".join(find_missing_options({"use_offside": 1}, scenario))
                problem = f"admits no trainer. It needs {options}: start it as {command}"
            case InitRefusedError(reason="already_have_offline_coach"):
                problem = f"already has a trainer: stop it, or restart the server as {command}"
            case InitRefusedError():
                raise
            case _:
                raise InputError(
                    f"{error}: start one as {command}; if its server::coach_port is not"
                    f" {server.trainer_port}, pass --trainer-port"
                ) from error
        raise InputError(f"the server at {link.address} {problem}") from error


def _format_command(scenario: ScenarioType) -> str:
    offside = " server::use_offside=true" if scenario == ScenarioType.TEAM else ""
    return f"`rcssserver include={find_config(SERVER_CONFIG)}{offside}`"


def _get_team_names(link: Link) -> dict[int, str]:
    reply = _send_query(link, "team_names")
    return {SIDES_BY_LETTER[letter]: name for letter, name in _TEAM.findall(reply)}


def _get_parameters(link: Link) -> dict[str, float]:
    """Return the numeric values of `server_param`, which precedes the reply to any query."""
    for message in link.backlog:
        if message.startswith(PARAMETER_MESSAGES[0]):
            pairs = _NUMERIC_PARAMETER.findall(message)
            return {name.decode(): float(value) for name, value in pairs}
    raise InputError(f"the server_param message from {link.address} was lost: try again")


def _send_query(link: Link, command: str) -> str:
    """Return the reply to `command`. Parameter messages are kept in `link.backlog`."""
    deadline = time.monotonic() + TIMEOUT_SECONDS
    link.socket.settimeout(RETRY_SECONDS)
    while time.monotonic() < deadline:
        with contextlib.suppress(TimeoutError, ConnectionRefusedError):
            link.socket.send(f"({command})\0".encode())
            while time.monotonic() < deadline:
                message = link.socket.recv(MAX_DATAGRAM_LENGTH)
                if message.startswith(f"(ok {command}".encode()):
                    return message.decode("latin-1")
                if message.startswith(PARAMETER_MESSAGES):
                    link.backlog.append(message)
    raise InputError(f"the server at {link.address} stopped answering")
