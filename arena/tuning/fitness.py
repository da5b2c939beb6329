"""Plays one half with one set of tactics, and scores it by a denser measure than goals."""

from typing import NamedTuple

import numpy as np

from arena.analysis.statistics import analyse
from arena.series.team_specs import TeamSpec, get_team
from arena.training_matches import ONE_HALF_OPTIONS, get_our_side, order_by_side, record_match
from arena.value_training.samples import extract_samples
from arena.value_training.td_learning import predict_values

CHANCE_WEIGHT = 2.0  # relative to goals, which are as informative but far fewer
FAILED_PASS_COST = 0.03  # goals


class TuningTrial(NamedTuple):
    """A hashable job: `team`, with `tactics` overriding its own, plays a half of `seconds`."""

    team: TeamSpec
    tactics: tuple[tuple[str, float], ...]
    opponent: TeamSpec
    seed: int
    seconds: int


class TrialResult(NamedTuple):
    """`goals` and `chances` are ours minus the opponent's, both in goals."""

    goals: int
    chances: float
    failed_passes: int

    @property
    def score(self) -> float:
        """The fitness to maximise."""
        return self.goals + CHANCE_WEIGHT * self.chances - FAILED_PASS_COST * self.failed_passes


def play_trial(trial: TuningTrial) -> TrialResult:
    """Play and score `trial`. Chances are valued by the team's own network."""
    team, side = get_team(trial.team).with_tactics(dict(trial.tactics)), get_our_side(trial.seed)
    left, right = order_by_side(team, get_team(trial.opponent), trial.seed)
    options = ONE_HALF_OPTIONS | {"server::half_time": str(trial.seconds)}
    game = record_match(left, right, trial.seed, options)
    samples = extract_samples(game)
    values = predict_values(team.config.network, samples) * samples["in_play"]
    return TrialResult(
        int(game.get_goals(side)[-1] - game.get_goals(-side)[-1]),
        round(side * _sum_chances(samples, values), 4),
        sum(event.side == side and event.outcome != "arrived" for event in analyse(game).passes),
    )


def _sum_chances(samples: np.ndarray, values: np.ndarray) -> float:
    """Sum the maximum of `values` in each possession, for the left side minus the right."""
    if not len(samples):
        return 0.0
    starts = np.flatnonzero(samples["is_turnover"] | ~samples["in_play"])
    return float(np.maximum.reduceat(values, starts).clip(0.0) @ samples["side"][starts])
