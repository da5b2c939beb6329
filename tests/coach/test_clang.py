"""Advice in CLang, as rcssserver filter_advice_messages it."""

import gzip
import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.game.advice import MAX_STATES, Advice
from agents.game.coach_commands import AdviceMessage, ClangChannel
from agents.game.params import PLAYER_TYPE_COUNT
from agents.protocol.clang import format_advice, parse_advice
from agents.protocol.inbox import Inbox
from agents.protocol.scanner import MAX_DATAGRAM_LENGTH
from arena.series.isolation import call
from learning.records import allocate_records
from tests.coach.real_server import (
    REPRINTS_PATH,
    build_longest_advice,
    filter_advice_messages,
    record_session,
)

REPRINTS = gzip.decompress(REPRINTS_PATH.read_bytes()).splitlines()


def receive_advice(unum, *messages):
    inbox = Inbox("Ants")
    for message in (b"(init l %d play_on)" % unum, *messages):
        inbox.take(message + b"\0")
    return inbox.percepts["advice"][0]


@pytest.mark.parametrize("serial", [1, 2, 3], ids=list(ClangChannel))
def test_the_servers_reprint_gives_each_player_its_own_advice(serial):
    assert f"({list(ClangChannel)[serial - 1]} ".encode() in REPRINTS[serial - 1]
    for unum, advice in enumerate(build_longest_advice(serial), start=1):
        assert receive_advice(unum, REPRINTS[serial - 1]) == advice


def test_a_message_replaces_all_earlier_advice():
    sparse = allocate_records(Advice, 11)
    sparse["serial"] = 2
    received = allocate_records(Advice)
    assert parse_advice(REPRINTS[0], 7, received)
    assert parse_advice(format_advice(AdviceMessage(ClangChannel.INFO, sparse)), 7, received)
    assert received[0] == sparse[6]


def test_the_longest_message_fits_a_datagram():
    advice = build_longest_advice(99999)
    advice["bias"], advice["their_types"], advice["mark"] = -1.0, 17, 11
    for channel in ClangChannel:
        assert len(format_advice(AdviceMessage(channel, advice))) < MAX_DATAGRAM_LENGTH - 1000


def test_a_message_in_another_format_changes_nothing():
    foreign = b"(hear 9 online_coach_left (advice (300 (true) (do our {7} (mark {9})))))"
    assert receive_advice(7, REPRINTS[0], foreign) == build_longest_advice(1)[6]


@given(st.integers(0, 1200), st.integers(0, 12), st.text('0189-+>"{}() P', max_size=4))
def test_a_corrupt_message_never_leaves_advice_out_of_bounds(start, deleted_count, inserted):
    received = allocate_records(Advice)
    parse_advice(
        REPRINTS[0][:start] + inserted.encode() + REPRINTS[0][start + deleted_count :], 1, received
    )
    advice = received[0]
    assert np.abs(advice.bias).max() <= 1.0
    assert 0 <= advice.successor.min() <= max(advice.state, advice.successor.max()) < MAX_STATES
    assert advice.their_types.max() < PLAYER_TYPE_COUNT


@pytest.mark.skipif(not shutil.which("rcssserver"), reason="rcssserver is not on PATH")
def test_rcssserver_accepts_every_command_and_delivers_the_policies_intact():
    channels, coach, players = call(record_session)
    assert channels[:6] == 2 * list(ClangChannel)
    assert not [line for line in coach if "(error" in line or "(warning" in line]
    assert coach.count("coach < (ok say)") == len(channels)
    assert len({line.split()[-1] for line in coach if "(ok change_player_type" in line}) == 11
    for lines in players:
        unum = int(lines[1].split()[4])
        messages = filter_advice_messages(lines)
        assert len(messages) == len(channels)
        for serial, message in enumerate(messages, start=1):
            assert receive_advice(unum, message) == build_longest_advice(serial)[unum - 1]
