"""One entry point to the three learners, and their evaluation as `formica train` prints it."""

import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from learning.errors import InputError
from learning.rules.c45 import convert_tree_to_rules, grow_tree
from learning.rules.dataset import Dataset
from learning.rules.original_miner import mine_original_rules
from learning.rules.rulelist import RuleList
from learning.rules.scoring import RulePredictions, compute_auc, predict_rows
from learning.rules.settings import LearnerSettings, MinerSettings, PaperSettings, TreeSettings
lazy from learning.rules.boosting import predict_baseline  # scikit-learn takes a second to import
lazy from learning.rules.miner import mine_rules
lazy from learning.rules.readers.table_reader import iterate_warnings

DEFAULT_TARGET = "Success"


def learn_rules(
    data: Dataset,
    settings: LearnerSettings,
    seed: int = 0,
    report_progress: Callable[[float], None] = lambda _fraction: None,
) -> RuleList:
    """Run the learner that `settings` belong to, and record the inputs in the rules' `about`."""
    if len(data.classes) < 2:
        name = data.classes[0]
        raise InputError(f"the class column {data.class_column!r} holds nothing but {name!r}")
    if isinstance(settings, TreeSettings):
        rules = convert_tree_to_rules(grow_tree(data, settings), data)
    elif isinstance(settings, PaperSettings):
        rules = mine_original_rules(data, settings, seed)
    else:
        assert isinstance(settings, MinerSettings)
        rules = mine_rules(data, settings, seed, report_progress)
    about = {"preset": settings.PRESET, "settings": asdict(settings), "seed": seed}
    about["rows"] = len(data)
    about["constant_columns"] = [column.name for column in data.columns if column.is_constant()]
    return replace(rules, about=about | {"ants": rules.about.get("ants", 0)})


def split_folds(data: Dataset, fold_count: int, seed: int) -> Iterator[tuple[Dataset, Dataset]]:
    """Yield the training rows and the test rows of each stratified fold."""
    if not 2 <= fold_count <= len(data):
        raise InputError(f"{len(data)} rows cannot be split into {fold_count} folds")
    shuffled = np.random.default_rng(seed).permutation(len(data))
    folds = np.argsort(shuffled[np.argsort(data.labels[shuffled], kind="stable")]) % fold_count
    for fold in range(fold_count):
        yield data.take(folds != fold), data.take(folds == fold)


class Experiment:
    """Collects `metrics` as JSON values. The last held-out scores are repeated at the top level."""

    def __init__(
        self, data: Dataset, settings: LearnerSettings, target: str | None, seed: int
    ) -> None:
        focus = target or (DEFAULT_TARGET if DEFAULT_TARGET in data.classes else None)
        if isinstance(settings, MinerSettings) and settings.focus is None:
            settings = replace(settings, focus=focus)
        self.data, self.settings, self.seed = data, settings, seed
        self.target = data.classes[data.get_class_index(focus or data.classes[0])]
        self.metrics: dict[str, Any] = {"target": self.target, "focused": focus is not None}

    def fit_rules(self, report_progress: Callable[[float], None]) -> RuleList:
        """Return rules learned from all rows, and evaluate them on those rows."""
        data, start_time = self.data, time.perf_counter()
        rules = learn_rules(data, self.settings, self.seed, report_progress)
        self.metrics |= {
            "fit_seconds": time.perf_counter() - start_time,
            "rules": len(rules.rules),
            "terms": sum(len(rule.terms) for rule in rules.rules),
            "ants": rules.about["ants"],
            "rows": len(data),
            "warnings": list(iterate_warnings(data)),
            "attributes": len(data.columns),
            "class_column": data.class_column,
            "classes": data.classes,
            "training": predict_rows(rules, data, self.target).compute_scores(),
        }
        return rules

    def test_rules(self, rules: RuleList, held_out: Dataset, with_baseline: bool) -> None:
        """Evaluate `rules` on `held_out`, and gradient-boosted trees too if `with_baseline`."""
        predictions = predict_rows(rules, held_out, self.target)
        scores = predictions.compute_scores()
        if with_baseline:
            baseline = predict_baseline(self.data, held_out, self.target, self.seed)
            scores["baseline_auc"] = compute_auc(baseline, predictions.is_target, held_out.weights)
        self._add_scores("test", scores)
        self.metrics["test_rows"] = len(held_out)
        self.metrics["warnings"] += held_out.warnings

    def cross_validate(self, folds: Iterable[tuple[Dataset, Dataset]]) -> None:
        """Evaluate the learner on the pooled test rows of `folds`, which are from `split_folds`."""
        by_fold = [
            predict_rows(learn_rules(training, self.settings, self.seed), test, self.target)
            for training, test in folds
        ]
        pooled = RulePredictions(*map(np.concatenate, zip(*by_fold, strict=True)))
        self._add_scores("cv", pooled.compute_scores())

    def _add_scores(self, key: str, scores: dict[str, Any]) -> None:
        self.metrics |= {key: scores} | scores
        del self.metrics["calibration"]
