"""The rules in a team file decide which pass is played."""

import math

import pytest
import yaml

from agents.game.command import Command
from agents.game.params import Params
from agents.game.percept import Percept
from agents.player.cycle import step
from agents.player.memory import MEMORY_DTYPE
from agents.player.team import load_team
from agents.strategy.action import ActionType
from agents.strategy.models.pass_features import FIRST_VIEW_INDEX, PASS_FEATURE_NAMES
from learning.errors import InputError
from learning.records import allocate_records
from tests.world.scenario_builder import WorldScenario

NEAR, FAR = 8, 9
TEAMMATES = {NEAR: 14 + 8j, FAR: 18 - 20j}


def load_team_with_rule(tmp_path, condition):
    """Return a team that only passes, and rates only passes that meet `condition` as likely."""
    rules = [
        {"if": condition, "then": "Success", "odds": {"Success": 0.99}},
        {"then": "Failure", "odds": {"Success": 0.01}},
    ]
    tactics = {"dribble_worth": 0, "hold_worth": 0, "foresight": 0}
    files = {
        "rules": {"classes": ["Success", "Failure"], "rules": rules},
        "team": {"rules": "rules.yaml", "tactics": tactics},
    }
    for name, document in files.items():
        (tmp_path / f"{name}.yaml").write_text(yaml.safe_dump({"format": 1} | document))
    return load_team(tmp_path / "team.yaml")


def step_ball_holder(team, opponents):
    scenario, memory, percepts = WorldScenario(), team.new_memory(), allocate_records(Percept)
    scenario.step = lambda: None  # `step` below processes this cycle, not only the world model
    scenario.set_positions(10 + 0j, 10.5 + 0j, TEAMMATES, {1: 50 + 0j, 2: 45 + 30j} | opponents)
    percepts[0] = scenario.percept
    step(memory, allocate_records(Params), percepts, allocate_records(Command))
    return memory.view(MEMORY_DTYPE)[0].mind


@pytest.mark.parametrize(
    ("condition", "receiver"),
    [
        ({"length": {"at_most": 10}, "receiver_run": {"at_most": 2}}, NEAR),
        ({"length": {"above": 18}, "receiver_run": {"at_most": 2}}, FAR),
        ({"from_passer_receiver_distance": {"at_most": 15}}, NEAR),
        ({"from_passer_receiver_distance": {"above": 15}}, FAR),
        ({"from_receiver_opponent1_distance": {"at_most": 36}}, FAR),
    ],
)
def test_other_rules_change_the_pass_chosen(tmp_path, condition, receiver):
    action = step_ball_holder(
        load_team_with_rule(tmp_path, condition), {3: -10 - 30j}
    ).decision.action
    assert (action.aim, action.receiver, action.rule) == (ActionType.PASS, receiver, 0)


def test_the_shipped_rules_avoid_a_blocked_lane():
    for blocker, expected in ((13 + 5j, FAR), (15 - 12j, NEAR)):
        candidates = step_ball_holder(load_team(), {3: blocker}).decision.planner.candidates.actions
        passes = candidates[
            (candidates["aim"] == ActionType.PASS) & (candidates["expected_value"] > -1)
        ]
        assert passes[passes["odds"].argmax()].receiver == expected


def test_the_shipped_rules_are_few_come_from_counterfactuals_and_use_no_view_feature():
    team = load_team()
    passes = team.rules.about["passes"]
    assert len(team.rules.rules) <= 60 and set(team.rules.columns) <= set(PASS_FEATURE_NAMES)
    assert passes["counterfactual"] >= 100_000
    features = step_ball_holder(team, {}).decision.planner.pass_features.row
    assert features[:FIRST_VIEW_INDEX].any() and not features[FIRST_VIEW_INDEX:].any()
    assert not any(map(math.isnan, features))


def test_a_rule_on_an_unknown_feature_is_refused_by_name(tmp_path):
    with pytest.raises(InputError, match="from_passer_opponent12_angle"):
        load_team_with_rule(tmp_path, {"from_passer_opponent12_angle": {"above": 3}})
