"""The launcher's log of a match."""

import logging

import pytest

from agents.protocol.inbox import Inbox
from agents.protocol.match_reporter import MatchReporter


@pytest.fixture
def report(caplog):
    """Return a function from the messages of one agent to all lines logged so far."""
    caplog.set_level(logging.INFO, "agents.protocol.match_reporter")
    reporter = MatchReporter("Ants")

    def receive_messages(*messages):
        inbox = Inbox("Ants")
        inbox.on_control_message = reporter.forward_message
        for message in messages:
            inbox.take(message)
        reporter.read_messages()
        return [text for name, _, text in caplog.record_tuples if name.endswith("reporter")]

    return receive_messages


def test_each_event_is_logged_once_although_agents_miss_messages(report):
    report(
        b"(init r ok)",
        b"(ok team_names (team l Bees) (team r Ants))",
        b"(hear referee 0 kick_off_l)",
        b"(hear referee 40 goal_r_1)",
    )
    assert report(
        b"(init r 1 before_kick_off)",
        b"(score 0 0 0)",
        b"(hear 0 referee kick_off_l)",
        b"(hear 40 referee goal_r_1)",
        b"(hear 40 referee kick_off_l)",
        b"(hear 60 referee goal_kick_l)",
        b"(hear 70 referee goal_l)",
        b"(hear 90 referee goal_l_1)",
        b"(hear 100 referee penalty_winner_l)",
        *[b"(hear 100 referee time_over)"] * 2,
    ) == [
        "Ants plays on the right",
        "cycle 0: kick-off for Bees",
        "cycle 40: goal for Ants: Ants 1:0 Bees",
        "cycle 90: goal for Bees: Ants 1:1 Bees",
        "final score: Ants 1:1 Bees; Bees won the shoot-out",
    ]


def test_the_final_score_includes_goals_from_before_the_launch(report):
    lines = report(b"(init r 1 kick_in_l)", b"(score 3000 1 4)", b"(hear 6000 referee time_over)")
    assert lines[-1] == "final score: Ants 1:4 opponent"


def test_control_characters_in_the_opponents_name_are_escaped(report):
    lines = report(
        b"(init l ok)",
        b"(ok team_names (team l Ants) (team r \x1b[2J\n\x9b%s))",
        b"(hear referee 9 time_over)",
    )
    assert lines[-1] == r"final score: Ants 0:0 \x1b[2J\n\x9b%s"
