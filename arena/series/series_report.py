"""The HTML report of a series: its summary, and replays of its first, best and worst matches."""

import gzip
import json
from collections.abc import Iterator
from pathlib import Path

from agents.game.pitch import LEFT, RIGHT
from arena.analysis.offline_coach import run_offline_coach
from arena.analysis.rcg import read_game
from arena.analysis.statistics import analyse
from arena.report.coach_section import build_coach_section
from arena.report.html_report import write_report
from arena.report.replay import MatchReplay
from arena.report.series_section import IntervalEstimate, SeriesSection
from arena.series.models import MatchResult
from arena.series.progress import SeriesProgress
from arena.series.store import SeriesStore
from arena.series.summary import Summary, format_comparison, format_missing_coaches

GAME_LOG_NAME = "match.rcg.gz"
TRACE_NAME = "thoughts.json.gz"
PROPORTION_KEYS = ("wins", "draws", "losses")


def write_series_report(summary: Summary, progress: SeriesProgress, store: SeriesStore) -> Path:
    """Write the report, and return its path."""
    records = filter(None, [summary, summary.get("baseline")])
    sections = [_build_section(record, summary, progress) for record in records]
    write_report(path := store.directory / "report.html", _read_replays(progress, store), sections)
    return path


def has_game_log(result: MatchResult, store: SeriesStore) -> bool:
    """Return whether the game log of `result` is stored."""
    return (store.get_match_directory(result.number) / GAME_LOG_NAME).exists()


def _build_section(record: Summary, summary: Summary, progress: SeriesProgress) -> SeriesSection:
    results, estimates = progress.list_counted_results(record["team"]["name"]), []
    for key, interval in record["intervals"].items():
        value = record[key] / len(results) if key in PROPORTION_KEYS else record[key]
        label = key.capitalize().replace("_", " ")
        estimates.append(IntervalEstimate(label, value, interval, key in PROPORTION_KEYS))
    metadata = {"Server": str(summary["server"]), "Seed": str(summary["seed"])}
    if summary["spoiled"]:
        metadata["Spoiled and replayed"] = str(len(summary["spoiled"]))
    if missing_coaches := "; ".join(format_missing_coaches(record)):
        metadata["Coach"] = missing_coaches
    return SeriesSection(
        record["team"]["name"],
        record["opponent"]["name"],
        [(result.team.goals, result.opponent.goals) for result in results],
        estimates,
        metadata,
        format_comparison(record) if "comparison" in record else "",
        [(result.team.statistics, result.opponent.statistics) for result in results],
    )


def _read_replays(progress: SeriesProgress, store: SeriesStore) -> Iterator[MatchReplay]:
    featured = progress.select_featured()
    for result in {result.number: result for result in featured.values()}.values():
        if not has_game_log(result, store):
            continue
        ranks = [rank for rank in ("best", "worst") if featured[rank] is result]
        label = f"Match {result.number}" + (f" ({ranks[0]})" if len(ranks) == 1 else "")
        path = store.get_match_directory(result.number) / TRACE_NAME
        trace = json.loads(gzip.decompress(path.read_bytes())) if path.exists() else None
        game = read_game(path.with_name(GAME_LOG_NAME))
        side = LEFT if result.team_is_left else RIGHT
        section = build_coach_section(run_offline_coach(game, side), int(game.frames["time"][-1]))
        yield MatchReplay(analyse(game), label, side, trace, section)
