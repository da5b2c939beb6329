"""`formica league`: a round robin with ratings."""

import json
import re
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from arena.cli import _options, _series
from arena.series.server import Kind
lazy from arena.series.league import LeagueSpec, format_league, run_league
lazy from arena.series.series_runner import RunOptions

_SERVER_OPTION = re.compile(r"(server|player)::")


def command(
    arguments: Annotated[
        list[str], Argument(metavar="TEAM... [server::NAME=VALUE]...", help=_series.TEAM_HELP)
    ],
    matches: Annotated[
        int,
        Option("-n", "--matches", min=1, max=_series.MAX_MATCHES, help="Matches for each pair."),
    ] = 2,
    server: Kind = Kind.EMBEDDED,
    config: _series.ConfigOption = None,
    seed: _series.SeedOption = None,
    jobs: _series.JobsOption = None,
    scheduler: _options.SchedulerOption = None,
    out: Annotated[Path | None, Option(help="A new directory, or a league to resume.")] = None,
    logs: Annotated[
        int, Option(min=0, help="Logs of each pair's first N matches, its best and its worst.")
    ] = 0,
    open_network: _options.OpenNetworkOption = False,
    as_json: _options.JsonOption = False,
) -> None:
    """Play every team against every other, and print ratings with 95% intervals."""
    assignments = [each for each in arguments if _SERVER_OPTION.match(each)]
    teams = [each for each in arguments if each not in assignments]
    spec = LeagueSpec(teams, server, _series.read_server_options(config, assignments), seed)
    options = RunOptions(matches, jobs, scheduler, logs, open_network)
    directory = out or _series.make_directory_name()
    with _series.explain_interruption(directory, bool(out)):
        league = run_league(spec, options, directory, _series.log_progress)
    print(json.dumps(league) if as_json else "\n".join(format_league(league)))
