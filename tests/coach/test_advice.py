"""From observed duels to advice, and a player's execution of that advice."""

import itertools

import numpy as np
import pytest

from agents.coach.coach import Coach
from agents.coach.duel_advice import DILEMMA_PLAYS
from agents.game.advice import Advice, AttackerAction
from agents.game.coach_commands import AdviceMessage, ClangChannel
from agents.game.modes import Mode
from agents.game.numbering import UNUMS
from agents.strategy.models.coach_advice import (
    AdviceState,
    get_advice_bias,
    record_kick,
    update_advice,
)
from agents.world.world_model import WorldModel
from learning.games.simple_automaton_learner import D, build_three_four
from learning.records import allocate_record, allocate_records
from tests.coach.scenario_builder import (
    BLOCK,
    DRIBBLE,
    INTERCEPT,
    PASS,
    RANDOM_PLAYS,
    RETREAT,
    SHOOT,
    TACKLE,
    CoachScenario,
    press_after_dribble,
    reward_pass_against_press,
)


def compute_policies(advisor):
    advice = np.asarray(allocate_records(Advice, 11))
    advisor.write_policies(advice)
    return advice


def test_the_prior_and_a_few_rounds_give_no_bias():
    scenario = CoachScenario().kick_off()
    scenario.play_random_duels(6, press_after_dribble, reward_pass_against_press)
    assert not scenario.wait_for_advice()["bias"].any()


def test_plays_with_equal_payoffs_give_almost_no_bias():
    scenario = CoachScenario().kick_off()
    scenario.play_random_duels(200, lambda _: BLOCK, lambda *_: 0.8)
    assert len(scenario.collect_duels()) == 200
    messages = scenario.coach.advice_messages
    assert all(np.abs(message.advice["bias"]).max() < 0.1 for message in messages)


def test_a_hidden_automaton_is_identified_and_answered():
    scenario = CoachScenario().kick_off()
    plays = scenario.play_random_duels(120, press_after_dribble, reward_pass_against_press)
    records = scenario.wait_for_advice()
    assert scenario.coach.advisor.general_learner.model.outputs.tolist() == [RETREAT, INTERCEPT]
    for unum, advice in zip(UNUMS, records, strict=True):  # including players without a round
        pressing_state = advice.successor[0][DRIBBLE]
        assert advice.successor[pressing_state][PASS] == 0
        assert advice.bias[0][DRIBBLE] > 0 > advice.bias[0][PASS]
        assert advice.bias[pressing_state][PASS] > 0 > advice.bias[pressing_state][DRIBBLE]
        assert not advice.bias[:, SHOOT].any()
        assert advice.state == (pressing_state if plays.get(unum, [])[-1:] == [DRIBBLE] else 0)


@pytest.mark.parametrize(("payoff_gap", "expected_bias"), [(2.0, 0.3), (4.0, 0.6)])
def test_the_bias_converges_to_the_weighted_advantage(payoff_gap, expected_bias):
    """A play beats an even mix by half the gap. That counts for 15%, and 0.5 is a bias of 1."""
    advisor, rng, plays = Coach({}).advisor, np.random.default_rng(0), {unum: [] for unum in UNUMS}
    for unum in itertools.islice(itertools.cycle(UNUMS), 2200):
        play, reply = RANDOM_PLAYS[rng.integers(2)], press_after_dribble(plays[unum])
        is_best = (play == PASS) == (reply == INTERCEPT)
        advisor.add_attack(unum, play, reply, 2.0 + payoff_gap * (is_best - 0.5))
        plays[unum].append(play)
    biases = compute_policies(advisor)["bias"][:, :2, RANDOM_PLAYS] * [[-1, 1], [1, -1]]
    # An error in the two state values raises the bias in one state, and lowers it in the other.
    assert biases.mean(axis=(1, 2)) == pytest.approx(expected_bias, abs=0.03)
    assert biases.min() > 0.2


def test_a_play_is_favoured_for_its_successor_state():
    scenario = CoachScenario().kick_off()
    scenario.play_random_duels(
        120, press_after_dribble, lambda _, reply: 0.95 if reply == RETREAT else 0.2
    )
    for pass_bias, dribble_bias in scenario.wait_for_advice()[8].bias[:2, RANDOM_PLAYS]:
        assert pass_bias > 0.2 > -0.2 > dribble_bias


def test_a_state_is_valued_by_its_payoffs_when_the_replies_do_not_explain_them():
    advisor, rng, is_triggered = Coach({}).advisor, np.random.default_rng(0), False
    for play in rng.choice(RANDOM_PLAYS, 400).tolist():
        reply = INTERCEPT if rng.random() < 0.35 + 0.3 * is_triggered else RETREAT
        advisor.add_attack(9, play, reply, rng.normal(2.2 - 0.4 * is_triggered, 0.5))
        is_triggered = play == DRIBBLE
    pass_bias, dribble_bias = compute_policies(advisor)["bias"][8, 0, RANDOM_PLAYS]
    assert pass_bias > 0.3 > -0.3 > dribble_bias


def test_mors_learner_is_used_until_it_has_no_hypothesis():
    hidden = build_three_four(2, 2).to_automaton()

    def get_state(plays):
        return hidden.compute_states(DILEMMA_PLAYS[plays])[-1]

    def get_reply(plays):
        return INTERCEPT if hidden.outputs[get_state(plays)] == D else BLOCK

    scenario = CoachScenario().kick_off()
    plays = scenario.play_random_duels(40, get_reply, reward_pass_against_press, unums=[9])[9]
    advice, advisor = scenario.wait_for_advice()[8], scenario.coach.advisor
    assert (advisor.update_models()[8].learner, advice.state) == ("Mor", get_state(plays))
    assert np.array_equal(advice.successor[: len(hidden)], hidden.successor[:, DILEMMA_PLAYS])
    for _ in range(3):
        scenario.play_duel(9, PASS, TACKLE)
    scenario.wait_for_advice()
    assert advisor.update_models()[8].learner == "general"


def test_advice_follows_a_change_of_strategy():
    scenario = CoachScenario().kick_off()
    scenario.play_random_duels(90, lambda _: RETREAT, reward_pass_against_press)
    assert scenario.wait_for_advice()[8].bias[0].argmax() == DRIBBLE
    scenario.play_random_duels(45, lambda _: INTERCEPT, reward_pass_against_press, seed=1)
    advice = scenario.wait_for_advice()[8]
    assert advice.bias[advice.state].argmax() == PASS
    assert scenario.coach.advisor.general_learner.change_points == [90]


def test_defenders_get_an_intercept_bias_when_challenges_win_the_ball():
    scenario, biases = CoachScenario().kick_off(), []
    for pair_count in (3, 22):
        for reply in [INTERCEPT, BLOCK] * pair_count:
            scenario.play_duel(-9, DRIBBLE, reply, is_kept=reply == BLOCK, pos=0j)
        biases.append(scenario.wait_for_advice()[2].bias[0][AttackerAction.INTERCEPT])
    assert biases[0] == 0.0  # too little evidence
    assert biases[1] > 0.2


def test_no_channel_is_used_twice_in_a_window():
    scenario = CoachScenario(interval=10)
    scenario.params["server"]["clang_info_win"] = 0
    scenario.kick_off().play_random_duels(130, press_after_dribble, reward_pass_against_press)
    messages = scenario.get_commands(AdviceMessage)
    channels = {message.channel for _, message in messages}
    assert channels == {ClangChannel.ADVICE, ClangChannel.DEFINE}
    for channel in channels:
        times = [time for time, message in messages if message.channel == channel]
        assert (np.diff(times) > 300).all()


def test_advice_is_dated_before_a_duel_that_awaits_its_payoff():
    scenario = CoachScenario().kick_off().play_duel(9, PASS, BLOCK, is_kept=None)
    scenario.players["present"][scenario.get_index(5)] = False  # causes a message
    issued = scenario.wait_for_advice()[8].issued
    (duel_time,) = scenario.set_mode(Mode.DROP_BALL).collect_duels()["time"]
    assert issued == duel_time - 1


def test_without_learning_there_is_no_duel_advice():
    scenario = CoachScenario(learning=False).kick_off()
    scenario.play_random_duels(90, press_after_dribble, reward_pass_against_press)
    assert not scenario.wait_for_advice()["bias"].any()


def test_with_one_state_the_policies_have_no_memory():
    scenario = CoachScenario(states=1).kick_off()
    scenario.play_random_duels(120, press_after_dribble, reward_pass_against_press)
    assert not scenario.wait_for_advice()["successor"].any()


class AdvisedPlayer:
    """A player whose policy counts consecutive passes, with a PASS bias of a tenth of the count."""

    def __init__(self):
        self.state, self.advice, self.world = map(
            allocate_record, (AdviceState, Advice, WorldModel)
        )
        self.world.referee.mode = Mode.PLAY_ON
        self.world.opponents[0].is_known = True

    def receive_advice(self, issued, state):
        advice = self.advice
        advice.serial, advice.issued, advice.state = advice.serial + 1, issued, state
        advice.successor[:-1, PASS] = np.arange(1, 8)
        advice.bias[:, PASS] = np.arange(8) / 10

    def step(self, ball_displacement=0.0, opponent_distance=3.0):
        """Advance one cycle, and return the PASS bias."""
        self.world.time += 1
        self.world.ball.pos += ball_displacement
        self.world.opponents[0].pos = self.world.ball.pos + opponent_distance
        update_advice(self.state, self.advice, self.world)
        return get_advice_bias(self.state, PASS)

    def play_round(self, *plays, opponent_distance=3.0):
        """Kick once for each of `plays`, finish the round, and return the PASS bias."""
        for play in plays:
            self.step(0.1, opponent_distance)
            record_kick(self.state, play, self.world.ball.pos)
        return self.step(3.0)


def test_a_player_steps_the_policy_once_per_round():
    player = AdvisedPlayer()
    player.play_round(PASS)
    assert not any(get_advice_bias(player.state, play) for play in AttackerAction)
    player.receive_advice(issued=player.world.time, state=0)
    assert player.play_round(DRIBBLE, PASS, PASS) == 0.1
    assert player.play_round(PASS, opponent_distance=20.0) == 0.1  # not a duel
    assert player.step(opponent_distance=20.0) == 0.0
    assert player.play_round(PASS) == 0.2
    assert player.play_round(DRIBBLE) == 0.0


def test_a_player_replays_the_rounds_since_the_advice_was_issued():
    player = AdvisedPlayer()
    player.play_round(PASS)
    issued = player.world.time
    player.play_round(PASS)
    player.play_round(PASS)
    player.receive_advice(issued, state=3)
    assert player.step() == 0.5
