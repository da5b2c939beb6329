"""The metrics that the terminal and the report show, with their labels and formats."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any, NamedTuple

from arena.analysis.passes import PASS_DIRECTIONS, PASS_KINDS
from arena.analysis.possessions import LOSS_CAUSES

TeamMetrics = Mapping[str, Any]  # of one team in one game: see `compute_team_metrics`


class MetricRow(NamedTuple):
    """A row of a table that compares two teams."""

    label: str
    key: str
    subset_key: str = ""  # a metric that is shown as a percentage of the first
    is_fraction: bool = False

    def compute_mean(self, games: Sequence[TeamMetrics]) -> float:
        """Return the metric's mean over one team's `games`."""
        return fmean(metrics[self.key] for metrics in games)

    def format_mean(self, games: Sequence[TeamMetrics]) -> str:
        """Return the mean as text, with the percentage of any subset."""
        mean = self.compute_mean(games)
        if self.is_fraction:
            return f"{mean:.0%}"
        text = f"{mean:.0f}" if len(games) == 1 or mean >= 100 else f"{mean:.1f}"
        if self.subset_key and mean:
            text += f" ({fmean(metrics[self.subset_key] for metrics in games) / mean:.0%})"
        return text


METRIC_GROUPS = {
    "Play": (
        MetricRow("Goals", "goals"),
        MetricRow("Possession", "possession", is_fraction=True),
        MetricRow("Territory", "territory", is_fraction=True),
        MetricRow("Shots (on target)", "shots", "shots_on_target"),
        MetricRow("Tackles (won)", "tackles", "tackles_won"),
        *(MetricRow(key.capitalize(), key) for key in ("corners", "fouls", "offsides")),
        MetricRow("Final stamina", "final_stamina"),
    ),
    "Passes (arrived)": (
        MetricRow("All", "passes", "passes_arrived"),
        *(
            MetricRow(category.capitalize(), f"{category}_passes", f"{category}_passes_arrived")
            for category in (*PASS_DIRECTIONS, *PASS_KINDS)
        ),
    ),
    "Balls lost": (
        *(MetricRow(cause.capitalize(), f"losses_{cause}") for cause in LOSS_CAUSES),
        *(MetricRow(f"In {third}", f"losses_in_{third}") for third in ("defence", "midfield")),
    ),
}


def format_score(game: dict[str, Any]) -> str:
    """Return the score in a game's summary, with any shoot-out or truncation."""
    left, right = game["left"], game["right"]
    text = f"{left['goals']}:{right['goals']}"
    if left["penalties"] or right["penalties"]:
        text += f" ({left['penalties']}:{right['penalties']} on penalties)"
    return text if game["finished"] else f"{text} (truncated at {game['cycles']})"
