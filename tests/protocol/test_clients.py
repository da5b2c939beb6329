"""The three clients against a mock server."""

import asyncio

import numpy as np
import pytest

from agents.game.advice import Advice
from agents.game.coach_commands import AdviceMessage, ClangChannel, TypeChange
from agents.game.command import BodyCommandType
from agents.game.modes import Mode
from agents.game.pitch import RIGHT, TEAM_SIZE
from agents.protocol import client
from agents.protocol.link import Address, Link
from agents.protocol.player_client import PlayerClient
from agents.protocol.squad import precompile_step
from agents.protocol.staff import CoachClient, HeardSay, TrainerClient
from learning.compiled import first_class
from learning.records import allocate_records
from tests.protocol.mock_server import get_recorded_message, make_sense_body, open_socket

SYNCH_PARAMS = b"(server_param (synch_mode 1))"
SLOW_PARAMS = b"(server_param (simulator_step 100000))"  # so that no timeout ends a cycle
TIME_OVER = b"(hear 9 referee time_over)"
THINK = b"(think)"
MEMORY = np.zeros(1, np.uint8)


def echo_step(memory, params, percepts, commands):
    """Kick with the time as power, and the distance of a newly seen ball as direction."""
    percept, command = percepts[0], commands[0]
    command.action, command.power = BodyCommandType.KICK, percept.time
    command.direction = percept.sight.ball.distance if percept.sight.fresh else 0.0


compiled_echo_step = first_class(echo_step)


@pytest.fixture
def connect(server, run_in_thread):
    precompile_step(compiled_echo_step, MEMORY)

    def connect(join, make_client, *replies):
        future = run_in_thread(join, Link(Address("127.0.0.1", server.port), "Ants"))
        _, connection = server.accept_request(*replies)
        agent = make_client(future.result())
        return connection, agent, run_in_thread(asyncio.run, agent.run())

    yield connect
    for connection in server.connections:
        if connection.socket.fileno() >= 0:
            connection.send(TIME_OVER)


@pytest.fixture
def connect_player(connect):
    def connect_player(*settings, step=echo_step):
        replies = b"(init r 2 play_on)", *settings
        connection, agent, result = connect(
            Link.join_player, lambda link: PlayerClient(link, step, MEMORY), *replies
        )
        assert (
            connection.receive().startswith(b"(clang (ver 7 8))")
            and connection.receive() == b"(gaussian_see)"
        )
        connection.send(b"(ok clang (ver 7 8))", b"(ok gaussian_see)")
        return connection, agent, result

    return connect_player


@pytest.mark.parametrize("step", [echo_step, compiled_echo_step], ids=["python", "compiled"])
def test_in_synch_mode_each_think_is_answered_until_time_is_over(connect_player, step):
    connection, agent, result = connect_player(SYNCH_PARAMS, step=step)
    for see, answer in [(b"(see 4 ((b) 7 0))", b"7"), (b"(see 4 ((b) 8", b"0"), (b"\xff", b"0")]:
        connection.send(make_sense_body(4), see, THINK)
        assert connection.receive() == b"(kick 4 %s)(done)" % answer
    connection.send(TIME_OVER)
    assert result.result() and connection.receive() == b"(bye)"
    assert agent.percepts[0].gaussian_see


def test_in_real_time_a_see_that_is_due_is_awaited(connect_player):
    connection, _, _ = connect_player(SLOW_PARAMS)
    connection.send(make_sense_body(4), b'(hear 4 0 opp "hi")', b"(see 4 ((b) 7 0))")
    assert connection.receive() == b"(kick 4 7)"
    connection.send(make_sense_body(4), b"(see 4 ((b) 7 0))")  # duplicates
    connection.send(b"(see 5 ((b) 9 0))", make_sense_body(5))  # in the wrong order
    assert connection.receive() == b"(kick 5 9)"


def test_in_real_time_every_cycle_is_answered_without_a_see(connect_player):
    connection, agent, _ = connect_player(b"(server_param (simulator_step 10))")
    stopped_clock = [
        make_sense_body(4, "wide"),
        make_sense_body(4),
        make_sense_body(4)[:99],
        make_sense_body(4),
    ]
    for message in stopped_clock:
        agent._cycle_start_seconds = 0.0  # as if a cycle had gone by
        connection.send(message)
        assert connection.receive() == b"(kick 4 0)"


def test_other_senders_are_ignored(connect_player):
    connection, _, _ = connect_player(SYNCH_PARAMS)
    with open_socket() as other_socket:
        for message in (TIME_OVER, b"(see 4 ((b) 7 0))", THINK):
            other_socket.sendto(message, connection.client_address)
    connection.send(make_sense_body(4), THINK)
    assert connection.receive() == b"(kick 4 0)(done)"


def test_setup_commands_are_repeated_until_the_watchdog_disconnects(connect, monkeypatch):
    monkeypatch.setattr(client, "WATCHDOG_PERIOD_SECONDS", 0.01)
    connection, _, result = connect(
        Link.join_player,
        lambda link: PlayerClient(link, echo_step, MEMORY, False),
        b"(init r 2 play_on)",
    )
    *setup_commands, _ = connection.receive_until(b"(bye)")
    assert len(setup_commands) > 1 and all(text.startswith(b"(clang") for text in setup_commands)
    assert result.result() is False
    connection.socket.close()


def test_an_exception_in_the_step_reaches_the_caller(connect_player):
    connection, _, result = connect_player(SYNCH_PARAMS, step=lambda *_: 1 / 0)
    connection.send(THINK)
    assert isinstance(result.exception(), ZeroDivisionError)


def test_the_coachs_advice_reaches_a_player(connect, connect_player):
    advice = allocate_records(Advice, TEAM_SIZE)
    advice[1].mark = 9
    commands = [TypeChange(3, 17), AdviceMessage(ClangChannel.ADVICE, advice)]
    connection, _, _ = connect(
        Link.join_coach,
        lambda link: CoachClient(link, lambda *_: commands),
        b"(init r ok)",
        SYNCH_PARAMS,
    )
    assert connection.receive() == b"(eye on)"
    connection.send(b"(ok eye on)", get_recorded_message("coach", b"see_global"), THINK)
    change, advice_message, _ = connection.receive_until(b"(done)")
    assert change == b"(change_player_type 3 17)"

    connection, agent, _ = connect_player(SYNCH_PARAMS)
    connection.send(b"(hear 1 online_coach_right " + advice_message.removeprefix(b"(say "), THINK)
    connection.receive_until(b"(done)")
    assert agent.percepts[0].advice.mark == 9


def test_the_trainer_sends_commands_and_receives_player_messages(connect):
    said = []

    def on_cycle(trainer):
        said.extend(trainer.said)
        trainer.change_mode(Mode.KICK_IN, RIGHT)
        trainer.move_player("Bees", 2, 1 - 2j, 90)
        trainer.move_ball(3j, 1)
        trainer.recover()
        trainer.say("go")
        trainer.stop()

    connection, _, result = connect(
        Link.join_trainer, lambda link: TrainerClient(link, on_cycle), b"(init ok)"
    )
    assert connection.receive_until(b"(eye on)") == [b"(ear on)", b"(eye on)"]
    connection.send(
        b'(hear 3 (p "Bees" 1 goalie) "a) b")', get_recorded_message("trainer", b"see_global")
    )
    assert connection.receive_until(b"(say go)") == [
        b"(change_mode kick_in_r)",
        b"(move (player Bees 2) 1.0000 -2.0000 90.000 0.0000 0.0000)",
        b"(move (ball) 0.0000 3.0000 0 1.0000 0.0000)",
        b"(recover)",
        b"(say go)",
    ]
    assert result.result() and said == [HeardSay(3, "Bees", 1, "a) b")]
