"""Clients and launch against the real server, in a private network."""

import asyncio
import os
import re
import shutil
import signal

import numpy as np
import pytest

from agents.game.command import BodyCommandType, ViewWidth
from agents.game.modes import Mode
from agents.game.numbering import get_player_index
from agents.game.pitch import RIGHT
from agents.protocol.link import Address, Link
from agents.protocol.squad import Squad
from agents.protocol.staff import TrainerClient
from arena.series import isolation
from arena.series.server import Kind, serving
from learning.errors import InputError
from tests.protocol.processes import get_agent_pids, launch_team


@pytest.fixture(autouse=True)
def _needs_a_private_server():
    if not shutil.which("rcssserver"):
        pytest.skip("rcssserver is not on PATH")
    try:
        isolation.find_unshare_command()
    except InputError as error:
        pytest.skip(str(error))


def start_rcssserver(directory, **options):
    server_options = {f"server::{name}": value for name, value in options.items()}
    return serving(Kind.RCSSSERVER, directory, server_options | {"server::synch_mode": "true"})


def run_short_match(directory):
    rules = {"half_time": 10, "nr_extra_halfs": 0, "penalty_shoot_outs": "false"}
    waits = {"connect_wait": 300, "game_over_wait": 1, "auto_mode": "true"}
    with start_rcssserver(directory, **rules, **waits) as server, launch_team() as team:
        os.kill(get_agent_pids(team)[4], signal.SIGKILL)
        stderr = team.communicate(timeout=120)[1]
        server.wait(20)
        return team.returncode, stderr, server.read_output(), server.text_log.read_text()


@pytest.mark.usefixtures("compiled_team")
def test_a_match_finishes_although_a_player_is_killed(tmp_path):
    status, stderr, output, commands = isolation.call(run_short_match, tmp_path)
    assert status == 0 and "formica: Formica 5 died with status -9; restarting\n" in stderr
    assert "formica: cycle 0: kick-off for Formica\n" in stderr
    assert re.search(r"formica: final score: Formica \d+:0 opponent\n$", stderr)
    assert "reports an error" not in stderr and "skipped a message" not in stderr
    assert "(Formica 5) reconnected" in output and "missed a cycle" not in output
    assert "Formica_Coach: (change_player_type" in commands
    last_cycle = [line for line in commands.splitlines() if line.startswith("199,0")]
    assert sum(line.endswith("(done)") for line in last_cycle) == 12


def send_every_command(memory, params, percepts, commands):
    """Send each command in turn. Say the trainer's message, and whether all were executed."""
    percept, command = percepts[0], commands[0]
    command.action = [
        BodyCommandType.DASH,
        BodyCommandType.TURN,
        BodyCommandType.KICK,
        BodyCommandType.CATCH,
    ][percept.time % 4]
    if percept.time > 8:
        command.action, command.foul = BodyCommandType.TACKLE, True
    command.left.power, command.direction, command.neck = 10.5, float("nan"), -1e30
    command.view_width, command.focus_distance = ViewWidth.NARROW, 0.25
    command.point_distance, command.attention = 5, 3 - percept.number
    counts = percept.body.counts
    executed_counts = counts.dash, counts.turn, counts.tackle, counts.change_focus, counts.pointto
    text = bytes(percept.trainer.text[: percept.trainer.length]) + b"%d" % all(executed_counts)
    command.say.length, command.say.text[: len(text)] = len(text), list(text)


def run_trainer(directory):
    said, positions = set(), []

    def on_cycle(trainer):
        percept = trainer.percepts[0]
        said.update((message.team, message.number, message.text) for message in trainer.said)
        positions.append(complex(percept.full.players[get_player_index(RIGHT, 2)].pos))
        if percept.time == 0:
            trainer.change_mode(Mode.PLAY_ON)
        trainer.move_player("Bees", 2, 10 - 20j, 90)
        trainer.move_ball(3j, 1)
        trainer.recover()
        trainer.say("go")
        if percept.time >= 20:
            trainer.stop()

    with start_rcssserver(directory, coach="true") as server, Squad() as squad:
        for team in ("Ants", "Bees"):
            memories = [np.zeros(1, np.uint8)] * 2
            squad.add_players(Address(server.host, server.port), team, send_every_command, memories)
        squad.start()
        link = Link(Address(server.host, server.trainer_port)).join_trainer()
        trainer = TrainerClient(link, on_cycle)
        assert asyncio.run(trainer.run())
        return said, positions[-1], trainer.inbox.error_count, server.read_output()


def test_a_trainer_controls_players_of_both_teams(tmp_path):
    said, position, error_count, output = isolation.call(run_trainer, tmp_path)
    assert {(team, unum, "go1") for team in ("Ants", "Bees") for unum in (1, 2)} <= said
    assert position == pytest.approx(10 - 20j, abs=0.01)
    assert error_count == 0 and "Error" not in output and "missed a cycle" not in output
