"""The default Ant-Miner on real pass tables: against boosted trees, and without its pheromone."""

import resource
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy import stats
from sklearn.metrics import log_loss

from arena.bench._measurement import Measurement
from learning.rules.boosting import predict_baseline
from learning.rules.dataset import BoolArray, Dataset
from learning.rules.miner import search_rules
from learning.rules.readers.table_reader import read_table
from learning.rules.rulelist import RuleList
from learning.rules.scoring import match_rules
from learning.rules.search_problem import prepare_search
from learning.rules.settings import MinerSettings

FOCUS, SECONDARY = KEPT_CLASSES = ("Success", "Diverted")
SEED_COUNT = 8
# Ants per colony, passes, and the ant count at which the costs are compared.
ABLATION_BUDGETS = ((4, 2, 500), (30, 3, 5000))


def measure_passes(training_path: Path, test_path: Path) -> Iterator[Measurement]:
    """Measure `formica train`, and its held-out log loss of keeping the ball beside the trees'."""
    with tempfile.TemporaryDirectory() as directory:
        out = f"{directory}/rules.yaml"
        arguments = ["train", str(training_path), "--set", f"secondary={SECONDARY}", "--out", out]
        subprocess.check_output([sys.executable, "-m", "arena", *arguments])
        rules = RuleList.load(out)
    usage, test = resource.getrusage(resource.RUSAGE_CHILDREN), read_table(test_path)
    yield Measurement("train", usage.ru_utime + usage.ru_stime, "s")
    yield Measurement("peak memory", usage.ru_maxrss * 1024 / 1e9, "GB")
    yield Measurement("rules", len(rules.rules), "rules")
    yield Measurement("rules: log loss", _compute_kept_loss(rules, test), "nats")
    training = read_table(training_path)
    training = replace(training, labels=_is_kept(training).astype(int), classes=("lost", "kept"))
    trees_loss = log_loss(_is_kept(test), predict_baseline(training, test, "kept", 0))
    yield Measurement("gradient-boosted trees: log loss", trees_loss, "nats")


def measure_pheromone(training_path: Path, test_path: Path) -> Iterator[Measurement]:
    """Measure the mean reduction of cost and of held-out log loss, with 95% half-widths."""
    data, test = read_table(training_path), read_table(test_path)
    defaults = MinerSettings(focus=FOCUS, secondary=SECONDARY)
    problem = prepare_search(data, defaults, np.random.default_rng(0))

    def run_search(settings: MinerSettings, ant_count: int, seed: int) -> tuple[float, float]:
        rules = search_rules(problem, data, settings, np.random.default_rng(seed))
        cost = min(point.score for point in rules.trace if point.ant_count <= ant_count)
        return cost, _compute_kept_loss(rules, test)

    for ants, passes, ant_count in ABLATION_BUDGETS:
        settings = replace(defaults, ants=ants, passes=passes)
        on, off = (
            np.array([run_search(arm, ant_count, seed) for seed in range(SEED_COUNT)])
            for arm in (settings, replace(settings, max_pheromone=1))
        )
        for name, gains in zip((f"cost at {ant_count}", "log loss"), (off - on).T, strict=True):
            half_width = stats.t.ppf(0.975, SEED_COUNT - 1) * stats.sem(gains)
            yield Measurement(f"{ants} ants: gain in {name}", 1000 * gains.mean(), "millinats")
            yield Measurement(f"{ants} ants: its half-width", 1000 * half_width, "millinats")


def _is_kept(data: Dataset) -> BoolArray:
    return np.isin(data.labels, [data.get_class_index(name) for name in KEPT_CLASSES])


def _compute_kept_loss(rules: RuleList, test: Dataset) -> float:
    by_rule = np.array([sum(rule.odds[name] for name in KEPT_CLASSES) for rule in rules.rules])
    return float(log_loss(_is_kept(test), by_rule.clip(0, 1)[match_rules(rules, test)]))
