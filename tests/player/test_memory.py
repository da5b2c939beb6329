"""A player's memory, the team's shared configuration, and the policy slot."""

import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from agents.game.command import BodyCommandType
from agents.player.memory import MAX_POLICIES, PolicyStage, recall, view_memory
from agents.player.policy import add_policy
from agents.player.team import load_team
from agents.strategy.action import ActionType, set_action
from learning.compiled import compiled, first_class
from learning.scratch import allocate_scratch
from tests.player.scenario_builder import PlayerScenario

LONG_SHOTS_PATH = Path(__file__).parents[2] / "examples" / "long_shots.yaml"


def test_a_players_mutable_state_is_at_most_80_kb():
    assert load_team().new_memory().nbytes <= 80_000


def test_equal_teams_share_one_configuration():
    teams = load_team(), load_team(), load_team("handset")
    first, second, other = (view_memory(team.new_memory()).config_address for team in teams)
    assert first == second != other


def test_a_teams_configuration_is_read_only():
    with pytest.raises(ValueError, match="read-only"):
        load_team().config.tactics.haste = 0.0


def test_a_pickled_team_plays_its_extension_in_another_process():
    program = """
import pickle, sys
from tests.player.scenario_builder import PlayerScenario
scenario = PlayerScenario(11)
scenario.memory[:] = pickle.load(sys.stdin.buffer).new_memory()
print(scenario.decide(33, 33.5, {}, {1: 51 + 1j}).target)
"""
    team, root = pickle.dumps(load_team(LONG_SHOTS_PATH)), LONG_SHOTS_PATH.parents[1]
    output = subprocess.check_output([sys.executable, "-c", program], input=team, cwd=root)
    assert complex(output.decode()) == 52.5 - 6j


def test_an_extensions_addresses_are_not_in_the_fingerprint():
    assert load_team(LONG_SHOTS_PATH).fingerprint == load_team(LONG_SHOTS_PATH).fingerprint


@first_class
def move_ball_away(memory, params, percepts, commands):
    percepts[0].full.ball_pos = 10 + 0j


@first_class
def turn_left(memory, params, percepts, commands):
    set_action(recall(memory).mind.decision.action, ActionType.WAIT, -10j, 0.0)


@first_class
def halve_turn(memory, params, percepts, commands):
    commands[0].direction /= 2


def test_a_policy_can_change_the_percept():
    scenario = PlayerScenario()
    add_policy(scenario.memory, move_ball_away, PolicyStage.PERCEPT)
    assert scenario.decide(0, 0.6).aim == ActionType.INTERCEPT


def test_policies_replace_the_action_and_then_the_command():
    scenario = PlayerScenario(11, team=LONG_SHOTS_PATH)
    add_policy(scenario.memory, halve_turn, PolicyStage.COMMAND)
    add_policy(scenario.memory, turn_left)  # after the extension, which would shoot
    scenario.decide(33, 33.5, {}, {1: 51 + 1j})
    assert scenario.command.action == BodyCommandType.TURN
    assert -90 < scenario.command.direction == scenario.mind.last_command.direction < -45


def test_a_python_policy_or_one_too_many_is_refused():
    memory = load_team().new_memory()
    with pytest.raises(TypeError, match="@first_class"):
        add_policy(memory, lambda *arguments: None)
    for _ in range(MAX_POLICIES):
        add_policy(memory, turn_left)
    with pytest.raises(ValueError, match="already has"):
        add_policy(memory, turn_left)


@compiled
def sum_scratch_arrays(count):
    total = 0.0
    for _ in range(count):
        first, second = allocate_scratch(np.float64, 3), allocate_scratch(np.float32, 5)
        first[2] += 1.0
        second[4] += 2.0
        total += first.sum() + second.sum()
    return total


def test_scratch_arrays_are_separate_start_as_zeros_and_do_not_grow_the_stack():
    assert sum_scratch_arrays(1_000_000) == 3_000_000
