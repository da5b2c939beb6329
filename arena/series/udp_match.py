"""Supervises a series' match over UDP, and measures what each team did. It loads no numba."""

import re
import time
from collections import Counter
from collections.abc import Collection
from pathlib import Path

from agents.game.extension_scope import find_extension_error
from arena.series.command_log import TEAM_SIZE, CommandLog
from arena.series.models import InvalidMatchError, MatchSpec, TeamResult
from arena.series.processes import Kept
from arena.series.server import POLL_SECONDS, ServerProcess
from arena.series.team_specs import TeamSpec
from arena.series.udp_runner import ServerConfig, UdpMatch, open_udp_match

JOIN_TIMEOUT_SECONDS = 300  # a team may have to compile first; one that fails usually exits at once
STALL_TIMEOUT_SECONDS = 60  # for the text log to grow
EXIT_TIMEOUT_SECONDS = 1  # for a team to exit by itself after the match
SIDE_LABELS = ("left", "right")  # the stems of each team's files

# A series needs these, so they override the configuration.
REQUIRED_OPTIONS = {
    "server::auto_mode": "true",
    "server::connect_wait": "1000000",  # never kick off with players missing
    "server::game_over_wait": "5",
    "server::game_logging": "true",
    "server::text_logging": "true",
    "server::team_l_start": "''",  # the series starts the teams itself
    "server::team_r_start": "''",
}

_PARSE_ERROR = re.compile(r"^Error parsing >(.*)<$", re.MULTILINE)
_COACH_LEFT = re.compile(r"^An online coach disconnected : \(([^ )]+)", re.MULTILINE)
_FULL_TIME = "Waiting after end of match"


def supervise_match(
    spec: MatchSpec, directory: Path, coached_teams: Collection[TeamSpec]
) -> tuple[list[TeamResult], int | None]:
    """Return both teams' results, left first, and the server's seed. Logs go to `directory`."""
    series = spec.series
    options = series.options | REQUIRED_OPTIONS
    config = ServerConfig(series.server, options, spec.seed, spec.open_network)
    with open_udp_match(config, directory) as match:
        server, processes = match.server, []
        assert server
        for team_index, team in enumerate(spec.sides):
            processes.append(_start_team(match, team, SIDE_LABELS[team_index]))
            _wait_for_players(server, team, processes[team_index], team_index, 1)
        for team_index, team in enumerate(spec.sides):
            _wait_for_players(server, team, processes[team_index], team_index, TEAM_SIZE)
        _wait_for_exit(server)
        for process in processes:
            process.wait(EXIT_TIMEOUT_SECONDS)

    log, results = _read_complete_log(server), []
    names = dict.fromkeys(server.list_joined_players())
    for team, process, name, side in zip(spec.sides, processes, names, "lr", strict=True):
        absence = log.find_absence(name, side, series.is_synchronous, team in coached_teams)
        if error := find_extension_error(process.read_output()) or absence:
            raise InvalidMatchError(error)
        cpu_seconds, megabytes = process.end()
        usage = round(cpu_seconds, 2), round(megabytes, 1) or None
        counts = log.count_missed_cycles(name, side), log.error_replies[name]
        goals, has_coach = log.count_goals(side), log.has_coach(name)
        results.append(TeamResult(team.name, goals, *usage, *counts, has_coach=has_coach))
    return results, server.read_seed()


def _start_team(match: UdpMatch, team: TeamSpec, label: str) -> Kept:
    arguments = ["--pass-log", str(match.directory / f"{label}.passes")] if team.team else []
    if team.knowledge:
        (path := match.directory / f"{label}.yaml").write_bytes(team.knowledge)
        arguments += ["--knowledge", str(path)]
    return match.start_team(team, label, *arguments)


def _wait_for_players(
    server: ServerProcess, team: TeamSpec, process: Kept, team_index: int, min_count: int
) -> None:
    deadline = time.monotonic() + JOIN_TIMEOUT_SECONDS
    while True:
        may_join = process.is_running and server.is_running and time.monotonic() < deadline
        counts = [*Counter(server.list_joined_players()).values(), 0, 0]
        if counts[team_index] >= min_count:
            return
        if not may_join:
            raise InvalidMatchError(
                f"{counts[team_index]} of the {TEAM_SIZE} players of {team.name} joined;"
                f" its last output was {process.quote_last_line()}"
            )
        time.sleep(POLL_SECONDS)


def _wait_for_exit(server: ServerProcess) -> None:
    log_size = None
    while not server.wait(STALL_TIMEOUT_SECONDS):
        previous_size, log_size = log_size, server.text_log.stat().st_size
        if log_size == previous_size:
            raise InvalidMatchError(f"no agent sent anything for {STALL_TIMEOUT_SECONDS} s")


def _read_complete_log(server: ServerProcess) -> CommandLog:
    """Return the text log. Raise InvalidMatchError if the server or a coach ended early."""
    output, text = server.read_output(), server.text_log.read_text("utf-8", errors="replace")
    log = CommandLog(text, set(_PARSE_ERROR.findall(output)))
    if log.final_cycle is None:
        cause = f"its last output was {server.quote_last_line()}"
        if "Waiting too long for clients" in output:
            cause = "an agent hung"
        raise InvalidMatchError(f"the server stopped before full time: {cause}")
    if found := _COACH_LEFT.search(output.partition(_FULL_TIME)[0]):
        raise InvalidMatchError(f"the coach of {found[1]} left before full time")
    return log
