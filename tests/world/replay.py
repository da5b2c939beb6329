"""A recorded player's traffic, replayed into a world model that does not get `fullstate`."""

import re
from collections.abc import Iterator

from agents.game.command import BodyCommandType, Command
from agents.game.percept import Percept, clear_percept
from agents.protocol.inbox import Inbox
from agents.world.update import update_world
from agents.world.world_model import WorldModel
from learning.records import allocate_record
from tests.traffic import TEAM_NAMES, load_traffic


def replay_traffic(
    client: str, uses_fullstate: bool = False
) -> Iterator[tuple[WorldModel, Percept]]:
    inbox, world, last_command = (
        Inbox(TEAM_NAMES[client]),
        allocate_record(WorldModel),
        allocate_record(Command),
    )
    percept = inbox.percepts[0]
    for cycle in load_traffic(client):
        for datagram in cycle.received:
            inbox.take(datagram)
        percept.full.fresh &= uses_fullstate
        update_world(world, inbox.params[0], percept, last_command)
        yield world, percept
        clear_percept(percept)
        last_command = parse_command(b"".join(cycle.sent).decode())


def parse_command(text: str) -> Command:
    command = allocate_record(Command)
    for name, arguments in re.findall(r"\((\w+) ([^\"]*?)\)(?=\(\w\w)", text):
        values = [float(word) for word in re.findall(r"-?[\d.]+", arguments)]
        if name.upper() in BodyCommandType.__members__:
            command.action = BodyCommandType[name.upper()]
        match name, values:
            case "dash", [left, left_direction, right, right_direction]:
                command.left, command.right = (left, left_direction), (right, right_direction)
            case "dash", [power, *direction]:
                command.left = command.right = (power, sum(direction))
            case "kick", [power, direction]:
                command.power, command.direction = power, direction
            case "turn" | "tackle", [direction]:
                command.direction = direction
            case "move", [x, y]:
                command.spot = complex(x, y)
            case "turn_neck", [moment]:
                command.neck = moment
    return command
