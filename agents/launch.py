"""`formica team`: start the players and their coach on a running server."""

import argparse
import logging
import os
import signal
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from numba.core import event

from agents.coach.coach import Coach, make_coach_step
from agents.game.pitch import TEAM_SIZE
from agents.player.cycle import step
from agents.player.pass_log import append_passes, check_pass_log, start_pass_log
from agents.player.recording import make_recording_step
from agents.player.team import Team, load_team
from agents.protocol.ffi import Step
from agents.protocol.link import Address, check_team_name
from agents.protocol.match_reporter import MatchReporter
from agents.protocol.player_client import PlayerClient
from agents.protocol.squad import Squad, precompile_step
from agents.protocol.staff import CoachStep
from learning.errors import InputError
lazy from agents.trainer.kick_outcomes import KickOutcomes

COACH = TEAM_SIZE + 1  # the coach's `--agent` number, as at tournaments
COACH_TIMEOUT_SECONDS = 60.0  # for a coach that is started before any player
COACH_PORT_OFFSET = 2
MAX_PORT = 65535
EXIT_SIGNALS = (signal.SIGINT, signal.SIGTERM)
SIGNAL_STATUS_OFFSET = 128  # the exit status is this plus the signal's number, as in a shell

log = logging.getLogger(__name__)


def main(argv: Sequence[str]) -> None:
    """Compile the team, connect its agents, and supervise them until the match ends."""
    options = _parse_arguments(argv)
    logging.basicConfig(format="formica: %(message)s")
    logging.getLogger("agents").setLevel(logging.INFO)
    check_team_name(options.teamname)
    if options.pass_log:
        check_pass_log(options.pass_log)
    if options.record and not os.access(Path(), os.W_OK):
        raise InputError(f"--record: cannot write in the working directory {Path.cwd()}")
    for signal_number in EXIT_SIGNALS:
        signal.signal(signal_number, _exit_on_signal)

    with event.install_listener("numba:compile", _CompileProgress()):
        team = load_team(options.team, options.knowledge)
        has_coach = not options.without_coach and options.agent in (None, COACH)
        settings = team.coach if has_coach else None
        coach: CoachStep | None = None if settings is None else make_coach_step(Coach(settings))
        outcomes = KickOutcomes() if options.pass_log else None
        if outcomes and coach:
            coach = outcomes.extend_coach_step(coach)
        precompile_step(step, team.new_memory())
    if options.compile_only:
        return
    server = Address(options.host, options.port)
    with Squad(MatchReporter(options.teamname)) as squad:
        _add_players(squad, server, team, options)
        if coach:
            address = Address(options.host, options.coach_port)
            timeout_seconds = COACH_TIMEOUT_SECONDS if options.agent == COACH else 0.0
            squad.add_coach(address, options.teamname, coach, timeout_seconds)
        if outcomes:
            if not coach:
                log.warning("--pass-log: this launch has no coach, so `outcome` stays empty")
            start_pass_log(options.pass_log)
            squad.start(partial(append_passes, options.pass_log, outcomes.get_outcome))
        else:
            squad.start()
        log.info("%s has its agents on %s: %d", options.teamname, server, len(squad.agents))
        if squad.agents and not squad.supervise():
            raise InputError(f"lost the server at {server} before the end of the match")


def _add_players(squad: Squad, server: Address, team: Team, options: argparse.Namespace) -> None:
    name, gaussian_see = options.teamname, options.gaussian
    agent_step: Step = step
    for unum in set(options.record):
        agent_step = make_recording_step(agent_step, unum, str(team.files[0]), Path())
    if options.agent is None:
        memories = [team.new_memory() for _ in range(options.number)]
        squad.add_players(server, name, agent_step, memories, gaussian_see=gaussian_see)
    elif options.agent != COACH:
        client = partial(
            PlayerClient, step=agent_step, memory=team.new_memory(), gaussian_see=gaussian_see
        )
        squad.add_player(server, name, client, options.agent)


class _StoreOnce(argparse.Action):
    """Stores an option's value, and rejects a second, different value."""

    _first_value: Any = None

    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        if self._first_value not in (None, values):
            raise InputError(
                f"{'/'.join(self.option_strings)} takes one value,"
                f" but got {str(self._first_value)!r} and {str(values)!r}"
            )
        self._first_value = values
        setattr(namespace, self.dest, values)


def _parse_arguments(argv: Sequence[str]) -> argparse.Namespace:
    description = "Run the team on a running server until the match ends."
    parser = argparse.ArgumentParser("formica team", description=description, add_help=False)
    add = partial(parser.add_argument, action=_StoreOnce)
    port, unum, agent = (partial(_parse_integer, high) for high in (MAX_PORT, TEAM_SIZE, COACH))
    add("--help", action="help", help="show this message")
    add("-h", "--host", default="localhost", help="the server's host (default: localhost)")
    add("-p", "--port", type=port, default=6000, help="its port for players (default: 6000)")
    add("-P", "--coach-port", type=port, help="its port for coaches (default: PORT + 2)")
    add("-t", "--teamname", default="Formica", help="the name to play under (default: Formica)")
    add("-n", "--number", type=unum, default=TEAM_SIZE, help="the number of players (default: 11)")
    add("-C", "--without-coach", action="store_true", help="start no coach")
    add("--team", default="formica", metavar="PRESET_OR_FILE", help="the team (default: formica)")
    add("--knowledge", type=Path, metavar="FILE", help="overrides the coach's `knowledge`")
    add("--quantised-see", dest="gaussian", action="store_false", help="no Gaussian vision")
    add("--agent", type=agent, help="start only this agent; 12 is the coach")
    record_help = "record this player for formica replay; may be repeated"
    add("--record", type=unum, action="append", default=[], metavar="UNUM", help=record_help)
    pass_log_help = "append each pass: unum, cycle, probability, receiver, rule and outcome"
    add("--pass-log", type=Path, metavar="CSV", help=pass_log_help)
    add("--compile-only", action="store_true", help="compile, and connect to nothing")
    options = parser.parse_args(argv)
    options.coach_port = options.coach_port or min(options.port + COACH_PORT_OFFSET, MAX_PORT)
    return options


def _parse_integer(maximum: int, text: str) -> int:
    if not (text.isdecimal() and 1 <= int(text) <= maximum):
        raise argparse.ArgumentTypeError(f"expected a number from 1 to {maximum}")
    return int(text)


def _exit_on_signal(signal_number: int, _: object) -> NoReturn:
    for number in EXIT_SIGNALS:  # a second signal must not interrupt the cleanup
        signal.signal(number, signal.SIG_IGN)
    sys.exit(SIGNAL_STATUS_OFFSET + signal_number)


class _CompileProgress(event.Listener):
    """Logs each package of `agents` when numba first compiles it. A cache hit is silent."""

    def __init__(self) -> None:
        self._packages: set[str] = set()

    def on_start(self, compilation: Any) -> None:
        root, _, module = compilation.data["dispatcher"].py_func.__module__.partition(".")
        package = module.partition(".")[0]
        if root == "agents" and package not in self._packages:
            if not self._packages:
                log.info("compiling the team, which takes a minute or two, on the first run only")
            self._packages.add(package)
            log.info("compiling agents/%s", package)

    def on_end(self, compilation: Any) -> None:
        pass
