"""The paper's Table 1: one team against each opponent, with parts of its coach disabled."""

import itertools
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from arena import training_matches
from arena.coach_experiments.opponents import AUTOMATA, OPPONENTS, play_match
from arena.executors import ExecutorConfig, ProgressFactory
from arena.series.models import SEED_LIMIT
from arena.series.statistics import compute_mean_interval
from arena.training_matches import FULL_MATCH_OPTIONS, WARM_UP_OPTIONS, load_cached_team

ARMS: dict[str, dict[str, Any] | None] = {  # the coach's settings in each arm
    "learning": {},
    "one-state": {"states": 1},
    "no-advice": {"learning": False},
    "no-coach": None,
}


class AblationDesign(NamedTuple):
    """The options of `formica reproduce coach`."""

    team: str
    opponents: Sequence[str]
    arms: Sequence[str]  # the first is compared with each of the others
    tours: int  # of each arm against each opponent
    length: int  # the scored matches of a tour
    scouting: int  # the unscored matches before those, in which the coach gives no duel advice
    seed: int


class Tour(NamedTuple):
    """A sequence of matches whose coaches pass on their knowledge, starting from none."""

    team: str
    scouting: int
    arm: str
    opponent: str
    seeds: tuple[int, ...]


def run_ablation(
    design: AblationDesign, config: ExecutorConfig, add_progress: ProgressFactory
) -> dict[str, Any]:
    """Play every tour of `design`, and return the JSON of `formica reproduce coach`."""
    team = load_cached_team(design.team).with_coach({"save": None})
    for opponent in design.opponents:  # compile once, before the jobs are forked
        play_match(team, opponent, 0, WARM_UP_OPTIONS)
    tours, seed_shape = [], (design.tours, design.scouting + design.length)
    for opponent, arm in itertools.product(design.opponents, design.arms):
        rng = np.random.default_rng([design.seed, OPPONENTS.index(opponent)])  # same for all arms
        for seeds in rng.choice(SEED_LIMIT, seed_shape, replace=False).tolist():
            tours.append(Tour(design.team, design.scouting, arm, opponent, tuple(seeds)))
    with training_matches.open_match_executor(play_tour, config) as executor:
        goals = executor.map_jobs(tours, add_progress("Tours", len(tours)))
    shape = len(design.opponents), len(design.arms), design.tours, design.length, 2
    return {
        "matches": design.tours * design.length,
        "tour": design.length,
        "scouting": design.scouting,
        "seed": design.seed,
        "opponents": _summarise_groups(design, np.reshape(goals, shape)),
    }


def play_tour(tour: Tour) -> list[list[int]]:
    """Return our goals and theirs in each scored match."""
    goals, team = [], load_cached_team(tour.team)
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory, "knowledge.yaml")
        for index, seed in enumerate(tour.seeds):
            settings = ARMS["no-advice" if index < tour.scouting else tour.arm]
            if settings is not None:
                settings = settings | {"knowledge": path if path.exists() else None, "save": path}
            game = play_match(team.with_coach(settings), tour.opponent, seed, FULL_MATCH_OPTIONS)
            left, right = (int(state.goals) for state in game.match.teams)
            goals.append([*training_matches.order_by_side(left, right, seed)])
    return goals[tour.scouting :]


def _summarise_groups(design: AblationDesign, goals: np.ndarray) -> dict[str, Any]:
    """Compare the arms by opponent and group. `goals` is [opponent, arm, tour, match, team]."""
    is_automaton = np.array([name in AUTOMATA for name in design.opponents])
    masks = {name: np.equal(design.opponents, name) for name in design.opponents}
    groups = {"all static": ~is_automaton, "all automata": is_automaton}
    masks |= {name: mask for name, mask in groups.items() if mask.sum() > 1}
    rows = {}
    for name, mask in masks.items():
        arms = np.concatenate(goals[mask], axis=1)
        rows[name] = {arm: _compare_arms(arms[0], arms[i]) for i, arm in enumerate(design.arms)}
    return rows


def _compare_arms(first: np.ndarray, other: np.ndarray) -> dict[str, Any]:
    """Compare two arrays [tour, match, team]. Only whole tours are independent samples."""
    gains = (first - other) @ [1, -1]
    return {
        "score": other.mean(axis=(0, 1)).tolist(),
        "gain": gains.mean(),
        "interval": compute_mean_interval(gains.mean(axis=1).tolist()),
        "gain_by_match": gains.mean(axis=0).tolist(),
    }
