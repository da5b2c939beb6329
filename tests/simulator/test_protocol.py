"""The server's side of the protocol, without sockets."""

import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agents.game.command import BodyCommandType, Command
from agents.game.modes import Mode
from agents.game.percept import clear_percept
from agents.game.pitch import LEFT, NEITHER
from agents.player.cycle import step
from agents.player.team import load_team
from agents.protocol.command_serializer import CommandDatagram, write_command
from agents.protocol.inbox import Inbox
from arena.simulator.coach_limits import CommandRefusedError
from arena.simulator.trainer import move_ball, move_player, set_mode
from arena.simulator.udp.handshake import admit_player_or_monitor
from learning.records import allocate_record, allocate_records
from tests.simulator.udp_clients import FakeClient, FakeServer
from tests.traffic import load_traffic

ILLEGAL = ["(error illegal_command_form)"]


@pytest.mark.parametrize("full_state", ["off", "on"])
def test_serialized_percept_gives_the_same_command_as_the_record(full_state):
    server = FakeServer(
        "auto_mode=on", "kick_off_wait=5", "half_time=15", f"fullstate_r={full_state}"
    )
    team, game, agents = load_team(), server.session.game, []
    for index in range(22):
        name = "Ants" if index < 11 else "Bees"
        client = server.add_player(name, " (goalie)" * (index % 11 == 0))
        if index % 3:
            client.connection.receive(b"(gaussian_see)\0")
        agents.append((client, Inbox(name), team.new_memory(), team.new_memory()))
        agents[-1][1].percepts[0].goalie = index % 11 == 0
    direct, through_text = allocate_records(Command), allocate_records(Command)
    out, actions = allocate_record(CommandDatagram), set()
    for _ in range(330):
        server.step()
        for index, (client, inbox, memory, text_memory) in enumerate(agents):
            for datagram in client.datagrams:
                inbox.take(datagram)
            client.datagrams.clear()
            step(memory, game.params, game.percepts[index : index + 1], direct)
            step(text_memory, inbox.params, inbox.percepts, through_text)
            clear_percept(inbox.percepts[0])
            assert direct.tobytes() == through_text.tobytes()
            actions.add(direct[0].action)
            length = write_command(out, direct[0], True)
            client.connection.receive(out.text[:length].tobytes())
    assert actions >= {
        BodyCommandType.DASH,
        BodyCommandType.TURN,
        BodyCommandType.KICK,
        BodyCommandType.MOVE,
    }
    assert sum(inbox.error_count for _, inbox, *_ in agents) == 0


def mask_numbers(message):
    return re.sub(r"-?\d[\d.e-]*", "0", message)


def test_messages_have_the_format_of_rcssserver():
    server = FakeServer("fullstate_l=on")
    player = server.add_player(extra=" (goalie)")
    server.step()
    real = [mask_numbers(text[:-1].decode()) for text in load_traffic("left")[0].received]
    ours = [mask_numbers(text) for text in player.take_messages() if "referee" not in text]
    assert ours[0] == real[0]
    for prefix in ("(ok synch_see", "(sense_body", "(fullstate"):
        our_message, theirs = (
            next(m for m in side if m.startswith(prefix)) for side in (ours, real)
        )
        assert theirs.startswith(our_message[:-1])  # rcssserver's has more players


@pytest.mark.parametrize(
    ("init", "expected_error"),
    [
        ("(init Cats (version 19))", "no_more_team"),
        ("(init Ants (version 19) (goalie))", "no_more_player_or_goalie"),
        ("(init Ants (version 15))", "illegal_client_version"),
        ("(init Ants)", "illegal_client_version"),
        ("(init ../up (version 19))", "illegal_teamname"),
        ("(init Ants (version nan))", "illegal_command_form"),
        ("(reconnect Ants 5)", "no_such_team_or_player"),
        ("(dispinit version 2)", "illegal_client_version"),
        ("hello", "unknown_command"),
    ],
)
def test_refusals_name_their_cause(init, expected_error):
    server = FakeServer()
    server.add_player("Ants", " (goalie)"), server.add_player("Bees")
    with pytest.raises(CommandRefusedError, match=expected_error):
        FakeClient(server.session, admit_player_or_monitor, init)


def test_the_first_body_command_wins_and_an_error_discards_the_rest():
    server = FakeServer()
    client, player = server.add_player(), server.match.players[0]
    client.connection.is_awaited = True
    datagram = "(move -10 5)(turn 90)(turn_neck 0)(turn_neck 30)(dash nan)(done)"
    assert client.request(datagram) == ILLEGAL
    server.step()
    assert (player.pos, player.body, player.neck, player.counts.turn_neck) == (-10 + 5j, 0, 0, 1)
    assert client.connection.is_awaited
    assert client.request("(score)(turn 90)(clang (ver 7 8))(done)") == [
        "(score 0 0 0)",
        "(ok clang (ver 7 8))",
    ]
    server.step()
    assert 80 < player.body < 100 and not client.connection.is_awaited


def test_a_malformed_body_command_does_not_count_as_the_first():
    server = FakeServer()
    client, player = server.add_player(), server.match.players[0]
    assert client.request("(move -20 nan)") == ILLEGAL
    assert client.request("(move -10 5)(move -30 0)") == []
    server.step()
    assert player.pos == -10 + 5j


def test_a_player_hears_one_of_each_team_in_range_and_prefers_its_attention_target():
    server = FakeServer()
    player, near, attended, far = (server.add_player() for _ in range(4))
    opponent = server.add_player("Bees")
    for client, x in ((player, -52), (near, -50), (attended, -40), (far, -1), (opponent, 10)):
        client.request(f"(move {x} 0)" if client is not opponent else "(move -1 30)")
    server.step()

    def hear_speakers():
        near.request('(say "a (b")'), attended.request("(say c)"), far.request('(say "far")')
        player.request('(say "much too long")')
        server.step()
        return [text for text in player.take_messages() if text.startswith("(hear")]

    heard = [hear_speakers() for _ in range(20)]
    assert {text for (text,) in heard} == {'(hear 0 0 our 2 "a (b")', '(hear 0 0 our 3 "c")'}
    player.request("(attentionto Ants 3)")
    assert all(hear_speakers() == ['(hear 0 0 our 3 "c")'] for _ in range(10))
    player.request("(ear (on our partial))")
    assert hear_speakers() == ["(hear 0 our 2)", '(hear 0 0 our 3 "c")']
    player.request("(ear (off))")
    assert hear_speakers() == []
    far.request('(say "hi")')
    server.step()
    assert any(text.endswith(' opp "hi")') for text in opponent.take_messages())


def test_goalie_with_the_ball_gets_an_error_for_a_third_move():
    server = FakeServer()
    goalie = server.add_player("Ants", " (goalie)")
    set_mode(server.match, Mode.PLAY_ON, NEITHER)
    move_player(server.match, LEFT, 1, -48 + 0j, 0.0, 0j)
    move_ball(server.match, -47.5 + 0j, 0j)
    replies = []
    for command in ("(catch 0)", "(move -45 0)", "(move -44 0)", "(move -43 0)"):
        replies += goalie.request(command)
        server.step()
    assert replies == ["(error too_many_moves)"] and server.match.players[0].pos == -44


def test_a_coach_hears_both_teams_at_once():
    server = FakeServer()
    ours, theirs, coach = server.add_player(), server.add_player("Bees"), server.add_coach()
    coach.take_messages()
    ours.request('(say "tired")')
    theirs.request("(say mine)")
    ours.request('(say "much too long")')
    assert coach.take_messages() == [
        '(hear 0 (p "Ants" 1) "tired")',
        '(hear 0 (p "Bees" 1) "mine")',
    ]


def test_a_coach_has_quotas_and_three_substitutions():
    server = FakeServer("coach_w_referee=on")
    players = [server.add_player() for _ in range(4)]
    coach, trainer = server.add_coach(), server.add_trainer()
    players[0].request("(clang (ver 7 8))")
    assert coach.take_messages()[-1] == '(clang (ver (p "Ants" 1) 7 8))'
    advice = "(advice (9 (true) (do our {1} (mark {2}))))"
    assert coach.request(f"(say {advice})") == ["(ok say)"]
    assert coach.request("(say (advice (9)") == ["(error could_not_parse_say)"]
    server.step()
    assert f"(hear 0 online_coach_left {advice})" in players[0].take_messages()
    assert "(hear 0 online_coach_left (unsupported_clang))" in players[1].take_messages()

    trainer.request("(start)"), trainer.request("(change_mode play_on)")
    server.step()
    assert coach.request(f"(say {advice})") == ["(ok say)"]
    assert coach.request(f"(say {advice})") == ["(error said_too_many_advice_messages)"]
    assert coach.request('(say (freeform "go"))') == ["(error cannot_say_freeform_while_playon)"]
    assert coach.request("(change_player_type 1 9)") == ["(warning cannot_sub_while_playon)"]
    trainer.request("(change_mode kick_in_l)")
    replies = [
        coach.request(f"(change_player_type 2 {type_id})")[-1] for type_id in (9, 1, 3, 10, 11, 12)
    ]
    assert [reply.split()[1].rstrip(")") for reply in replies] == [
        *("change_player_type", "no_left_of_that_type", "no_left_of_that_type"),
        *("change_player_type", "change_player_type", "no_subs_left"),
    ]
    assert players[0].take_messages()[-1] == "(change_player_type 2 11)"
    assert coach.request("(change_player_type 3 goalie)")[0] == "(change_player_type l 3 goalie)"


def test_a_trainer_sees_and_hears_what_it_requests():
    server = FakeServer("coach_w_referee=on")
    player, trainer = server.add_player(), server.add_trainer()
    for command in ("(eye on)", "(ear on)", "(move (player Ants 1) 1 2 30 0 0)", "(say go 1)"):
        assert trainer.request(command)[-1].startswith("(ok")
    assert trainer.request("(move (ball) 53 0)") == ["(ok move)"]
    assert trainer.request("(check_ball)") == ["(ok check_ball 0 goal_r)"]
    assert trainer.request("(look)") == [
        '(ok look 0 ((g r) 52.5 0) ((g l) -52.5 0) ((b) 53 0 0 0) ((p "Ants" 1) 1 2 0 0 30 0))'
    ]
    assert trainer.request("(change_mode tea_time)") == ["(error illegal_mode)"]
    assert trainer.request("(move (ball) inf 0)") == ILLEGAL
    trainer.request("(change_mode play_on)")
    server.step()
    *_, referee_message, see_global = trainer.take_messages()
    assert referee_message == "(hear referee 1 goal_l_1)" and see_global.startswith(
        "(see_global 1 ((g r)"
    )
    assert '(hear 1 coach "go 1")' in player.take_messages()


def test_a_monitor_sees_shows_and_may_referee():
    server = FakeServer()
    player, monitor = server.add_player(), server.add_monitor()
    assert len(monitor.take_messages()) == 20
    monitor.request("(dispstart)")
    server.step()
    assert monitor.take_messages()[0].startswith(
        "(show 1 (pm 4) (tm Ants null 0 0) ((b) 0 0 0 0) ((l 1) 0"
    )
    monitor.request("(dispfoul 160 -80 -1)")
    assert (server.match.mode, server.match.side, server.match.ball.pos) == (
        Mode.FREE_KICK,
        -1,
        10 - 5j,
    )
    monitor.request("(dispcard 1 1 yellow)"), monitor.request("(dispcard 1 1 yellow)")
    server.step()
    assert (
        player.take_messages()[-1] == "(hear 1 referee red_card_l_1)"
        and not player.connection.connected
    )
    with pytest.raises(CommandRefusedError, match="red_carded_player"):
        FakeClient(server.session, admit_player_or_monitor, "(reconnect Ants 1)")
    second = server.add_player()
    monitor.request("(dispdiscard 1 2)")
    assert not second.connection.connected and not server.match.players[1].present
    reconnected = FakeClient(server.session, admit_player_or_monitor, "(reconnect Ants 2)")
    assert (
        reconnected.take_messages()[0] == "(reconnect l free_kick_r)"
        and server.match.players[1].present
    )


TOKENS_TEXT = """( ( ( ) ) ) dash turn kick move tackle catch say pointto attentionto change_focus
    ear clang ver l r our off on ball player Ants change_player_type change_mode goalie eye look
    "a" " 1 2 -7 12 1e9 1e400 nan 0.5 99999999999999999999 dispfoul dispplayer dispcard red ÿ"""
TOKENS = [*TOKENS_TEXT.split(), "\n"]


@pytest.fixture(scope="module")
def connected_server():
    server = FakeServer("coach_w_referee=on")
    return server, [
        server.add_player(),
        server.add_player("Bees"),
        server.add_coach(),
        server.add_trainer(),
        server.add_monitor(),
    ]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(tokens=st.lists(st.sampled_from(TOKENS), max_size=8), is_bracketed=st.booleans())
def test_no_datagram_corrupts_the_server(connected_server, tokens, is_bracketed):
    server, clients = connected_server
    text = f"({' '.join(tokens)})" if is_bracketed else " ".join(tokens)
    for client in clients:
        client.connection.receive(text.encode("latin-1") + b"\0")
        client.datagrams.clear()
    server.step()
    assert np.isfinite([server.match.ball.pos, *server.match.players["pos"]]).all()
