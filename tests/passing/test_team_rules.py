"""Rules that are learned from a collection, in a team file."""

import pytest

from agents.player.team import load_team
from agents.strategy.models.pass_features import PASS_FEATURE_NAMES
from agents.trainer.scenario import DEFAULT_SCENARIOS, ScenarioType
from arena.pass_training.collection import collect_batch
from arena.pass_training.collection_config import CollectionConfig
from arena.pass_training.trial_table import SUCCESS, build_dataset
from learning.rules.settings import MinerSettings
from learning.rules.training import learn_rules


@pytest.mark.parametrize("scenario_type", [ScenarioType.PAPER, ScenarioType.TEAM])
def test_only_rules_from_the_papers_scenario_are_reported(tmp_path, caplog, scenario_type):
    trials = collect_batch(CollectionConfig(DEFAULT_SCENARIOS[scenario_type]), 100, seed=1)
    rules = learn_rules(build_dataset(trials, PASS_FEATURE_NAMES), MinerSettings(focus=SUCCESS))
    rules.save(tmp_path / "rules.yaml")
    (tmp_path / "team.yaml").write_text("format: 1\nrules: rules.yaml\n")
    load_team(tmp_path / "team.yaml")
    assert ("paper's scenario" in caplog.text) == (scenario_type == ScenarioType.PAPER)
