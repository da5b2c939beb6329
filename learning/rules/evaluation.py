"""The rows that a rule list is evaluated on, and the metrics of a list that is already learned."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from learning.errors import InputError
from learning.rules.combined import CombinedAttribute
from learning.rules.dataset import Column, Dataset
from learning.rules.evidence import RowSource
from learning.rules.overlap import find_overlap
from learning.rules.readers.schema import match_categories
from learning.rules.readers.table_reader import ReadOptions, iterate_warnings, read_table
from learning.rules.rulelist import RuleList
from learning.rules.scoring import compute_auc, match_rules, predict_rows
from learning.rules.training import DEFAULT_TARGET
lazy from learning.rules.boosting import predict_baseline

MIN_RULES_TO_RECOGNISE = 2  # a single rule's support is only the size of its training table


def split_held_out_rows(data: Dataset, fraction: float, seed: int) -> tuple[Dataset, Dataset]:
    """Return the training rows, and a stratified random `fraction` without copies of those."""
    shuffled = np.random.default_rng(seed).permutation(len(data))
    by_class = shuffled[np.argsort(data.labels[shuffled], kind="stable")]
    is_held_out = np.zeros(len(data), bool)
    is_held_out[by_class] = np.diff(np.floor(np.arange(len(data) + 1) * fraction + 0.5)) > 0
    if is_held_out.all() or not is_held_out.any():
        raise InputError(f"--hold-out {fraction:g} of {len(data)} rows leaves one part empty")
    training, held_out = data.take(~is_held_out), data.take(is_held_out)
    _, is_copy = find_overlap(training, held_out)
    if is_copy.all():
        raise InputError(f"all {len(held_out)} rows of --hold-out are copies of training rows")
    warning = f"{is_copy.sum()} held-out rows are copies of training rows, and were not scored"
    return training, replace(held_out.take(~is_copy), warnings=(warning,) if is_copy.any() else ())


def read_table_for_rules(
    path: Path, options: ReadOptions, rules: RuleList, definitions: Sequence[CombinedAttribute]
) -> tuple[Dataset, RuleList]:
    """Read a table, and spell its nominal values and classes as `rules` do.

    Return it, and `rules` with those of `definitions` that compute a column which the table lacks.
    """
    values: dict[str, set[str]] = {}
    for term in (term for rule in rules.rules for term in rule.terms):
        if term.value is not None:
            values.setdefault(term.column, set()).add(term.value)
    data = read_table(path, replace(options, nominal=[*options.nominal, *values]))
    names = {column.name for column in data.columns}
    usable = [each for each in definitions if each.name not in names and names >= {*each.inputs}]
    rules = rules.attach_combined(usable)
    try:
        for name in rules.columns:
            data.get_column(name)
    except InputError as error:
        raise InputError(f"{path}: {error}, though the rules read it") from error
    columns = tuple(_add_categories(c, values.get(c.name, set())) for c in data.columns)
    classes = _respell_names(data.classes, rules.classes)
    if set(classes).isdisjoint(rules.classes):
        known = ", ".join(rules.classes)
        raise InputError(f"{path}: column {data.class_column!r} has none of the classes {known}")
    unknown = [f"the rules have no class {name!r}" for name in classes if name not in rules.classes]
    warnings = (*data.warnings, *unknown)
    return replace(data, columns=columns, classes=classes, warnings=warnings), rules


def evaluate_rules(
    rules: RuleList, data: Dataset, held_out: Dataset | None, target: str | None
) -> tuple[dict[str, Any], RowSource]:
    """Return the metrics of existing `rules`, with an Experiment's keys, and what `data` is."""
    focus = target or _find_focus(rules)
    target = focus or rules.classes[0]
    if target not in rules.classes:
        raise InputError(f"the rules have no class {target!r}, only {', '.join(rules.classes)}")
    if held_out and _is_training_table(rules, held_out):
        raise InputError("--test names the rules' training table: its counts equal their supports")
    source = RowSource.TRAINING if _is_training_table(rules, data) else RowSource.TABLE
    metrics: dict[str, Any] = {
        "target": target,
        "focused": focus is not None,
        "rules": len(rules.rules),
        "terms": sum(len(rule.terms) for rule in rules.rules),
        "rows": len(data),
        "warnings": list(iterate_warnings(data)),
        "attributes": len(data.columns),
        "class_column": data.class_column,
        "classes": data.classes,
        source: predict_rows(rules, data, target).compute_scores(),
    }
    if held_out:
        metrics["test"] = scores = predict_rows(rules, held_out, target).compute_scores()
        metrics |= {key: value for key, value in scores.items() if key != "calibration"}
        metrics["test_rows"] = len(held_out)
        metrics["warnings"] += held_out.warnings
    return metrics, source


def compute_baseline_auc(data: Dataset, held_out: Dataset, target: str, seed: int) -> float | None:
    """Return the AUC on `held_out` of gradient-boosted trees that are fitted to `data`."""
    is_target = np.array(held_out.classes)[held_out.labels] == target
    return compute_auc(predict_baseline(data, held_out, target, seed), is_target, held_out.weights)


def _find_focus(rules: RuleList) -> str | None:
    """Return the class that `rules` were optimised for, or else DEFAULT_TARGET if they have it."""
    settings = rules.about.get("settings")
    focus = settings.get("focus") if isinstance(settings, dict) else None
    return next((name for name in (focus, DEFAULT_TARGET) if name in rules.classes), None)


def _is_training_table(rules: RuleList, data: Dataset) -> bool:
    counts = data.count_classes(match_rules(rules, data), len(rules.rules)).sum(axis=1)
    supports = [rule.support for rule in rules.rules]
    return len(supports) >= MIN_RULES_TO_RECOGNISE and counts.round().tolist() == supports


def _add_categories(column: Column, values: set[str]) -> Column:
    """Return `column` with all `values` as categories, since a test table is conformed to it."""
    if not values or column.categories is None:
        return column
    categories = _respell_names(column.categories, values)
    return replace(column, categories=(*categories, *sorted(values.difference(categories))))


def _respell_names(names: tuple[str, ...], known_names: Collection[str]) -> tuple[str, ...]:
    """Return `names`, with such as "1.0" replaced by the known "1" unless both occur."""
    absent = sorted(set(known_names) - set(names))
    respelled = list(names)
    for name, index in zip(absent, match_categories(absent, names), strict=True):
        if index >= 0 and names[index] not in known_names:
            respelled[index] = name
    return tuple(respelled)
