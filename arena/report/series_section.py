"""A series as the report shows it. Its size does not grow with the number of matches."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from arena.report.metric_labels import TeamMetrics

MAX_MARGIN = 10  # goals; greater margins share the outer bars of the histogram
MIN_HISTOGRAM_MARGIN = 2  # shown even if no match has it


class IntervalEstimate(NamedTuple):
    """A value with its 95% interval, which is None while there are too few matches for one."""

    label: str
    value: float
    interval: tuple[float, float] | None
    is_fraction: bool = False  # it is in [0, 1], and is shown in per cent


class SeriesSection(NamedTuple):
    """The results of `team`, on whichever side it played."""

    team: str
    opponent: str
    scores: Sequence[tuple[int, int]]  # goals for and against
    estimates: Sequence[IntervalEstimate]
    metadata: Mapping[str, str]  # such as the server and the seed
    verdict: str
    metrics: Sequence[tuple[TeamMetrics, TeamMetrics]]  # the team's and the opponent's, by match

    def count_results(self) -> dict[str, int]:
        """Return the numbers of matches won, drawn and lost."""
        signs = Counter((ours > theirs) - (ours < theirs) for ours, theirs in self.scores)
        return {"won": signs[1], "drawn": signs[0], "lost": signs[-1]}

    def scale_to_axis(self, estimate: IntervalEstimate, value: float) -> float:
        """Map `value` to [0, 1]. All estimates but fractions have one scale, centred on zero."""
        if estimate.is_fraction:
            return value
        amounts = [other for other in self.estimates if not other.is_fraction]
        bounds = [abs(bound) for other in amounts for bound in other.interval or (other.value,)]
        return 0.5 + value / max(*bounds, 1.0) / 2

    def compute_histogram(self) -> list[tuple[str, int, int]]:
        """Return the label, goal difference and match count of each bar."""
        margins = [max(-MAX_MARGIN, min(ours - theirs, MAX_MARGIN)) for ours, theirs in self.scores]
        shown = [*margins, -MIN_HISTOGRAM_MARGIN, MIN_HISTOGRAM_MARGIN]
        labels = {-MAX_MARGIN: f"≤-{MAX_MARGIN}", 0: "0", MAX_MARGIN: f"≥+{MAX_MARGIN}"}
        return [
            (labels.get(margin, f"{margin:+d}"), margin, margins.count(margin))
            for margin in range(min(shown), max(shown) + 1)
        ]
