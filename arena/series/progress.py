"""Which matches of a series count, and whether it needs more."""

from collections.abc import Iterable
from operator import attrgetter

from arena.series.models import MatchResult, SeriesSpec
from arena.series.statistics import SequentialTest


class SeriesProgress:
    """The results so far, by match number.

    A comparison tests its matches in pairs and in order of number, never of arrival, so neither
    the number of jobs nor an interruption changes where it stops.
    """

    def __init__(self, series: SeriesSpec, match_count: int, results: Iterable[MatchResult] = ()):
        self.series, self.match_count = series, match_count
        self.results: dict[int, MatchResult] = {}
        self.test = SequentialTest(series.cap // 2) if series.cap else None
        for result in results:
            self.add_result(result)

    @property
    def is_finished(self) -> bool:
        """Whether the series needs no further match."""
        return self.test.is_finished if self.test else len(self.results) == self.match_count

    def add_result(self, result: MatchResult) -> None:
        """Record `result`, and test each pair that it completes."""
        if result.number <= self.match_count:
            self.results[result.number] = result
        while self.test and not self.test.is_finished:
            first, second = (self.results.get(2 * self.test.pair_count + n) for n in (1, 2))
            if not (first and second):
                return
            if self.series.baseline:  # each variant against the opponent
                self.test.add_difference(first.goal_difference - second.goal_difference)
            else:  # the variants against each other, once from each side
                self.test.add_difference((first.goal_difference + second.goal_difference) / 2)

    def list_counted_results(
        self, team_name: str, last_number: int | None = None
    ) -> list[MatchResult]:
        """Return the results of `team_name` in order, by default up to the last that counts."""
        if last_number is None:
            last_number = 2 * self.test.pair_count if self.test else self.match_count
        results = (self.results[number] for number in sorted(self.results) if number <= last_number)
        return [result for result in results if result.team.name == team_name]

    def may_be_extreme(self, result: MatchResult) -> bool:
        """Return whether `result` is better or worse than all of the team's earlier results."""
        earlier = self.list_counted_results(self.series.team.name, result.number - 1)
        differences = [other.goal_difference for other in earlier]
        return not (differences and min(differences) <= result.goal_difference <= max(differences))

    def select_featured(self) -> dict[str, MatchResult]:
        """Return the team's first, best and worst counted matches. The earlier match wins a tie."""
        results = self.list_counted_results(self.series.team.name)
        key = attrgetter("goal_difference")
        return {"first": results[0], "best": max(results, key=key), "worst": min(results, key=key)}
