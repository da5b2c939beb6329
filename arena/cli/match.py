"""`formica match`: a series of matches, or a comparison of two variants."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from arena.cli import _options, _series
from arena.series.server import Kind
lazy from arena.series.series_builder import build_series
lazy from arena.series.series_runner import RunOptions, run_series
lazy from arena.series.store import SeriesStore
lazy from arena.series.summary import format_summary

DEFAULT_CAP = 600
MATCHES_HELP = f"The number of matches: by default 1, or at most {DEFAULT_CAP} in a comparison."
BASELINE_HELP = "A variant to compare with until a verdict: against --opponent, else head to head."


def command(
    options: Annotated[
        list[str] | None, Argument(metavar="[server::NAME=VALUE]...", help="Server options.")
    ] = None,
    matches: Annotated[
        int | None, Option("-n", "--matches", min=1, max=_series.MAX_MATCHES, help=MATCHES_HELP)
    ] = None,
    team: Annotated[str, Option(help=_series.TEAM_HELP)] = "formica",
    opponent: Annotated[str | None, Option(help="Likewise; formica by default.")] = None,
    baseline: Annotated[str | None, Option(help=BASELINE_HELP)] = None,
    server: Kind = Kind.EMBEDDED,
    config: _series.ConfigOption = None,
    real_time: Annotated[
        bool, Option("--real-time", help="No synch mode: 100 ms a cycle, over UDP.")
    ] = False,
    seed: _series.SeedOption = None,
    jobs: _series.JobsOption = None,
    scheduler: _options.SchedulerOption = None,
    out: Annotated[Path | None, Option(help="A new directory, or a series to resume.")] = None,
    logs: Annotated[
        int | None,
        Option(min=0, help="Logs of the first N (4; over UDP all), the best and the worst."),
    ] = None,
    open_network: _options.OpenNetworkOption = False,
    as_json: _options.JsonOption = False,
) -> None:
    """Play a series of matches and print the result, with 95% intervals."""
    store = SeriesStore(out or _series.make_directory_name())
    if seed is None and (stored := store.read_series()):
        seed = stored.seed
    cap = None if baseline is None else matches or DEFAULT_CAP
    timing = ["server::synch_mode=false"] if real_time else []
    server_options = _series.read_server_options(config, [*timing, *(options or [])])
    series = build_series(server, team, opponent, baseline, server_options, seed, cap)
    run_options = RunOptions(cap or matches or 1, jobs, scheduler, logs, open_network)
    with _series.explain_interruption(store.directory, bool(out)):
        summary = run_series(series, run_options, store, _series.log_progress)
    print(json.dumps(summary) if as_json else "\n".join(format_summary(summary)))
