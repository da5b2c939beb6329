"""No bytes may crash the parser, hang it, or leave a message half read."""

import random
import re

import numpy as np
import pytest

from agents.game.pitch import LANDMARK_NAMES, TEAM_SIZE
from agents.protocol.inbox import MAX_LOGGED_ERRORS, Inbox
from agents.protocol.parser import MessageType
from tests.mutations import MUTATIONS, mutate
from tests.protocol.mock_server import get_recorded_message
from tests.traffic import TEAM_NAMES, load_traffic

MALFORMED_MESSAGES = [
    b"",
    b"(" * 8192,
    b"(see 9 " + b"((p) 1 1) " * 23 + b")",
    b"(see 9 " + b"((f c) 1 1) " * 56 + b")",
    b"(see 9 " + b"((l l) 1 1) " * 5 + b")",
    b"(see 9 ((f c) 1 1) ((b) nan 1))",
    b"(see 9 ((b) 1e999 1))",
    b"(see 9 ((b) -1 1))",
    b'(see 9 ((p "Ants" 12) 1 1))',
    b"(see 9) and more",
    b"(fullstate 9 ((b) 0 0 0 0) ((p l 1 18) 0 0 0 0 0 0))",
    b'(hear 9999 0 our 2 "' + b"x" * 129 + b'")',
    b"(hear 9 referee yellow_card_l_12)",
    b"(hear 9 referee kick_in)",
    b"(hear 9 referee new_mode)",
    b"(player_type (id 18)(player_decay 0.1))",
    b"(server_param (ball_decay 0.5)(ball_size nan))",
    b"(change_player_type 0 1)",
    b"(a_new_message 1)",
]


def get_state_bytes(inbox):
    return np.asarray(inbox.percepts).tobytes() + np.asarray(inbox.params).tobytes()


def make_inbox():
    inbox = Inbox("Ants")
    for datagram in (b"(init l 11 play_on)", get_recorded_message("left", b"see")):
        inbox.take(datagram)
    return inbox


@pytest.mark.parametrize("message", MALFORMED_MESSAGES, ids=lambda message: repr(message[:40]))
def test_a_bad_message_is_logged_and_changes_nothing(message, caplog):
    inbox = make_inbox()
    before = get_state_bytes(inbox)
    assert inbox.take(message) == MessageType.MALFORMED
    assert get_state_bytes(inbox) == before
    assert "skipped a message" in caplog.text


def test_the_log_is_limited_and_escapes_control_characters(caplog):
    inbox = Inbox("Ants")
    for _ in range(100):
        inbox.take(b"(\x1b[2J\x9b\n" + b"x" * 5000)
    assert len(caplog.messages) == MAX_LOGGED_ERRORS
    assert all(line.isprintable() and len(line) < 300 for line in caplog.messages)


def test_mutated_traffic():
    datagrams_by_prefix = {}
    for client in TEAM_NAMES:
        for cycle in load_traffic(client):
            for datagram in cycle.received:
                datagrams_by_prefix.setdefault(
                    re.sub(rb"[-\d ]", b"", datagram[:30])[:8], []
                ).append(datagram)
    rng, inbox, malformed_count = random.Random(7), make_inbox(), 0
    percept, groups = np.asarray(inbox.percepts), list(datagrams_by_prefix.values())
    see = percept["sight"]
    for _ in range(MUTATIONS):
        percept["time"] = 0
        before = get_state_bytes(inbox)
        if inbox.take(mutate(rng.choice(rng.choice(groups)), rng)) == MessageType.MALFORMED:
            malformed_count += 1
            assert get_state_bytes(inbox) == before
        else:
            assert see["landmarks"]["index"].max() < len(LANDMARK_NAMES)
            assert see["players"]["number"].max() <= TEAM_SIZE
            assert np.isfinite(see["players"]["distance"]).all()
            assert np.isfinite(percept["full"]["players"]["pos"]).all()
    assert MUTATIONS / 4 < malformed_count < MUTATIONS
