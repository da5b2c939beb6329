"""Gathers the games for the value network, fits it, and evaluates it on held-out games."""

import itertools
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from agents.player.loaders.model_files import fill_network, save_network
from agents.strategy.models.value_network import ValueNetwork
from arena import training_matches
from arena.executors import ExecutorConfig, ProgressFactory
from arena.series.models import SEED_LIMIT
from arena.series.team_specs import TeamSpec, get_team
from arena.value_training.samples import extract_samples
from arena.value_training.td_learning import ROUND_COUNT, compute_explained_variance, fit_network
from learning.errors import InputError
from learning.records import allocate_record

HELD_OUT_GAMES = slice(7, None, 8)  # every eighth
MIN_SAMPLE_COUNT = 100


def is_network_file(path: Path) -> bool:
    """Return True for a value network's file. Raise InputError for any other."""
    fill_network(allocate_record(ValueNetwork), path)
    return True


def play_games(
    teams: Sequence[TeamSpec], count: int, seed: int, workers: ExecutorConfig, bar: ProgressFactory
) -> list[np.ndarray]:
    """Return the samples of `count` matches, which cycle through all ordered pairs of `teams`."""
    if not count:
        return []
    pairs = itertools.cycle(itertools.product(teams, repeat=2))
    seeds = np.random.default_rng(seed).choice(SEED_LIMIT, count, replace=False).tolist()
    extract_samples(training_matches.play_warm_up_match())
    with training_matches.open_match_executor(_play_game, workers) as executor:
        return executor.map_jobs(list(zip(pairs, seeds, strict=False)), bar("Matches", count))


def train_network(
    logged: list[np.ndarray], played: list[np.ndarray], out: Path, seed: int, bar: ProgressFactory
) -> dict[str, Any]:
    """Fit a network to the samples of the `logged` and `played` games, and write it to `out`."""
    # A duplicate could be both held out and trained on.
    games = list({game.tobytes(): game for game in logged + played}.values())
    duplicate_count, held_out = len(logged) + len(played) - len(games), games[HELD_OUT_GAMES]
    del games[HELD_OUT_GAMES]
    if sum(game["in_play"].sum() for game in games) < MIN_SAMPLE_COUNT:
        raise InputError(f"the games hold fewer than {MIN_SAMPLE_COUNT} touches to learn from")
    samples = np.concatenate(games)
    network = fit_network(samples, seed, bar("Fitting", ROUND_COUNT))
    about: dict[str, Any] = {"logs": len(logged), "matches": len(played), "seed": seed}
    about |= {"positions": len(samples), "goals": int(np.count_nonzero(samples["goal"]))}
    score = compute_explained_variance(network, np.concatenate(held_out)) if held_out else None
    if score is not None:
        about["held_out_explained"] = round(score, 4)
    save_network(network, about, out)
    return about | {"out": str(out), "duplicates": duplicate_count}


def _play_game(job: tuple[tuple[TeamSpec, ...], int]) -> np.ndarray:
    (left, right), seed = job
    options = training_matches.FULL_MATCH_OPTIONS
    game = training_matches.record_match(get_team(left), get_team(right), seed, options)
    return extract_samples(game)
