"""The summary of a series, as a JSON object and as text."""

from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import Any

from arena.series.models import MatchResult, TeamResult
from arena.series.pass_calibration import compute_pooled_calibration_error
from arena.series.progress import SeriesProgress
from arena.series.statistics import (
    ALPHA,
    Verdict,
    compute_mean_interval,
    compute_proportion_interval,
)
from arena.series.store import SeriesStore

Summary = dict[str, Any]

# The labels of fields of `TeamResult`, and of those of its `statistics` that are printed.
FIELD_LABELS = {
    "cpu_seconds": "CPU seconds",
    "peak_megabytes": "peak PSS, MB",
    "missed_cycles": "missed cycles",
    "error_replies": "error replies",
}
STATISTIC_LABELS = {"passes": "passes", "passes_arrived": "passes that arrive", "shots": "shots"}


def summarise_series(progress: SeriesProgress, store: SeriesStore) -> Summary:
    """Return the object that `formica match --json` prints, without `report`."""
    series = progress.series
    summary = {"server": series.server, "seed": series.seed}
    summary |= _summarise_results(progress.list_counted_results(series.team.name))
    if baseline := series.baseline:
        summary["baseline"] = _summarise_results(progress.list_counted_results(baseline.name))
    if test := progress.test:
        summary["comparison"] = {
            "baseline": (baseline or series.opponent).name,
            "verdict": test.verdict,
            "matches": 2 * test.pair_count,
            "cap": series.cap,
            "alpha": ALPHA,
            "gain": test.mean,
            "interval": test.compute_interval(),
        }
    return summary | {"spoiled": store.read_invalid_attempts(), "folder": str(store.directory)}


def _summarise_results(results: Sequence[MatchResult]) -> Summary:
    differences = [result.goal_difference for result in results]
    counts = {
        "wins": sum(difference > 0 for difference in differences),
        "draws": differences.count(0),
        "losses": sum(difference < 0 for difference in differences),
    }
    goals = {
        "goals_for": [result.team.goals for result in results],
        "goals_against": [result.opponent.goals for result in results],
        "goal_difference": differences,
    }
    intervals = {key: compute_proportion_interval(n, len(results)) for key, n in counts.items()}
    return {
        "matches": len(results),
        **counts,
        **{key: fmean(values) for key, values in goals.items()},
        "intervals": intervals | {key: compute_mean_interval(row) for key, row in goals.items()},
        "team": _compute_means([result.team for result in results]),
        "opponent": _compute_means([result.opponent for result in results]),
    }


def _compute_means(results: Sequence[TeamResult]) -> Summary:
    """Return each metric's mean over the matches in which it was measured."""
    rows = [{key: getattr(r, key) for key in FIELD_LABELS} | r.statistics for r in results]
    coached = [result.has_coach for result in results if result.has_coach is not None]
    means: Summary = {
        "name": results[0].name,
        "calibration_error": compute_pooled_calibration_error(r.forecasts for r in results),
        "matches_without_coach": coached.count(False) if coached else None,
    }
    for key in dict.fromkeys(key for row in rows for key in row):
        values = [row[key] for row in rows if row.get(key) is not None]
        if values or key in FIELD_LABELS:
            means[key] = fmean(values) if values else None
    return means


def format_summary(summary: Summary) -> Iterator[str]:
    """Yield the lines that `formica match` prints."""
    server = {"embedded": "the embedded server"}.get(summary["server"], summary["server"])
    for record in filter(None, [summary, summary.get("baseline")]):
        yield from _format_record(record, f"on {server}, seed {summary['seed']}")
        yield ""
    if "comparison" in summary:
        yield format_comparison(summary)
    if invalid_count := len(summary["spoiled"]):
        yield f"Spoiled attempts, replayed and not counted: {invalid_count}"
    yield f"Results and logs: {summary['folder']}"
    yield f"Report: {summary['report']}"


def _format_record(record: Summary, context: str) -> Iterator[str]:
    team, opponent, match_count = record["team"], record["opponent"], record["matches"]
    if match_count == 1:
        score = f"{record['goals_for']:.0f}:{record['goals_against']:.0f}"
        yield f"{team['name']} {score} {opponent['name']}, {context}"
    else:
        yield f"{team['name']} against {opponent['name']}: {match_count} matches {context}"
        yield f"{'':26}  95% interval"
        for key, interval in record["intervals"].items():
            is_count = isinstance(record[key], int)
            value = format(record[key], "d" if is_count else ".2f")
            bounds = _format_interval(interval, ".0%" if is_count else ".2f")
            yield f"  {key.replace('_', ' '):18}{value:>6}  {bounds}"
    labels = (FIELD_LABELS | STATISTIC_LABELS).items()
    rows = [(label, team.get(key), opponent.get(key)) for key, label in labels]
    if rows := [row for row in rows if None not in row]:
        yield f"  {'per match':18}{team['name']:>16}{opponent['name']:>16}"
        yield from (f"  {label:18}{ours:16.1f}{theirs:16.1f}" for label, ours, theirs in rows)
    if team["calibration_error"] is not None:
        yield f"  {'calibration error':18}{team['calibration_error']:16.3f}"
    yield from format_missing_coaches(record)


def format_missing_coaches(record: Summary) -> Iterator[str]:
    """Yield a line for each side of `record` that played a match without a coach."""
    for side in (record["team"], record["opponent"]):
        if count := side["matches_without_coach"]:
            yield f"{side['name']} played without a coach in {count} of {record['matches']} matches"


def format_comparison(summary: Summary) -> str:
    """Return a comparison's verdict as a sentence."""
    team, comparison = summary["team"]["name"], summary["comparison"]
    verdict, baseline = comparison["verdict"], comparison["baseline"]
    claim = f"{team} is {verdict} than {baseline}"
    if verdict == Verdict.UNDECIDED:
        claim = f"Undecided between {team} and {baseline}"
    return (
        f"{claim} after {comparison['matches']} matches: {comparison['gain']:+.2f} goals a match"
        f" (95% sequential interval: {_format_interval(comparison['interval'], '+.2f')})"
    )


def _format_interval(interval: Sequence[float] | None, format_spec: str) -> str:
    return " to ".join(format(bound, format_spec) for bound in interval) if interval else "unknown"
