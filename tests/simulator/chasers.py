"""A simple team that uses every command, so that tests need not compile the real one."""

import numpy as np

from agents.game.command import BodyCommandType, Command, clear_command
from agents.game.params import Params
from agents.game.percept import Percept
from agents.game.pitch import LANDMARKS
from arena.simulator.game import Lineup
from learning.compiled import first_class
from learning.records import Array


@first_class
def step_chaser(
    memory: Array[np.uint8],
    params: Array[Params],
    percepts: Array[Percept],
    commands: Array[Command],
) -> None:
    percept, command = percepts[0], commands[0]
    see, ball = percept.sight, percept.sight.ball
    clear_command(command)
    memory[0] = (int(memory[0]) + 1) % 251
    noise = (int(memory[0]) * 7 + percept.number * 31 + percept.time) % 100
    command.view_width = 1 if noise else 3
    command.neck = noise % 11 - 5.0 - percept.body.neck
    command.focus_distance = 3.0 if noise < 5 else -1.0
    command.focus_direction = noise % 7 - 3.0
    command.point_distance, command.point_direction = 1.0 * (noise == 9), 40.0
    command.attention = noise % 12 if noise % 5 == 0 else 0
    command.say.length, command.say.text[0] = noise % 4 == 0, 65 + noise % 26
    command.action, command.direction = BodyCommandType.TURN, 50.0
    if percept.time == 0:
        command.action = BodyCommandType.MOVE
        command.spot = complex(-50.0 + 4.0 * percept.number, 9.0 * (percept.number % 5 - 1))
    elif see.fresh and see.has_ball:
        command.direction = ball.direction
        if ball.distance < 1.2 and percept.goalie and noise % 2:
            command.action = BodyCommandType.CATCH
        elif ball.distance < 1.0:
            command.action = BodyCommandType.KICK
            command.power, command.direction = 20.0 + noise, 100.0
            for landmark in see.landmarks[: see.landmark_count]:
                if LANDMARKS[landmark.index].real * percept.side > 52.0:
                    command.direction = landmark.direction
        elif ball.distance < 1.6 and noise < 15:
            command.action, command.foul = BodyCommandType.TACKLE, noise < 8
        elif abs(ball.direction) < 15.0 and ball.distance < 3.0 * percept.number + 5.0:
            command.action = BodyCommandType.DASH
            command.left.power, command.right.power = 100.0, 100.0 - noise % 3 * 10.0


CHASERS = Lineup(step=step_chaser, memory=np.zeros(1, np.uint8))
