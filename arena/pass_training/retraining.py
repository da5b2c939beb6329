"""Learns a team's pass rules from counterfactual play, and calibrates them in matches."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from agents.game.pass_outcome import PASS_CLASSES, PassClass
from agents.strategy.models.pass_features import PASS_FEATURE_NAMES
from arena.executors import ProgressFactory
from arena.pass_training.calibration import apply_class_factors, fit_class_factors
from arena.pass_training.collection import choose_seed, collect_table
from arena.pass_training.collection_config import CollectionConfig
from arena.pass_training.trial_table import SUCCESS, build_dataset, read_trials
from arena.series.scratch import make_scratch_directory
from learning.errors import InputError
from learning.rules import scoring
from learning.rules.boosting import predict_baseline
from learning.rules.dataset import Dataset
from learning.rules.formatting import format_calibration
from learning.rules.rulelist import RuleList
from learning.rules.settings import MinerSettings
from learning.rules.training import learn_rules

ROUND_COUNT = 4  # a planner finds the passes that rules overrate, and the next round labels those
TABLE_PATTERNS = ("round_*.parquet", "calibration_*.parquet", "held_out_*.parquet")
DIVERTED = PASS_CLASSES[PassClass.DIVERTED]


class TrialCounts(NamedTuple):
    """The numbers of passes to collect: for learning, for calibration, and for evaluation."""

    trials: int
    match_passes: int
    held_out: int


@dataclass
class _Stages:
    """Collects each stage's table in `directory`, from a random stream of its own."""

    directory: Path
    seed: int
    bar: ProgressFactory
    stream: int = 0  # 0 is that of `formica collect`

    def collect_trials(self, name: str, config: CollectionConfig, count: int) -> np.ndarray:
        self.stream += 1
        note = " (a first run compiles)" if self.stream == 1 else ""
        progress = self.bar(name.replace("_", " ").capitalize() + note, count)
        path = self.directory / f"{name}.parquet"
        return collect_table(path, config, count, self.seed, progress, self.stream).trials

    def collect_matches(
        self, name: str, configs: Sequence[CollectionConfig], rules: RuleList, count: int
    ) -> np.ndarray:
        """Return `count` passes that were chosen by `rules`, in equal parts from `configs`."""
        parts = [
            self.collect_trials(f"{name}_{number}", replace(config, rules=rules), size)
            for number, (config, size) in enumerate(
                zip(configs, _split(count, len(configs)), strict=False), 1
            )
        ]
        return np.concatenate(parts)


def retrain_rules(
    counterfactuals: CollectionConfig,
    matches: Sequence[CollectionConfig],
    counts: TrialCounts,
    out: Path,
    directory: Path | None,
    seed: int | None,
    bar: ProgressFactory,
) -> dict[str, Any]:
    """Write rules to `out`. They use no view feature, so that play need not compute any.

    If `seed` is None, use the one that the tables in `directory` record, or else a fresh one.
    """
    with contextlib.ExitStack() as stack:
        directory = directory or stack.enter_context(make_scratch_directory())
        for path in (path for pattern in TABLE_PATTERNS for path in directory.glob(pattern)):
            if stored := read_trials(path):
                seed = choose_seed(path, stored, seed)
        seed = choose_seed(directory, None, seed)
        stages = _Stages(directory, seed, bar)
        rules, used = _learn_in_rounds(stages, counterfactuals, counts.trials)
        data, factors = build_dataset(used, PASS_FEATURE_NAMES), None
        if counts.match_passes:
            played = stages.collect_matches("calibration", matches, rules, counts.match_passes)
            factors = fit_class_factors(rules, build_dataset(played, PASS_FEATURE_NAMES))
            rules, used = apply_class_factors(rules, factors), np.concatenate([used, played])
        about = {
            "server": str((matches[0] if counts.match_passes else counterfactuals).server),
            "opponent": ", ".join(each.opponent.name for each in matches if each.opponent) or None,
            "passes": {"counterfactual": counts.trials, "calibration": counts.match_passes},
            "class_factors": factors,
            "seed": seed,
        }
        summary = {"out": str(out), "rules": len(rules.rules), "rows": len(data)} | about
        try:
            if counts.held_out:
                trials = stages.collect_matches("held_out", matches, rules, counts.held_out)
                test = build_dataset(exclude_trials(trials, used), PASS_FEATURE_NAMES)
                summary["held_out"] = _evaluate_rules(rules, data, test, seed)
        finally:  # last, because `out` may be a file of the team that is playing
            replace(rules, about={**rules.about, **about}).save(out)
    return summary


def _learn_in_rounds(
    stages: _Stages, config: CollectionConfig, trial_count: int
) -> tuple[RuleList, np.ndarray]:
    """Return the last round's rules, and all trials. Each round plays with the rules before it."""
    tables = []
    for number, count in enumerate(_split(trial_count, ROUND_COUNT), 1):
        tables.append(stages.collect_trials(f"round_{number}", config, count))
        data = build_dataset(np.concatenate(tables), PASS_FEATURE_NAMES)
        settings = MinerSettings(
            focus=SUCCESS, secondary=DIVERTED if DIVERTED in data.classes else None
        )
        rules = learn_rules(data, settings, stages.seed)
        config = replace(config, rules=rules)
    return rules, np.concatenate(tables)


def _split(total: int, part_count: int) -> list[int]:
    """Return at most `part_count` positive and nearly equal integers whose sum is `total`."""
    return [
        (total + index) // part_count for index in range(part_count) if total + index >= part_count
    ]


def exclude_trials(held_out: np.ndarray, training: np.ndarray) -> np.ndarray:
    """Return the trials of `held_out` whose pass features occur nowhere in `training`."""
    width = len(PASS_FEATURE_NAMES)
    training_rows = {row.tobytes() for row in training["features"][:, :width]}
    is_new = [row.tobytes() not in training_rows for row in held_out["features"][:, :width]]
    if not any(is_new):
        raise InputError("--held-out: every pass is also a training row: raise the number")
    return held_out[is_new]


def format_summary(summary: dict[str, Any]) -> Iterator[str]:
    """Yield the lines that describe the result of `retrain_rules`."""
    yield "{rules} rules from {rows} passes are in {out} (seed {seed})".format(**summary)
    if test := summary.get("held_out"):
        yield "Held out: {passes} passes, calibration error {calibration_error:.3f}".format(**test)
        if test["auc"] is not None:
            yield "AUC {auc:.3f}; gradient-boosted trees {baseline_auc:.3f}".format(**test)
        yield from format_calibration(test["calibration"])


def _evaluate_rules(rules: RuleList, training: Dataset, test: Dataset, seed: int) -> dict[str, Any]:
    predictions = scoring.predict_rows(rules, test, SUCCESS)
    scores = predictions.compute_scores()
    del scores["accuracy"]
    baseline = predict_baseline(training, test, SUCCESS, seed)
    baseline_auc = scoring.compute_auc(baseline, predictions.is_target)
    return {"passes": len(test), "baseline_auc": baseline_auc} | scores
