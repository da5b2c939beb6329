"""The two checks: replaying one log step by step, and comparing match statistics."""

import sys
from collections import Counter
from pathlib import Path

import numpy as np
import typer
from scipy import stats

from arena.analysis.log_set import LogSet
from arena.analysis.statistics import analyse, summarise_game
from arena.fidelity.log_reader import RecordedMatch
from arena.fidelity.replay import TOLERANCES, LogReplay
from arena.series.statistics import compute_mean_interval
from learning.errors import InputError

MAX_LISTED_MISMATCHES = 20
COUNTED_METRICS = ("goals", "shots", "fouls", "offsides", "corners", "tackles")

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


@app.command("replay")
def replay_log(game_log: Path) -> None:
    """Step from each state of a log that rcssserver wrote with noise off, beside its .rcl."""
    steps = list(LogReplay(RecordedMatch(game_log)).iterate_steps())
    mismatches = [step for step in steps if not step.is_within_tolerance()]
    print(f"{len(steps) - len(mismatches)} of {len(steps)} steps agree within {TOLERANCES}")
    indeterminate_count = sum(step.is_indeterminate for step in steps)
    print(f"{indeterminate_count} are collisions that the log does not determine")
    counts = Counter(text.rstrip("0123456789") for step in steps for text in step.referee_messages)
    print(f"All {counts.total()} calls agree: {dict(counts)}")
    for step in [step for step in mismatches if not step.is_indeterminate][:MAX_LISTED_MISMATCHES]:
        errors = ", ".join(f"{name} {error:.4f}" for name, error in step.compute_errors().items())
        print(f"Step {step.game_time} is off by {errors}")


@app.command("compare")
def compare_directories(real: Path, embedded: Path) -> None:
    """Compare two directories of game logs, in means for each match with 95% intervals."""
    tables = _read_metrics(real), _read_metrics(embedded)
    counts = [len(table["passes"]) for table in tables]
    print(f"| | rcssserver, {counts[0]} matches | embedded, {counts[1]} matches | difference |")
    print("|---|---|---|---|")
    for name in tables[0]:
        samples = [table[name] for table in tables]
        with np.errstate(all="ignore"):  # Welch's test, for embedded minus real
            low, high = stats.ttest_ind(*samples[::-1], equal_var=False).confidence_interval()
        print(f"| {name} | {' | '.join(map(_format_mean, samples))} | {low:+.1f} to {high:+.1f} |")


def _read_metrics(directory: Path) -> dict[str, list[float]]:
    """Return each metric's values, over both teams, for the finished matches below `directory`."""
    summaries = (summarise_game(analyse(log)) for log in LogSet([directory]).read_games())
    games = [summary for summary in summaries if summary["finished"]]
    if len(games) < 2:
        raise InputError(f"{directory}: has {len(games)} logs of finished matches; 2 are needed")

    def sum_teams(name: str) -> list[float]:
        return [game["left"][name] + game["right"][name] for game in games]

    passes = zip(sum_teams("passes_arrived"), sum_teams("passes"), strict=True)
    return {
        "passes": sum_teams("passes"),
        "pass completion, %": [100.0 * arrived / max(total, 1) for arrived, total in passes],
        "final stamina": [total / 2.0 for total in sum_teams("final_stamina")],
        **{name: sum_teams(name) for name in COUNTED_METRICS},
    }


def _format_mean(sample: list[float]) -> str:
    interval = compute_mean_interval(sample)
    return f"{sum(interval) / 2:.1f} ± {(interval[1] - interval[0]) / 2:.1f}" if interval else "-"


try:
    app(prog_name="python -m arena.fidelity")
except InputError as error:
    sys.exit(str(error))
