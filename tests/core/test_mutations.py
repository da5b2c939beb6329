"""Mutated input for every parser but that of the server's messages, which has its own tests."""

import gzip
import io
import random
from pathlib import Path

import numpy as np
import pytest

from agents.game.advice import MAX_STATES, Advice
from agents.game.params import PLAYER_TYPE_COUNT
from agents.player.memory import MEMORY_DTYPE
from agents.protocol.clang import parse_advice
from agents.protocol.command_serializer import SAY_ALPHABET
from agents.world.hear_update import apply_teammate_message
from arena.analysis.game_log_builder import GameLogBuilder
from arena.analysis.json_log import read_json_log
from arena.analysis.text_log import read_text_log
from learning.compiled import compiled
from learning.errors import InputError
from learning.records import allocate_records
from tests.coach.real_server import REPRINTS_PATH
from tests.mutations import MUTATIONS, mutate
from tests.player.scenario_builder import PlayerScenario
from tests.simulator.udp_clients import FakeServer

LOGS = Path(__file__).parents[1] / "analysis" / "logs"
COMMANDS = [
    b'(dash (l 80 10) (r 100 -5))(turn_neck 30)(say "abc")(done)',
    b"(kick 100 20)(change_view narrow)(change_focus 2 3)(attentionto our 4)",
    b"(tackle 10 on)(pointto 5 5)(catch 20)(move -10 3)(ear (off opp))(clang (ver 7 8))",
    b"(change_player_type 3 4)",
    b"(say (advice (300 (true) (do our {7} (mark {9})))))",
    b"(move (player Ants 1) 10 20 30 1 1)",
    b"(move (ball) 1 2 0 1 1)",
    b"(change_mode kick_in_l)",
    b"(dispfoul 16 32 1)",
    b"(dispplayer 1 1 160 160 90)",
]


def test_mutated_advice_is_refused_or_in_range():
    rng, heard = random.Random(1), allocate_records(Advice)
    whole = gzip.decompress(REPRINTS_PATH.read_bytes()).splitlines()[0]
    message = whole[: whole.index(b"(do our {2}")] + b")))"
    advice = np.asarray(heard)
    accepted = 0
    for _ in range(MUTATIONS):
        if parse_advice(mutate(message, rng), 1, heard):
            accepted += 1
            assert 0 <= advice["successor"].min() <= advice["successor"].max() < MAX_STATES
            assert advice["their_types"].max() < PLAYER_TYPE_COUNT
    assert 0 < accepted < MUTATIONS


@compiled
def apply_messages(states, params, percepts, texts):
    heard = percepts[0].teammate
    for index in range(len(texts)):
        heard.number, heard.message.length = index % 13, len(texts[index])
        for position in range(len(texts[index])):
            heard.message.text[position] = texts[index][position]
        apply_teammate_message(states[0].world, params[0], heard)
        for teammate in states[0].world.teammates:
            teammate.uses_foreign_codec = False


def test_random_say_messages_leave_the_world_model_finite():
    scenario, rng = PlayerScenario(), np.random.default_rng(1)
    scenario.decide(0, 10, {8: 5j})
    letters = np.frombuffer(SAY_ALPHABET.encode() + b"\0\xff", np.uint8)
    states = scenario.memory.view(MEMORY_DTYPE)["mind"]
    apply_messages(states, scenario.params, scenario.percepts, rng.choice(letters, (MUTATIONS, 10)))
    world = scenario.mind.world
    assert world.ball.last_said_cycle > 0
    assert np.isfinite([world.ball.pos, *world.teammates["pos"], *world.opponents["pos"]]).all()


def test_mutated_commands_leave_the_embedded_server_finite():
    rng, server = random.Random(1), FakeServer("coach_w_referee=on", "half_time=-1")
    clients = [
        server.add_player(),
        server.add_player("Bees"),
        server.add_coach(),
        server.add_trainer(),
        server.add_monitor(),
    ]
    for count in range(MUTATIONS):
        client = rng.choice(clients)
        client.connection.receive(mutate(rng.choice(COMMANDS), rng)[:8191] + b"\0")
        if count % 100 == 0:
            server.step()
            assert np.isfinite([server.match.ball.pos, *server.match.players["pos"]]).all()
            for client in clients:
                client.datagrams.clear()


@pytest.mark.parametrize(("name", "read"), [("version6", read_text_log), ("json", read_json_log)])
def test_a_mutated_game_log_is_read_or_refused(name, read):
    lines = gzip.decompress((LOGS / f"{name}.rcg.gz").read_bytes()).splitlines(keepends=True)
    words = (b"playmode", b"team", b"show")
    entries = [next(line for line in lines if word in line[:12]) for word in words]
    rng, refused = random.Random(1), 0
    for _ in range(MUTATIONS):
        try:
            read(
                io.BytesIO(lines[0] + mutate(rng.choice(entries), rng) + entries[0]),
                GameLogBuilder(),
            )
        except InputError:
            refused += 1
    assert 0 < refused < MUTATIONS
