import math
import random
import re

import pytest

from agents.game.command import (
    ATTENTION_OFF,
    MAX_MESSAGE_LENGTH,
    BodyCommandType,
    Command,
    ViewWidth,
)
from agents.protocol.command_serializer import MAX_COMMAND_LENGTH, CommandDatagram, write_command
from learning.records import allocate_records


def serialize(done=False, say=b"", **fields):
    commands, output = allocate_records(Command), allocate_records(CommandDatagram)
    for name, value in fields.items():
        commands[name] = value
    commands[0].say.length = len(say)
    commands[0].say.text[: len(say)] = list(say)
    size = write_command(output[0], commands[0], done)
    return bytes(output[0].text[:size])


@pytest.mark.parametrize(
    ("fields", "text"),
    [
        ({"action": BodyCommandType.DASH, "left": (100, 0), "right": (100, 0)}, "(dash 100 0)"),
        (
            {"action": BodyCommandType.DASH, "left": (80, 0), "right": (5, 9)},
            "(dash (l 80 0) (r 5 9))",
        ),
        (
            {"action": BodyCommandType.TURN, "direction": -0.05, "neck": 10},
            "(turn -0.05)(turn_neck 10)",
        ),
        ({"action": BodyCommandType.KICK, "power": 99.9996, "direction": -1e-9}, "(kick 100 0)"),
        (
            {"action": BodyCommandType.KICK, "power": math.inf, "direction": math.nan},
            "(kick 9999 0)",
        ),
        ({"action": BodyCommandType.TACKLE, "direction": 5, "foul": True}, "(tackle 5 on)"),
        ({"action": BodyCommandType.CATCH, "direction": 1.25}, "(catch 1.25)"),
        ({"action": BodyCommandType.MOVE, "spot": -10.5 + 3j}, "(move -10.5 3)"),
        (
            {"view_width": ViewWidth.WIDE, "focus_distance": -4},
            "(change_view wide)(change_focus -4 0)",
        ),
        ({"attention": 10, "point_distance": 3}, "(attentionto our 10)(pointto 3 0)"),
        ({"attention": ATTENTION_OFF}, "(attentionto off)"),
        ({"say": b"a) (b", "done": True}, '(say "a) (b")(done)'),
        ({"say": b'a"b', "attention": 12, "done": True}, "(done)"),
    ],
)
def test_commands_are_written_as_the_server_reads_them(fields, text):
    assert serialize(**fields) == text.encode() + b"\0"


def test_nothing_is_sent_for_an_empty_command():
    assert serialize() == b""


def test_numbers_keep_three_decimals():
    rng = random.Random(3)
    for _ in range(500):
        value = rng.uniform(-1, 1) * 10 ** rng.uniform(-4, 3.9)
        text = serialize(action=BodyCommandType.TURN, direction=value)
        number = re.fullmatch(rb"\(turn (-?\d+(\.\d{1,3})?)\)\0", text)[1]
        assert float(number) == pytest.approx(value, abs=0.00051)


def test_the_longest_command_fits():
    longest = -8888.888
    angles = dict.fromkeys(
        ["neck", "focus_distance", "focus_direction", "point_direction"], longest
    )
    legs = {
        "action": BodyCommandType.DASH,
        "left": (longest, longest),
        "right": (longest + 1, longest),
    }
    rest = {"view_width": ViewWidth.NARROW, "attention": 11, "point_distance": -longest}
    text = serialize(True, b"x" * MAX_MESSAGE_LENGTH, **angles, **legs, **rest)
    assert text.endswith(b'x")(done)\0') and len(text) < MAX_COMMAND_LENGTH
