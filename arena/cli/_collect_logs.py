"""`formica collect --logs`: its options and its output."""

import json
from pathlib import Path

from typer import Context
lazy import numpy as np

from arena.cli._options import show_progress
from learning.errors import InputError
lazy from arena.analysis.log_set import LogSet
lazy from arena.pass_training.log_collection import LogSelection, collect_log_table
lazy from arena.pass_training.trial_table import compute_outcome_fractions

MAX_UNPLAYED = 20
# By the names of the command's parameters. All others are for a scenario.
LOG_OPTIONS = ("logs", "team_name", "unplayed")
SHARED_OPTIONS = ("out", "seed", "as_json", "more_logs")


def check_log_options(context: Context) -> None:
    """Raise InputError for a scenario's option with --logs, or one of its own without it."""
    has_logs = bool(context.params["logs"])
    if (paths := context.params["more_logs"]) and not has_logs:
        raise InputError(f"unexpected argument {paths[0]}: game logs follow --logs")
    for parameter in context.command.params:
        name, flag = str(parameter.name), parameter.opts[-1]
        source = context.get_parameter_source(name)
        if source is None or source.name != "COMMANDLINE" or name in SHARED_OPTIONS:
            continue
        if has_logs and name not in LOG_OPTIONS:
            hint = "; --team-name selects a team" if name == "team" else ""
            raise InputError(f"{flag} is for a scenario, and cannot be used with --logs{hint}")
        if not has_logs and name in LOG_OPTIONS:
            raise InputError(f"{flag} needs --logs")


def collect_logs(
    paths: list[Path], out: Path, team_name: str | None, unplayed: int, seed: int, as_json: bool
) -> None:
    """Write the table `out`, and print what it holds."""
    log_set, selection = LogSet(paths), LogSelection(team_name, unplayed, seed)
    with show_progress() as bar:
        progress = bar("Logs (a first run compiles)", len(log_set.paths))
        passes = collect_log_table(out, log_set, selection, progress)
    fractions = compute_outcome_fractions(np.concatenate(passes.played))
    played_count, unplayed_count = len(passes.played), len(passes.unplayed)
    if as_json:
        result = {"out": str(out), "trials": played_count + unplayed_count, "seed": seed}
        result |= {"games": passes.game_count, "skipped": log_set.skipped}
        result |= {"played": played_count, "unplayed": unplayed_count}
        result |= {"blocked": passes.blocked_count, "blocked_arrived": passes.blocked_arrival_count}
        print(json.dumps(result | fractions))
        return
    outcomes = ", ".join(f"{name.title()} {value:.1%}" for name, value in fractions.items())
    print(f"{played_count} passes of {passes.game_count} games in {out}: {outcomes}")
    if unplayed:
        print(
            f"It also holds {unplayed_count} unplayed, blocked passes as Failure (seed {seed}). Of"
            f" {passes.blocked_count} such passes that were played,"
            f" {passes.blocked_arrival_count} arrived."
        )
