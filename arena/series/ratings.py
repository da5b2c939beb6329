"""Ratings in goals: two teams' difference in rating is their expected goal difference."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
lazy from scipy.special import stdtrit

from arena.series.statistics import ALPHA, Interval


class LeagueScore(NamedTuple):
    """The goals of one match, between teams that are given by index."""

    team_index: int
    opponent_index: int
    goals_for: int
    goals_against: int


class Rating(NamedTuple):
    """Goals a match above the mean of the league's teams."""

    value: float
    interval: Interval | None  # None if the ratings explain every match exactly


def fit_ratings(scores: Sequence[LeagueScore], team_count: int) -> list[Rating]:
    """Return least-squares ratings that sum to 0. Matches must connect all teams."""
    teams, opponents, goals_for, goals_against = np.array(scores).T
    design = np.eye(team_count)[teams] - np.eye(team_count)[opponents]
    differences = goals_for - goals_against
    # Equal ratings predict nothing, so this inverse is the one within the ratings that sum to 0.
    centring = np.full((team_count, team_count), 1 / team_count)
    inverse = np.linalg.inv(design.T @ design + centring) - centring
    values = inverse @ (design.T @ differences)
    residuals, degrees = differences - design @ values, len(scores) - (team_count - 1)
    if np.allclose(residuals, 0):
        return [Rating(value, None) for value in values.tolist()]
    errors = np.sqrt(inverse.diagonal() * (residuals @ residuals) / degrees)
    half_widths = stdtrit(degrees, 1 - ALPHA / 2) * errors
    return [
        Rating(value, Interval(value - half_width, value + half_width))
        for value, half_width in zip(values.tolist(), half_widths.tolist(), strict=True)
    ]
