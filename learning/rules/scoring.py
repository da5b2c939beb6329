"""Applying a rule list to a dataset, and evaluating its probabilities."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from learning.errors import InputError
from learning.rules.combined import CombinedAttribute
from learning.rules.dataset import BoolArray, Column, Dataset, FloatArray, IntArray
from learning.rules.rule import Condition, Rule
from learning.rules.rulelist import RuleList

CALIBRATION_BIN_COUNT = 10
PROBABILITY_DIGITS = 4


class CalibrationBin(NamedTuple):
    """The rows with a probability from `low` to `high`. The fields are JSON keys."""

    low: float
    high: float
    rows: int
    promised: float  # their mean predicted probability
    observed: float  # the fraction of them in the target class


class RulePredictions(NamedTuple):
    """The predictions of a rule list and the truth, by row."""

    is_correct: BoolArray  # whether the predicted class is the row's
    probabilities: FloatArray  # of the target class
    is_target: BoolArray
    weights: FloatArray

    def compute_scores(self) -> dict[str, Any]:
        """Return `accuracy`, `auc`, `calibration_error` and `calibration`, as JSON values."""
        bins = compute_calibration(self.probabilities, self.is_target, self.weights)
        return {
            "accuracy": float(np.average(self.is_correct, weights=self.weights)),
            "auc": compute_auc(self.probabilities, self.is_target, self.weights),
            "calibration_error": compute_calibration_error(bins),
            "calibration": [calibration_bin._asdict() for calibration_bin in bins],
        }


def add_combined_columns(data: Dataset, combined: Sequence[CombinedAttribute]) -> Dataset:
    """Return `data` with a column for each of `combined`, which replaces one of the same name."""
    for attribute in combined:
        inputs = {name: _get_numbers(data.get_column(name)) for name in attribute.inputs}
        others = [column for column in data.columns if column.name != attribute.name]
        added = Column(attribute.name, attribute.compute_value(inputs))
        data = replace(data, columns=(*others, added))
    return data


def _get_numbers(column: Column) -> FloatArray:
    if column.categories is None:
        return column.values
    try:
        return column.map_categories([float(category) for category in column.categories])
    except ValueError as error:
        message = f"column {column.name!r} should hold numbers, as a combined attribute reads it"
        raise InputError(message) from error


def match_conditions(conditions: Sequence[Condition], data: Dataset) -> IntArray:
    """Return for each row the index of the first condition that holds, or else of the last."""
    indices = np.full(len(data), len(conditions) - 1)
    unmatched_rows = np.arange(len(data))
    for index, terms in enumerate(conditions[:-1]):
        rows = unmatched_rows
        for term in terms:
            rows = rows[data.get_column(term.column).take(rows).satisfies(term)]
        indices[rows] = index
        unmatched_rows = unmatched_rows[indices[unmatched_rows] != index]
    return indices


def match_rules(rules: RuleList, data: Dataset) -> IntArray:
    """Return for each row the index of the first rule that matches."""
    data = add_combined_columns(data, rules.used_combined)
    return match_conditions([rule.terms for rule in rules.rules], data)


def count_matches(conditions: Sequence[Condition], data: Dataset) -> FloatArray:
    """Return the total weight of the rows by first matching condition and by class."""
    return data.count_classes(match_conditions(conditions, data), len(conditions))


def build_rule_list(
    data: Dataset, conditions: Sequence[Condition], weights: FloatArray, support: FloatArray
) -> RuleList:
    """Return rules whose probabilities are proportional to `weights`, by rule and class."""
    probabilities = weights / weights.sum(axis=1, keepdims=True)
    rules = []
    for terms, row, row_count in zip(conditions, probabilities, support, strict=True):
        by_class = dict(zip(data.classes, row.round(PROBABILITY_DIGITS).tolist(), strict=True))
        rules.append(Rule(terms, data.classes[row.argmax()], by_class, round(row_count)))
    return RuleList(data.classes, tuple(rules))


def predict_rows(rules: RuleList, data: Dataset, target: str) -> RulePredictions:
    """Apply `rules` to `data`, with the probabilities of the class `target`."""
    labels = {name: label for label, name in enumerate(data.classes)}
    indices = match_rules(rules, data)
    predicted = np.array([labels.get(rule.then, -1) for rule in rules.rules])[indices]
    probabilities = np.array([rule.odds.get(target, 0.0) for rule in rules.rules])[indices]
    is_target = data.labels == labels.get(target, -1)
    return RulePredictions(predicted == data.labels, probabilities, is_target, data.get_weights())


def compute_auc(
    probabilities: FloatArray, is_target: BoolArray, weights: FloatArray | None = None
) -> float | None:
    """Return the area under the ROC curve, in [0, 1], or None if `is_target` is constant."""
    if is_target.all() or not is_target.any():
        return None
    _, ranks = np.unique(probabilities, return_inverse=True)
    weights = np.ones(len(ranks)) if weights is None else weights
    positive, negative = (np.bincount(ranks, weights * rows) for rows in (is_target, ~is_target))
    return float(positive @ (negative.cumsum() - negative / 2) / (positive.sum() * negative.sum()))


def compute_calibration(
    probabilities: FloatArray, is_target: BoolArray, weights: FloatArray | None = None
) -> list[CalibrationBin]:
    """Return the non-empty ones of CALIBRATION_BIN_COUNT equal bins of probability."""
    indices = (probabilities * CALIBRATION_BIN_COUNT).astype(int).clip(0, CALIBRATION_BIN_COUNT - 1)
    weights = np.ones(len(indices)) if weights is None else weights
    bins = []
    for index in np.unique(indices).tolist():
        rows = indices == index
        edges = index / CALIBRATION_BIN_COUNT, (index + 1) / CALIBRATION_BIN_COUNT
        predicted = float(np.average(probabilities[rows], weights=weights[rows]))
        observed = float(np.average(is_target[rows], weights=weights[rows]))
        bins.append(CalibrationBin(*edges, max(1, round(weights[rows].sum())), predicted, observed))
    return bins


def compute_calibration_error(bins: Sequence[CalibrationBin]) -> float:
    """Return the mean absolute error of the bins' probabilities, weighted by rows, in [0, 1]."""
    errors = [abs(item.promised - item.observed) for item in bins]
    return float(np.average(errors, weights=[item.rows for item in bins]))
