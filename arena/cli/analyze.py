"""`formica analyze`, which holds few games in memory at a time."""

import contextlib
import json
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from learning.errors import InputError
lazy from arena.analysis import tables
lazy from arena.analysis.log_set import LogSet, print_warning, replace_unprintable
lazy from arena.analysis.statistics import analyse, summarise_game
lazy from arena.report.html_report import claim_report, write_report
lazy from arena.report.replay import MAX_REPLAYS, MatchReplay
lazy from arena.report.terminal import print_games, track_games
lazy from arena.series.models import MatchResult
lazy from arena.series.store import SeriesStore

LogPaths = Annotated[list[Path], Argument(help="Game logs (.rcg, .rcg.gz), or their directories.")]


def command(
    logs: LogPaths,
    html: Annotated[
        Path | None, Option(metavar="FILE", help="Write a report with maps and a replay.")
    ] = None,
    tables_directory: Annotated[
        Path | None, Option("--tables", metavar="DIR", help="Write CSV and JSON tables.")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print the metrics as JSON.")] = False,
) -> None:
    """Statistics and a replay from any team's game logs."""
    log_set = LogSet(logs, allow_logless_series=True)
    games: list[dict[str, Any]] = []
    replays: list[MatchReplay] = []
    rows: dict[str, list[tables.Row]] = {name: [] for name in tables.TABLE_NAMES}
    with contextlib.ExitStack() as stack:
        if html:
            stack.enter_context(claim_report(html))
        if tables_directory:
            stack.enter_context(tables.claim_tables(tables_directory))
        for game in track_games(log_set.read_games(), len(log_set.paths)):
            analysis = analyse(game)
            games.append(summarise_game(analysis))
            if html and len(replays) < MAX_REPLAYS:
                replays.append(MatchReplay(analysis, Path(game.source).name))
            if tables_directory:
                for name in tables.EVENT_TYPES:
                    rows[name] += analysis.make_rows(name)
        games += _summarise_stored_matches(log_set)
        if not games:
            raise InputError(f"{logs[0]}: holds no game log and no valid match")
        if tables_directory:
            _write_tables(rows, games, tables_directory)
        if html:
            write_report(html, replays, games=games)
    if as_json:
        print(json.dumps({"games": games, "skipped": log_set.skipped}))
    else:
        print_games(games)
        if html:
            print(f"Report: {html}")


def _write_tables(rows: dict[str, list[Any]], games: list[dict[str, Any]], directory: Path) -> None:
    for game in games:
        rows["teams"] += tables.make_team_rows(game)
        if not game["finished"]:
            cause = f"{game['log']}: is truncated at cycle {game['cycles']}"
            print_warning(f"{cause}, so its rows in teams.csv have finished=False")
    tables.write_tables(rows, directory)


def _summarise_stored_matches(log_set: LogSet) -> list[dict[str, Any]]:
    """Return a summary of each valid match in `log_set`'s series for which no log was read."""
    skipped_logs = {Path(entry["log"]) for entry in log_set.skipped}
    logged_directories = {log.parent for log in log_set.paths if log not in skipped_logs}
    games = []
    for directory in log_set.series_directories:
        try:
            store = SeriesStore(directory)
            results = {store.get_match_directory(n): r for n, r in store.read_results().items()}
        except InputError as error:
            log_set.skip(directory, f"the matches without a log, since {error}")
            continue
        if unlogged := [path for path in results if path not in logged_directories]:
            games += [_summarise_result(results[path], path / "result.json") for path in unlogged]
            print_warning(
                f"{directory}: {len(unlogged)} of {len(results)} matches have no log: their metrics"
                " come from result.json, with no events or replay (see `formica match --logs`)"
            )
    return games


def _summarise_result(result: MatchResult, path: Path) -> dict[str, Any]:
    """Return the keys of `summarise_game`. A result has no cycle count and no events."""
    teams = (result.team, result.opponent)
    left, right = teams if result.team_is_left else reversed(teams)
    return {
        "log": replace_unprintable(str(path)),
        "cycles": None,
        "finished": True,
        "has_events": False,
        "left": {"name": left.name, **left.statistics},
        "right": {"name": right.name, **right.statistics},
        "goals": [],
    }
