"""The trainer's label for a pass, given the next touch or stoppage."""

import pytest

from agents.game.modes import Mode, RefereeEvent
from agents.game.numbering import get_player_index
from agents.game.params import ServerParams
from agents.game.pass_outcome import PASS_CLASSES, SETTLE_CYCLES, PassClass, PassOutcome
from agents.game.percept import Percept
from agents.game.pitch import LEFT, NEITHER, RIGHT
from agents.trainer.pass_samples import PassSample
from agents.trainer.trainer import build_trial
from agents.trainer.trial_monitor import OutcomeLabeler, update_labeler
from learning.records import allocate_record

PASSER, TEAMMATE = get_player_index(LEFT, 7), get_player_index(LEFT, 9)
OPPONENT = get_player_index(RIGHT, 4)
KICK_TIME = 1
RECEPTION = {"kicks": [TEAMMATE], "acceleration": -1}


class RollingPass:
    """A pass that PASSER kicked at KICK_TIME, and that has no label yet."""

    def __init__(self):
        self.labeler, self.percept = allocate_record(OutcomeLabeler), allocate_record(Percept)
        self.server = allocate_record(ServerParams)
        self.step().step(kicks=[PASSER], acceleration=2).step()

    def step(self, kicks=(), tackles=(), acceleration=0j, call=None):
        percept, full = self.percept, self.percept.full
        for index, player in enumerate(full.players):
            player.present, player.kicked, player.tackling = True, index in kicks, index in tackles
            player.pos = full.ball_pos + (0.7j if index in (*kicks, *tackles) else 20j)
        full.ball_pos += full.ball_vel + acceleration
        full.ball_vel = (full.ball_vel + acceleration) * self.server.ball_decay
        percept.time += 1
        percept.call_count = int(call is not None)
        percept.calls[0] = call or (0, 0, 0, 0)
        update_labeler(self.labeler, self.server, percept)
        return self

    def get_outcome(self):
        labels = self.labeler.labels[: self.labeler.label_count].tolist()
        outcomes = {(time, index): PassOutcome(outcome) for time, index, outcome, *_ in labels}
        return outcomes.get((KICK_TIME, PASSER))


def make_stoppage(mode, side):
    return {"call": (RefereeEvent.NEW_MODE, mode, side, 0)}


def make_catch(side):
    return {"call": (RefereeEvent.GOALIE_CATCH_BALL, 0, side, 0)}


@pytest.mark.parametrize(
    ("event", "expected"),
    [
        (RECEPTION, "Success"),
        ({"kicks": [OPPONENT], "acceleration": -1}, "Failure"),
        ({"tackles": [OPPONENT], "acceleration": 2j}, "Failure"),
        (make_catch(RIGHT), "Failure"),
        (make_catch(LEFT), "Miss"),
        ({"kicks": [PASSER], "acceleration": 1j}, "Miss"),
        (RECEPTION | make_stoppage(Mode.OFFSIDE, LEFT), "Miss"),
        (make_stoppage(Mode.KICK_IN, RIGHT), "Miss"),
    ],
)
def test_the_next_touch_or_stoppage_labels_a_pass(event, expected):
    outcome = RollingPass().step(**event).get_outcome()
    assert outcome != PassOutcome.VOID and PASS_CLASSES[outcome.class_index] == expected


def test_half_time_voids_a_pass():
    half_time = make_stoppage(Mode.BEFORE_KICK_OFF, NEITHER)
    assert RollingPass().step(**half_time).get_outcome() == PassOutcome.VOID


@pytest.mark.parametrize(
    "event",
    [
        {"kicks": [OPPONENT]},  # it does not move the ball
        {"tackles": [OPPONENT]},
        {"kicks": [TEAMMATE, OPPONENT], "acceleration": -1},
        {"tackles": [TEAMMATE], "acceleration": 1j},
    ],
)
def test_a_missed_or_contested_touch_defers_the_label(event):
    rolling = RollingPass().step(**event)
    assert rolling.get_outcome() is None
    assert rolling.step(kicks=[TEAMMATE], acceleration=1).get_outcome() == PassOutcome.ARRIVED


def receive_pass():
    """Return a pass that TEAMMATE has just stopped, and its sample, whose target is there."""
    rolling, sample = RollingPass(), allocate_record(PassSample)
    sample.target = rolling.percept.full.ball_pos
    return rolling.step(kicks=[TEAMMATE], acceleration=-rolling.percept.full.ball_vel), sample


def get_class(rolling, sample, is_paper=False):
    assert rolling.labeler.settled_count >= 1
    return build_trial(sample, rolling.labeler.labels[0], is_paper)["outcome"][0]


@pytest.mark.parametrize(("offset", "expected"), [(3j, "Success"), (5j, "Diverted")])
def test_a_kept_pass_is_classified_by_its_distance_from_the_target(offset, expected):
    rolling, sample = receive_pass()
    sample.target += offset
    for _ in range(SETTLE_CYCLES):
        assert rolling.labeler.settled_count == 0
        rolling.step()
    assert PASS_CLASSES[get_class(rolling, sample)] == expected


@pytest.mark.parametrize(
    "event",
    [
        {"kicks": [OPPONENT], "acceleration": 1j},
        {"tackles": [OPPONENT], "acceleration": 2j},
        make_catch(RIGHT),
    ],
)
def test_an_opponents_touch_just_after_the_reception_is_a_dispossession(event):
    rolling, sample = receive_pass()
    rolling.step().step(**event)
    assert get_class(rolling, sample) == PassClass.DISPOSSESSED
    assert get_class(rolling, sample, is_paper=True) == PassClass.SUCCESS


def test_a_saved_shot_does_not_count_against_the_pass_before_it():
    rolling, sample = receive_pass()
    rolling.step(kicks=[TEAMMATE], acceleration=2.8).step().step(**make_catch(RIGHT))
    assert get_class(rolling, sample) == PassClass.SUCCESS
