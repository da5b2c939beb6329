"""The terminal output of `analyze` and `scout`."""

from collections.abc import Iterable
from typing import Any

from rich import box
from rich.console import Console
from rich.progress import track
from rich.table import Table

from arena.analysis.game_log import GameLog
from arena.analysis.log_set import replace_unprintable
from arena.report.coach_section import BALL_ACTIONS
from arena.report.metric_labels import METRIC_GROUPS, MetricRow, format_score

OVERVIEW_ROWS = (
    MetricRow("Possession", "possession", is_fraction=True),
    MetricRow("Shots", "shots"),
    MetricRow("Passes", "passes"),
)


def track_games(games: Iterable[GameLog], log_count: int) -> Iterable[GameLog]:
    """Return `games`, with a progress bar if there are several and stderr is a terminal."""
    console = Console(stderr=True)
    if log_count <= 1 or not console.is_terminal:
        return games
    return track(games, "Reading logs", log_count, console=console, transient=True)


def print_games(games: list[dict[str, Any]]) -> None:
    """Print the summary of one game in full, or of several at a line each."""
    console = Console(markup=False, emoji=False, highlight=False)
    if len(games) > 1:
        console.print(_make_overview(games))
        return
    (game,) = games
    left, right = _get_names(game)
    console.print(f"{left} {format_score(game)} {right}", style="bold")
    table = Table("", left, right, box=box.SIMPLE_HEAD)
    for title, rows in METRIC_GROUPS.items():
        table.add_row(title, style="bold")
        for row in rows:
            table.add_row(f"  {row.label}", *_format_teams(row, game))
    console.print(table)
    for goal in game["goals"]:
        name = left if goal["side"] == "left" else right
        console.print(f"{goal['time']:>5}  {name}: {goal['story']}")


def _get_names(game: dict[str, Any]) -> list[str]:
    return [replace_unprintable(game[side]["name"]) for side in ("left", "right")]


def _format_teams(row: MetricRow, game: dict[str, Any]) -> list[str]:
    return [row.format_mean([game[side]]) for side in ("left", "right")]


def _make_overview(games: list[dict[str, Any]]) -> Table:
    labels = (row.label for row in OVERVIEW_ROWS)
    table = Table("Left", "Score", "Right", *labels, box=box.SIMPLE_HEAD)
    for game in games:
        left, right = _get_names(game)
        cells = (" : ".join(_format_teams(row, game)) for row in OVERVIEW_ROWS)
        table.add_row(left, format_score(game), right, *cells)
    return table


def print_scouting(result: dict[str, Any]) -> None:
    """Print the `result` of `scout`."""
    table = Table("payoff (rounds)", *result["replies"], box=box.SIMPLE_HEAD)
    for action in BALL_ACTIONS:
        cells = zip(result["payoffs"][action], result["rounds"][action], strict=True)
        table.add_row(result["plays"][action], *(f"{mean:.2f} ({count})" for mean, count in cells))
    shape = "-".join(map(str, result["shape"])) or "unknown"
    state_count = len(result["automaton"]["odds"])
    print(f"Games: {result['games']}. Their shape: {shape}. States of their model: {state_count}.")
    Console(highlight=False).print(table)
