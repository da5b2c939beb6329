import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agents.game.command import Command
from agents.game.pitch import OURS
from agents.world.say_policy import announce_pass, choose_say_message
from agents.world.world_model import MAX_CYCLES
from learning.records import allocate_record
from tests.world.scenario_builder import WorldScenario


def make_vector_strategy(x: float, y: float) -> st.SearchStrategy[complex]:
    return st.builds(complex, st.floats(-x, x), st.floats(-y, y))


def make_pass_announcement(receiver: int, pos: complex, vel: complex) -> Command:
    passer, command = WorldScenario(6), allocate_record(Command)
    passer.set_positions(pos, pos, opponents={11: pos + 1 + 1j})
    announce_pass(passer.world, passer.params, receiver, pos, vel, command)
    return command


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.integers(1, 11), make_vector_strategy(52.5, 34), make_vector_strategy(1.99, 1.99))
def test_a_pass_announcement_round_trips(receiver, pos, vel):
    command = make_pass_announcement(receiver, pos, vel)
    assert re.fullmatch(rb"[-\w ().+*/?<>]{10}", bytes(command.say.text[: command.say.length]))
    listener = WorldScenario(7)
    listener.set_positions(0j, pos - vel / 0.94)
    world = listener.hear_command(6, command)
    announcement = world.announced_pass
    assert (announcement.age, announcement.passer, announcement.receiver) == (0, 6, receiver)
    assert world.ball.pos == pytest.approx(pos, abs=0.25)
    assert world.ball.vel == pytest.approx(vel, abs=0.25)
    assert world.last_touch_side == OURS


def test_a_pass_announcement_is_not_overwritten():
    scenario, command = WorldScenario(6), make_pass_announcement(7, 1j, 2)
    scenario.set_positions(0j, 0.5, opponents={2: 3})
    text_before = bytes(command.say.text)
    choose_say_message(scenario.world, scenario.params, command)
    assert bytes(command.say.text) == text_before


def test_opponents_behind_the_holder_are_reported():
    behind = {2: 7 + 1j, 3: 6 - 3j, 4: 4 + 4j}
    speaker, holder, command = WorldScenario(6), WorldScenario(7), allocate_record(Command)
    table = speaker.world.race
    table.teammate_index, table.teammate_cycles, table.intercept_pos = 6, 0, 10
    while command.say.length == 0 and speaker.percept.time < 10:
        speaker.set_positions(0j, 10.5, {7: 10}, {**behind, 5: 35, 6: 25j})
        choose_say_message(speaker.world, speaker.params, command)
    assert command.attention == 7
    holder.set_positions(10, 10.5, {6: 0j})
    world = holder.hear_command(6, command)
    heard = {player.number: player.pos for player in world.opponents if player.is_known}
    assert heard == pytest.approx(behind, abs=0.55)


def test_a_teammate_with_a_foreign_codec_is_ignored():
    listener, foreign_command = WorldScenario(7), allocate_record(Command)
    foreign_command.say.length, foreign_command.say.text[:10] = 10, list(b"hello mate")
    listener.set_positions(0j, 5)
    listener.hear_command(6, foreign_command)
    valid_command = make_pass_announcement(7, 20j, 1)
    assert listener.hear_command(6, valid_command).announced_pass.age == MAX_CYCLES
    assert listener.hear_command(5, valid_command).announced_pass.age == 0


def test_nothing_is_said_if_say_msg_size_is_too_small():
    scenario, command = WorldScenario(), allocate_record(Command)
    scenario.params.server.say_msg_size = 5
    announce_pass(scenario.set_positions(0j, 0.5), scenario.params, 3, 1j, 1j, command)
    assert command.say.length == 0
