"""Learning a team's rules in rounds, and calibrating them."""

import numpy as np
import pytest

from agents.game.pass_outcome import PASS_CLASSES, PassClass
from agents.strategy.models.pass_features import PASS_FEATURE_NAMES
from agents.trainer.scenario import COUNTERFACTUAL_SCENARIO, MATCH_SCENARIO
from arena.pass_training import retraining
from arena.pass_training.calibration import apply_class_factors, fit_class_factors
from arena.pass_training.collection_config import CollectionConfig
from learning.rules.dataset import Column, Dataset
from learning.rules.rule import Rule, Term
from learning.rules.rulelist import RuleList


def make_rule(terms, *probabilities):
    return Rule(terms, "Success", dict(zip(PASS_CLASSES, probabilities, strict=True)))


RULES = RuleList(
    PASS_CLASSES,
    (
        make_rule((Term("margin", above=3),), 0.9, 0.02, 0.02, 0.05, 0.01),
        make_rule((), 0.6, 0.1, 0.1, 0.15, 0.05),
    ),
)


def make_passes(success_count, failure_count):
    labels = np.repeat([PassClass.SUCCESS, PassClass.FAILURE], [success_count, failure_count])
    return Dataset((Column("margin", np.zeros(len(labels))),), labels, PASS_CLASSES[:3])


def test_retraining_gives_rules_that_predict_match_passes(tmp_path, monkeypatch):
    monkeypatch.setattr(retraining, "ROUND_COUNT", 2)
    config, out = CollectionConfig(COUNTERFACTUAL_SCENARIO), tmp_path / "rules.yaml"
    matches, counts = [CollectionConfig(MATCH_SCENARIO)], retraining.TrialCounts(1201, 60, 250)
    results = retraining.retrain_rules(
        config, matches, counts, out, tmp_path, 1, lambda *_: lambda _: None
    )
    assert set(RuleList.load(out).columns) <= set(PASS_FEATURE_NAMES)
    assert results["rows"] == 1201 and results["class_factors"]["Failure"] != 1
    assert results["held_out"]["passes"] == 250 and results["held_out"]["auc"] > 0.6


def test_calibration_moves_every_rule_toward_the_observed_rates():
    factors = fit_class_factors(RULES, make_passes(3000, 2000))
    unused, used = (rule.odds for rule in apply_class_factors(RULES, factors).rules)
    assert (used["Success"], used["Failure"]) == pytest.approx((0.6, 0.4), abs=0.01)
    assert 0.05 < unused["Failure"] < 0.4 and sum(unused.values()) == pytest.approx(1, abs=0.001)


def test_a_few_passes_hardly_change_the_rules():
    assert 1 < fit_class_factors(RULES, make_passes(3, 0))["Success"] < 1.3
