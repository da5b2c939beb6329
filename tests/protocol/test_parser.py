"""The parser against recorded traffic, its ground truth, and a regular expression."""

import cmath
import math
import re

import numpy as np
import pytest

from agents.game.command import ViewWidth
from agents.game.geometry import wrap_angle
from agents.game.modes import Mode, RefereeEvent
from agents.game.numbering import get_player_index
from agents.game.percept import MAX_REFEREE_MESSAGES, Card
from agents.game.pitch import LANDMARK_NAMES, LANDMARKS, LEFT, LINE_NAMES, NEITHER, RIGHT
from agents.protocol.inbox import Inbox
from agents.protocol.parser import MessageType
from agents.protocol.socket_loop import clear_percepts
from tests.protocol.mock_server import make_sense_body
from tests.traffic import TEAM_NAMES, load_traffic

PLAYER_CLIENTS = ["left", "right"]
OBJECT_PATTERN = re.compile(r"\(\(([^()]*)\) ([^()]*)")


def replay_traffic(client):
    """Yield each cycle's percept, with its messages by keyword."""
    inbox = Inbox(TEAM_NAMES[client])
    for cycle in load_traffic(client):
        for datagram in cycle.received:
            inbox.take(datagram)
        texts = [datagram.decode() for datagram in cycle.received]
        yield inbox.percepts[0], {text[1:].split()[0]: text for text in texts}
        clear_percepts(inbox.percepts)


def parse_numbers(text):
    return [float(token) for token in text.split() if not token.isalpha()]


def parse_messages(*messages, team="Ants"):
    inbox = Inbox(team)
    for message in (b"(init r 4 play_on)", *messages):
        assert inbox.take(message + b"\0") != MessageType.MALFORMED
    return inbox.percepts[0]


def get_text(message):
    return bytes(message.text[: message.length])


@pytest.mark.parametrize("client", PLAYER_CLIENTS)
def test_all_of_a_players_traffic_is_parsed(client):
    inbox = Inbox(TEAM_NAMES[client])
    for cycle in load_traffic(client):
        assert MessageType.MALFORMED not in [inbox.take(datagram) for datagram in cycle.received]
    percept, params = inbox.percepts[0], inbox.params[0]
    assert inbox.error_count == 0
    assert (percept.side, percept.number) == (LEFT if client == "left" else RIGHT, 11)
    assert percept.gaussian_see == (client == "right")
    first = get_player_index(percept.side, 1)
    assert list(percept.our_types) == [p.kind for p in percept.full.players[first : first + 11]]
    assert params.server.synch_mode and params.server.fullstate_r
    assert len({player_type.player_decay for player_type in params.types}) == len(params.types)


@pytest.mark.parametrize("client", PLAYER_CLIENTS)
def test_see_has_every_object_of_the_message(client):
    for percept, texts in replay_traffic(client):
        assert percept.sight.fresh == ("see" in texts)
        if "see" not in texts:
            continue
        see, objects = percept.sight, OBJECT_PATTERN.findall(texts["see"])
        for names, markers in [
            (LANDMARK_NAMES, see.landmarks[: see.landmark_count]),
            (LINE_NAMES, see.lines[: see.line_count]),
        ]:
            expected = [(names.index(n), *parse_numbers(v)[:2]) for n, v in objects if n in names]
            assert markers.tolist() == expected
        players = [parse_numbers(values)[:2] for name, values in objects if name[0] in "pP"]
        seen = see.players[: see.player_count][["distance", "direction"]]
        assert seen.tolist() == list(map(tuple, players))
        assert see.has_ball == any(name in "bB" for name, _ in objects)


@pytest.mark.parametrize("client", PLAYER_CLIENTS)
def test_sensors_agree_with_fullstate(client):
    checked_count = 0
    for percept, _ in replay_traffic(client):
        see, full = percept.sight, percept.full
        observer = full.players[get_player_index(percept.side, percept.number)]
        assert percept.body.stamina == observer.stamina.level
        assert percept.body.neck == pytest.approx(observer.neck, abs=1)
        assert percept.body.speed == pytest.approx(abs(observer.vel), abs=0.006)
        if not see.fresh:
            continue
        face = observer.body + observer.neck
        pairs = [
            (landmark, LANDMARKS[landmark.index])
            for landmark in see.landmarks[: see.landmark_count]
        ]
        pairs = pairs[:3] + [(see.ball, full.ball_pos)] * int(see.has_ball)
        for seen in see.players[: see.player_count]:
            if seen.number:
                truth = full.players[get_player_index(seen.side, seen.number)]
                assert seen.goalie == truth.goalie
                assert abs(wrap_angle(seen.body + face - truth.body)) < 0.6
                pairs.append((seen, truth.pos))
        for seen, true_pos in pairs:
            seen_pos = observer.pos + cmath.rect(seen.distance, math.radians(face + seen.direction))
            assert abs(seen_pos - true_pos) < 0.7 + 0.12 * seen.distance
        checked_count += len(pairs)
    assert checked_count > 2000


def test_see_global_agrees_with_fullstate():
    truths = [np.array(percept.full).copy() for percept, _ in replay_traffic("right")]
    for client in ("coach", "trainer"):
        frames = [
            np.array(percept.full).copy()
            for percept, _ in replay_traffic(client)
            if percept.time > 0
        ]
        moving = {complex(truth["ball_pos"]): truth for truth in truths if truth["ball_vel"]}
        pairs = [(f, moving[complex(f["ball_pos"])]) for f in frames if f["ball_vel"]]
        assert len(pairs) > 50
        for frame, truth in pairs:
            for field in ("present", "goalie", "pos", "vel", "tackling", "card"):
                assert np.array_equal(frame["players"][field], truth["players"][field])


def test_player_and_trainer_get_the_same_referee_messages():
    def get_referee_messages(client):
        return [c for p, _ in replay_traffic(client) for c in p.calls[: p.call_count].tolist()]

    heard = get_referee_messages("trainer")
    assert heard[0] == (RefereeEvent.NEW_MODE, Mode.KICK_OFF, LEFT, 0)
    assert get_referee_messages("left")[1 : len(heard) + 1] == heard


@pytest.mark.parametrize(
    ("token", "expected"),
    [
        (b"goal_l_12", (RefereeEvent.NEW_MODE, Mode.GOAL, LEFT, 12)),
        (b"goal_kick_r", (RefereeEvent.NEW_MODE, Mode.GOAL_KICK, RIGHT, 0)),
        (b"drop_ball", (RefereeEvent.NEW_MODE, Mode.DROP_BALL, NEITHER, 0)),
        (b"red_card_r_10", (RefereeEvent.RED_CARD, 0, RIGHT, 10)),
        (b"foul_l", (RefereeEvent.FOUL, 0, LEFT, 0)),
        (b"penalty_draw", (RefereeEvent.PENALTY_DRAW, 0, NEITHER, 0)),
    ],
)
def test_referee_messages(token, expected):
    assert parse_messages(b"(hear 5 referee %s)" % token).calls[1].tolist() == expected


def test_the_latest_referee_messages_are_kept_on_overflow():
    percept = parse_messages(*(b"(hear 5 referee goal_l_%d)" % goals for goals in range(20)))
    assert list(percept.calls["number"]) == list(range(20 - MAX_REFEREE_MESSAGES, 20))


def test_a_players_fields_depend_on_how_many_there_are():
    see = parse_messages(
        b'(see 3 ((p "Ants") 50 1) ((p "Ants2") 45 2 -30 t) ((P) 1.5 170) ((F) 2 100) ((B) 1 -99)'
        b' ((p "Ants" 1 goalie) 9 3 0.1 -2e-1 40 50 60 k) ((f x) 3 4))'
    ).sight
    far, pointing, sensed, near = see.players[: see.player_count]
    assert (far.side, far.number, math.isnan(far.arm)) == (RIGHT, 0, True)
    assert (pointing.side, pointing.arm, pointing.tackling) == (LEFT, -30, True)
    assert math.isnan(pointing.distance_change)
    assert (sensed.side, sensed.in_cone, see.ball.in_cone) == (NEITHER, False, False)
    assert near.tolist() == (9, 3, 0.1, -0.2, True, RIGHT, 1, True, 40, 50, 60, False, True)
    assert see.landmark_count == 0


def test_sense_body():
    body = parse_messages(
        b"(sense_body 7 (view_mode high wide) (stamina 7000.5 0.9 1.2e+05) (speed 0.3 -12)"
        b" (head_angle 45) (kick 1) (dash 2) (turn 3) (say 4) (turn_neck 5) (catch 6) (move 7)"
        b" (change_view 8) (change_focus 9) (arm (movable 3) (expires 18) (target 5 6) (count 11))"
        b" (focus (target r 8) (count 12)) (tackle (expires 4) (count 10))"
        b" (collision (ball) (post)) (foul  (charged 2) (card yellow)) (focus_point 12.5 -20))"
    ).body
    assert body.tolist() == (
        *(ViewWidth.WIDE, 7000.5, 0.9, 120000, 0.3, -12, 45, tuple(range(1, 13))),
        *(3, 8, 4, 2, Card.YELLOW, True, False, True, 12.5, -20),
    )


def test_only_teammates_and_the_trainer_are_heard():
    others = b'(hear 3 9 opp "x")', b'(hear 3 self "y")', b"(hear 3 our 2)", b"(hear 3 opp)"
    percept = parse_messages(b'(hear 3 -40 our 7 "a) (b")', b'(hear 3 coach "go 1")', *others)
    assert (percept.teammate.number, percept.teammate.direction) == (7, -40)
    assert (get_text(percept.teammate.message), get_text(percept.trainer)) == (b"a) (b", b"go 1")


def test_messages_of_an_earlier_cycle_are_dropped():
    see, hear = b"(see 5 ((b) 3 4))", b'(hear 5 0 our 7 "a")'
    reordered = parse_messages(see, hear, make_sense_body(5))
    assert reordered.sight.fresh and reordered.teammate.message.length
    for late in (
        parse_messages(see, hear, make_sense_body(6)),
        parse_messages(make_sense_body(6), see, hear, make_sense_body(5)),
    ):
        assert (late.time, late.sight.fresh, late.teammate.message.length) == (6, False, 0)
    assert parse_messages(make_sense_body(99999), make_sense_body(7)).time == 7


def test_substitutions_and_a_new_goalie():
    changes = b"3 17", b"9", b"9", b"r 4 goalie"
    percept = parse_messages(*(b"(change_player_type %s)" % change for change in changes))
    assert (percept.our_types[2], percept.their_changes[8], percept.goalie) == (17, 2, True)
