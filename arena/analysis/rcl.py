"""Parses rcssserver's command log (.rcl). A time is a cycle and its count of stopped cycles."""

import re
from collections.abc import Iterator

COMMAND_LINE = re.compile(r"^(\d+),(\d+)\tRecv (\S+): (.*)", re.MULTILINE)
REFEREE_LINE = re.compile(r"^(\d+),(\d+)\t\(referee (\w+)\)", re.MULTILINE)


def parse_commands(text: str) -> Iterator[tuple[tuple[int, int], str, str]]:
    """Yield the time, sender (`TEAM_7`, `TEAM_Coach`; `Coach` is the trainer) and message."""
    for cycle, stoppage, sender, message in COMMAND_LINE.findall(text):
        yield (int(cycle), int(stoppage)), sender, message


def parse_referee_calls(text: str) -> Iterator[tuple[tuple[int, int], str]]:
    """Yield the time and the word, such as `goal_l_1`, of each message from the referee."""
    for cycle, stoppage, call in REFEREE_LINE.findall(text):
        yield (int(cycle), int(stoppage)), call
