"""The experiments of the paper on pass evaluation: forced passes, and passes in matches."""

import math
from dataclasses import replace
from itertools import count, pairwise
from typing import Any

import numpy as np

from agents.game.pass_outcome import PASS_CLASSES
from agents.player.team import load_team
from arena.executors import ProgressCallback, ProgressFactory
from arena.pass_training.collection import collect_batch, collect_trials, derive_batch_seed
from arena.pass_training.collection_config import CollectionConfig
from arena.pass_training.receiver_choice import ReceiverChoiceConfig
from arena.pass_training.trial_table import SUCCESS, build_dataset, compute_outcome_fractions
from arena.series.statistics import compute_proportion_interval
from learning.errors import InputError
from learning.rules.dataset import Dataset
from learning.rules.rulelist import RuleList
from learning.rules.settings import MinerSettings, PaperSettings, TreeSettings
from learning.rules.training import learn_rules

Metrics = dict[str, Any]

# The paper's bins of the predicted probability, extended to 0 and 1.
FORCED_BIN_EDGES = (1.0, 0.9, 0.8, 0.7, 0.6, 0.0)
MATCH_BIN_EDGES = (1.0, 0.85, 0.75, 0.65, 0.55, 0.45, 0.35, 0.0)
MAX_MATCH_PASSES = 10**6  # more than any match has


def evaluate_forced_passes(
    config: CollectionConfig, names: tuple[str, ...], size: int, seed: int, bar: ProgressFactory
) -> tuple[Metrics, dict[str, RuleList]]:
    """Return Table 1 and its rules. The learners share `size` training and `size` test trials."""
    training = collect_trials(config, size, seed, bar("Random receivers", size))
    data = build_dataset(training, names)
    rule_lists = {
        "c45": _learn_bounded_tree(data),
        "paper": learn_rules(data, PaperSettings(), seed),
        "default": learn_rules(data, MinerSettings(focus=SUCCESS), seed),
    }
    table = {"random": _summarise_outcomes(training)}
    for name, rules in rule_lists.items():
        progress = bar(f"Receivers by the {name} rules", size)
        trials = collect_trials(replace(config, rules=rules), size, seed + 1, progress)
        table[name] = _summarise_bins(trials, FORCED_BIN_EDGES)
        table[name] |= {"rules": len(rules.rules), "settings": rules.about["settings"]}
    return table, rule_lists


def evaluate_match_passes(
    config: ReceiverChoiceConfig, rules: RuleList, match_count: int, seed: int, bar: ProgressFactory
) -> Metrics:
    """Return Table 2: random receivers, those of `rules`, and those for which it predicts Success.

    The last row is the paper's: its players may choose another action than a pass.
    """
    trials = _play_matches(config, match_count, seed, bar("Matches, random receivers", match_count))
    table = {"random": _summarise_outcomes(trials)}
    for name, is_forced in {"forced": True, "paper": False}.items():
        progress = bar(f"Matches, {'forced' if is_forced else 'chosen'} passes", match_count)
        variant = replace(config, rules=rules, is_forced=is_forced)
        trials = _play_matches(variant, match_count, seed, progress)
        table[name] = _summarise_bins(trials, MATCH_BIN_EDGES)
    return table


def _play_matches(
    config: CollectionConfig, match_count: int, seed: int, progress: ProgressCallback
) -> np.ndarray:
    batches = []
    for index in range(match_count):
        batches.append(collect_batch(config, MAX_MATCH_PASSES, derive_batch_seed(seed, index)))
        progress(index + 1)
    return np.concatenate(batches)


def _learn_bounded_tree(data: Dataset) -> RuleList:
    """Run C4.5, doubling `min_cases` from 2 until the tree fits a player's rule table."""
    team = load_team()
    for exponent in count(1):
        rules = learn_rules(data, TreeSettings(min_cases=2**exponent))
        try:
            team.with_rules(rules)
            break
        except InputError:
            if len(rules.rules) == 1:
                raise
    return rules


def _summarise_bins(trials: np.ndarray, edges: tuple[float, ...]) -> Metrics:
    bins, probabilities = [], trials["probability"]
    for high, low in pairwise(edges):
        limit = math.inf if high == edges[0] else high  # the top bin includes its upper edge
        if len(members := trials[(low <= probabilities) & (probabilities < limit)]):
            bins.append({"low": low, "high": high} | _summarise_predictions(members))
    return (_summarise_predictions(trials) if len(trials) else {"passes": 0}) | {"bands": bins}


def _summarise_predictions(trials: np.ndarray) -> Metrics:
    return _summarise_outcomes(trials) | {"estimate": float(trials["probability"].mean())}


def _summarise_outcomes(trials: np.ndarray) -> Metrics:
    success_count = int((trials["outcome"] == PASS_CLASSES.index(SUCCESS)).sum())
    interval = compute_proportion_interval(success_count, len(trials))
    counts = {"passes": len(trials), "successes": success_count}
    return counts | {"success_interval": interval} | compute_outcome_fractions(trials)
