"""Adjusts pass rules to the passes that a planner chose by them, against real opponents."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from scipy.optimize import root

from learning.rules.dataset import Dataset, FloatArray
from learning.rules.rulelist import RuleList
from learning.rules.scoring import PROBABILITY_DIGITS, match_rules

PRIOR_STRENGTH = 4.0  # the precision of a normal prior on the logarithm of each factor


def fit_class_factors(rules: RuleList, played: Dataset) -> dict[str, float]:
    """Return by class the factor on every rule's probability that best explains `played`.

    A thousand passes determine a number for each class well, but not one for each rule.
    """
    rule_counts = np.bincount(match_rules(rules, played), minlength=len(rules.rules))
    outcomes = np.array(played.classes)[played.labels]
    class_counts = np.equal.outer(outcomes, rules.classes).sum(axis=0)

    def compute_gradient(log_factors: FloatArray) -> FloatArray:
        expected_counts = rule_counts @ _scale_probabilities(rules, np.exp(log_factors))
        return class_counts - expected_counts - PRIOR_STRENGTH * log_factors

    factors = np.exp(root(compute_gradient, np.zeros(len(rules.classes))).x)
    return dict(zip(rules.classes, factors.round(PROBABILITY_DIGITS).tolist(), strict=True))


def apply_class_factors(rules: RuleList, factors: Mapping[str, float]) -> RuleList:
    """Return `rules` with each one's probabilities multiplied by `factors`, and normalised."""
    probabilities = _scale_probabilities(rules, np.array([factors[name] for name in rules.classes]))
    scaled = []
    for rule, row in zip(rules.rules, probabilities, strict=True):
        odds = dict(zip(rules.classes, row.round(PROBABILITY_DIGITS).tolist(), strict=True))
        scaled.append(replace(rule, odds=odds, then=rules.classes[row.argmax()]))
    return replace(rules, rules=tuple(scaled))


def _scale_probabilities(rules: RuleList, factors: FloatArray) -> FloatArray:
    weights = factors * [[rule.odds[name] for name in rules.classes] for rule in rules.rules]
    return weights / weights.sum(axis=1, keepdims=True)
