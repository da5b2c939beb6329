"""How the planner reads a rule list, and the features that only stored files still name."""

import numpy as np
import pytest

from agents.game.pass_outcome import PASS_CLASSES
from agents.player.extension import Pass
from agents.player.team import load_team
from agents.strategy.action import ActionType
from agents.strategy.models.pass_features import FEATURE_NAMES, PASS_FEATURE_NAMES
from learning.rules.rule import Rule, Term
from learning.rules.rulelist import RuleList
from learning.rules.table import first_match
from tests.player.scenario_builder import PlayerScenario


def make_rules(**odds):
    return RuleList(PASS_CLASSES, (Rule((), "Success", odds),))


def compute_released_safety(features):
    slack = 0.33 * np.clip(features["receiver_slack"], 0, 5)
    slowness = 2.2 * max(1.2 - features["end_speed"], 0)
    return min(features["margin"] + slack - slowness, 0.8 + 3 * features["passer_room"])


def test_a_rule_gives_the_probabilities_of_keeping_and_of_arrival():
    rules = make_rules(Success=0.6, Diverted=0.2, Dispossessed=0.1, Failure=0.1)
    model = load_team().with_rules(rules).config.pass_model
    assert model.keep_probabilities[0] == pytest.approx(0.8)
    assert model.arrival_probabilities[0] == pytest.approx(0.9)
    assert model.diversion_fractions[0] == pytest.approx(0.25)


def test_a_diverted_pass_gains_no_ground(tmp_path):
    values = {}
    for name in ("Success", "Diverted"):
        make_rules(**{name: 1.0}).save(tmp_path / "rules.yaml")
        (tmp_path / f"{name}.yaml").write_text("format: 1\nbase: handset\nrules: rules.yaml\n")
        scenario = PlayerScenario(team=tmp_path / f"{name}.yaml", dribble_worth=0, hold_worth=0)
        action = scenario.decide(-0.5, 0, {9: 15 + 0j})
        assert action.aim == ActionType.PASS and action.odds > 0.9
        values[name] = action.success_value
    assert values["Diverted"] <= scenario.mind.decision.planner.present_value < values["Success"]


def test_safety_keeps_its_meaning_in_rules_and_extensions():
    odds = {"Success": 1.0}
    rules = (Rule((Term("safety", above=0.5),), "Success", odds), Rule((), "Success", odds))
    table = load_team().with_rules(RuleList(PASS_CLASSES, rules)).config.pass_model.rules
    for row in np.random.default_rng(0).uniform(-1, 3, (30, len(FEATURE_NAMES))):
        expected = compute_released_safety(dict(zip(FEATURE_NAMES, row, strict=True)))
        assert first_match(table, row) == (expected <= 0.5)
        assert Pass(*row[: len(PASS_FEATURE_NAMES)], 0.5).safety == pytest.approx(expected)


def test_a_team_file_may_name_a_retired_tactic(tmp_path):
    (tmp_path / "team.yaml").write_text("format: 1\ntactics: {credible_odds: 0.7}\n")
    assert load_team(tmp_path / "team.yaml").fingerprint == load_team().fingerprint
