"""The paper's Table 2: a rule list alone chooses the receiver of a pass to feet."""

import pytest

from agents.game.command import Command
from agents.game.numbering import get_player_index
from agents.game.params import Params
from agents.game.pass_outcome import PassClass
from agents.game.percept import Percept
from agents.game.pitch import LEFT
from agents.player.cycle import step
from agents.player.memory import view_memory
from agents.player.team import load_team
from agents.strategy.action import ActionType
from agents.trainer.pass_samples import PassSample
from agents.trainer.receiver_policy import RECEIVER_CHOOSER_DTYPE, create_memory
from agents.trainer.trainer import build_trial
from arena.pass_training import reproduction
from arena.pass_training.receiver_choice import ReceiverChoiceConfig
from arena.pass_training.reproduction import evaluate_match_passes
from arena.pass_training.reproduction_format import format_tables
from learning.records import allocate_record, allocate_records
from learning.rules.rule import Rule, Term
from learning.rules.rulelist import RuleList
from tests.passing.test_trial_monitor import OPPONENT, TEAMMATE, RollingPass
from tests.tuning.helpers import ignore_progress
from tests.world.scenario_builder import WorldScenario

OPEN, BLOCKED, OFFSIDE, DISTANT = 8, 9, 10, 2
TEAMMATES = {OPEN: 18 + 8j, BLOCKED: 24 - 10j, OFFSIDE: 32 + 1j, DISTANT: -30 + 0j}
OPPONENTS = {1: 50 + 0j, 2: 28 + 30j, 3: 17 - 5j}


def make_rules(**bounds):
    """Return rules that favour the passes whose length is within `bounds`."""
    term = Term("from_passer_receiver_distance", **bounds)
    rules = Rule((term,), "Success", {"Success": 0.9}), Rule((), "Failure", {"Failure": 0.9})
    return RuleList(("Success", "Failure"), rules)


@pytest.fixture
def passing_team(tmp_path):
    (tmp_path / "team.yaml").write_text("format: 1\ntactics: {dribble_worth: 0, hold_worth: 0}\n")
    return load_team(tmp_path / "team.yaml")


def step_ball_holder(team, rules, seed=0, is_forced=True, opponents=OPPONENTS):
    scenario, percepts = WorldScenario(), allocate_records(Percept)
    scenario.step = lambda: None  # `step` below processes this cycle, not only the world model
    scenario.set_positions(10 + 0j, 10.5 + 0j, TEAMMATES, opponents)
    percepts[0], memory = scenario.percept, create_memory(team, rules, is_forced, seed)
    step(memory, allocate_records(Params), percepts, allocate_records(Command))
    return memory.view(RECEIVER_CHOOSER_DTYPE)[0]


def test_the_planner_keeps_the_teams_own_rules():
    _, memory, _ = ReceiverChoiceConfig(rules=make_rules(above=15)).create_agents(1, 0)
    expected = view_memory(load_team().new_memory()).config_address
    assert view_memory(memory).config_address == expected


@pytest.mark.parametrize(
    ("bounds", "expected"), [({"at_most": 15}, OPEN), ({"above": 15}, BLOCKED)]
)
def test_the_rules_choose_the_receiver_even_of_a_blocked_pass(passing_team, bounds, expected):
    chooser = step_ball_holder(passing_team, make_rules(**bounds))
    action, sample = chooser.player.mind.decision.action, chooser.sample_buffer.samples[0]
    assert (action.aim, action.receiver) == (ActionType.PASS, expected)
    assert action.target == TEAMMATES[expected]
    assert (chooser.sample_buffer.count, sample.probability) == (1, 0.9)
    assert sample.receiver_mask == 1 << get_player_index(LEFT, expected)
    announced = chooser.player.mind.world.announced_pass
    assert (announced.age, announced.receiver) == (0, expected)  # so it took one kick


def test_only_a_forced_player_passes_against_the_rules(passing_team):
    for is_forced in (True, False):
        chooser = step_ball_holder(passing_team, make_rules(at_most=5), is_forced=is_forced)
        assert (chooser.player.mind.decision.action.aim == ActionType.PASS) == is_forced
        assert chooser.sample_buffer.count == is_forced


def test_a_contested_ball_is_not_passed(passing_team):
    chooser = step_ball_holder(passing_team, None, opponents=OPPONENTS | {4: 10.5 - 0.9j})
    assert chooser.player.mind.decision.action.aim != ActionType.PASS
    assert chooser.sample_buffer.count == 0


def test_a_random_receiver_is_onside_and_in_range(passing_team):
    choosers = [step_ball_holder(passing_team, None, seed) for seed in range(12)]
    assert {chooser.player.mind.decision.action.receiver for chooser in choosers} == {OPEN, BLOCKED}


@pytest.mark.parametrize(
    ("kicker", "expected"),
    [(TEAMMATE, PassClass.SUCCESS), (TEAMMATE + 1, PassClass.MISS), (OPPONENT, PassClass.FAILURE)],
)
def test_only_the_named_receiver_makes_a_success(kicker, expected):
    label = RollingPass().step(kicks=[kicker], acceleration=-1).labeler.labels[0]
    sample = allocate_record(PassSample)
    sample.receiver_mask = 1 << TEAMMATE
    assert build_trial(sample, label)["outcome"] == expected


def test_table_2_lists_every_pass_beside_the_papers(monkeypatch):
    monkeypatch.setattr(reproduction, "MAX_MATCH_PASSES", 60)
    config, rules = ReceiverChoiceConfig(), make_rules(at_most=15)
    table2 = evaluate_match_passes(config, rules, 1, 1, ignore_progress)
    for metrics in (table2["paper"], table2["forced"]):
        assert sum(entry["passes"] for entry in metrics["bands"]) == metrics["passes"] == 60
        assert sum(entry["successes"] for entry in metrics["bands"]) == metrics["successes"]
    assert table2["paper"]["estimate"] == pytest.approx(0.9) and table2["forced"]["estimate"] < 0.85
    results = {"server": "embedded", "attributes": 174, "matches": 1, "table1": {}}
    assert "2500  70.1" in "\n".join(format_tables(results | {"table2": table2}))
