"""Duels, their actions and their payoffs, from scripted percepts."""

import itertools

import pytest

from agents.coach.duel_detection import NEUTRAL_PAYOFF, DefenderAction
from agents.game.modes import Mode
from agents.game.pitch import LEFT, OURS, RIGHT, THEIRS
from tests.coach.scenario_builder import BLOCK, KICK_VELOCITIES, OUTPLAY, PASS, SHOOT, CoachScenario


@pytest.mark.parametrize("side", [LEFT, RIGHT])
@pytest.mark.parametrize("attacker", [9, -9])
def test_both_players_actions_are_classified(side, attacker):
    scenario = CoachScenario(side).kick_off()
    expected = list(itertools.product(KICK_VELOCITIES, DefenderAction))
    for play, reply in expected:
        scenario.play_duel(attacker, play, reply)
    duels, knowledge = scenario.collect_duels(), scenario.coach.knowledge
    assert duels[["play", "reply"]].tolist() == expected
    assert set(duels["attacker"]) == {scenario.get_index(attacker)}
    table, index = (knowledge.attack, 8) if attacker > 0 else (knowledge.defence, 1)
    assert table.rounds[index].sum() == len(expected) == table.rounds.sum()


def test_progress_raises_the_payoff_and_a_loss_lowers_it():
    scenario = CoachScenario().kick_off()
    scenario.play_duel(9, OUTPLAY, BLOCK).play_duel(9, OUTPLAY, BLOCK, is_kept=False)
    kept_payoff, lost_payoff = scenario.collect_duels()["payoff"]
    assert lost_payoff < 1.0 < NEUTRAL_PAYOFF < kept_payoff


@pytest.mark.parametrize(
    ("mode", "side", "is_gain"),
    [
        (Mode.GOAL, OURS, True),
        (Mode.CORNER_KICK, OURS, True),
        (Mode.GOAL_KICK, THEIRS, False),
        (Mode.OFFSIDE, OURS, False),
        (Mode.FOUL_CHARGE, THEIRS, True),
    ],
)
def test_a_stoppage_finishes_the_duel(mode, side, is_gain):
    scenario = CoachScenario(RIGHT).kick_off().play_duel(9, SHOOT, BLOCK, is_kept=None)
    (payoff,) = scenario.set_mode(mode, side, goals=1).collect_duels()["payoff"]
    assert (payoff > NEUTRAL_PAYOFF) == is_gain


def test_a_multi_kick_pass_is_one_duel():
    scenario = CoachScenario().kick_off()
    for player, pos in ((9, -0.5), (-2, 4), (10, 12j)):
        scenario.set_position(player, pos)
    scenario.step().kick(9, 0.1).kick(9, 0.1j).kick(9, 2j).step(3).set_mode(Mode.KICK_IN, OURS)
    assert scenario.collect_duels()["play"].tolist() == [PASS]


def test_a_duel_needs_a_near_opponent_and_a_kickable_ball():
    scenario = CoachScenario().kick_off()
    scenario.set_position(9, -0.5)
    scenario.step().kick(9, 2.0).step(5)
    scenario.set_position(-2, scenario.full["ball_pos"][0] + 3)
    scenario.step().kick(9, 1.0).step(5).set_mode(Mode.KICK_IN, OURS)  # the ball is out of reach
    assert len(scenario.collect_duels()) == 0


def test_no_duel_is_lost_with_a_long_interval():
    scenario = CoachScenario(interval=100_000).kick_off().step(40)
    for _ in range(150):
        scenario.play_duel(9, PASS, BLOCK)
    assert len(scenario.collect_duels()) == 150
