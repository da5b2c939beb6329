import dataclasses
import hashlib
import math
import subprocess
import sys

import numpy as np
import pytest

from agents.game.advice import Advice
from agents.game.coach_commands import AdviceMessage, ClangChannel, TypeChange
from agents.game.command import BodyCommandType
from agents.game.modes import Mode
from agents.game.physics import get_max_speed
from agents.game.pitch import LEFT, NEITHER, RIGHT
from arena.analysis.rcg import read_game
from arena.fidelity.log_reader import RecordedMatch
from arena.simulator.game import Game, Lineup
from arena.simulator.logs import Logs
from arena.simulator.settings import SimulatorSettings
from arena.simulator.trainer import move_ball, move_player, set_mode
from learning.records import allocate_records
from tests.simulator.chasers import CHASERS

SHORT_MATCH = {
    "server::auto_mode": "true",
    "server::half_time": "30",
    "server::extra_half_time": "5",
}


def compute_digest(game):
    return hashlib.sha256(np.asarray(game.matches).tobytes()).hexdigest()


def play_game(seed, **options):
    game = Game(CHASERS, CHASERS, seed, SHORT_MATCH | options)
    game.run()
    return game


def write_logs(directory, seed, version=6):
    settings = SimulatorSettings(SHORT_MATCH | {"server::game_log_version": str(version)})
    game = Game(CHASERS, CHASERS, seed, settings)
    with Logs(game, settings, ["Ants", "Bees"], directory / "m.rcg", directory / "m.rcl"):
        game.run()
    return game


def test_a_seed_gives_the_same_logs_in_another_process(tmp_path):
    write_logs(tmp_path / "here", 5)
    write_logs(tmp_path / "other", 6)
    script = (
        "import pathlib, sys; from tests.simulator.test_game import write_logs;"
        "write_logs(pathlib.Path(sys.argv[1]), 5); assert 'agents.player' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script, tmp_path / "there"], check=True)
    for name in ("m.rcg", "m.rcl"):
        first, second, other = (tmp_path / part / name for part in ("here", "there", "other"))
        assert first.read_bytes() == second.read_bytes() != other.read_bytes()


def test_repr_gives_the_players_time_mode_and_score():
    game = Game(Lineup(3), Lineup(), 1, {"server::start_goal_r": "2"})
    set_mode(game.match, Mode.KICK_IN, LEFT)
    game.run(4)
    assert repr(game) == "<Game of 3 v 11 players: time 4, kick_in_l, score 0:2>"


def test_stopping_at_any_cycle_changes_nothing():
    uninterrupted, interrupted = play_game(3), Game(CHASERS, CHASERS, 3, SHORT_MATCH)
    for cycles in (1, 7, 100, 1, 250):
        before = interrupted.cycle
        interrupted.run(cycles)
        assert interrupted.cycle == before + cycles
    interrupted.run()
    assert compute_digest(interrupted) == compute_digest(uninterrupted)


@pytest.mark.parametrize("seed", range(12))
def test_every_cup_match_ends_with_a_result_and_valid_numbers(seed):
    match = play_game(seed).match
    players = np.asarray(match.players)
    assert match.mode == Mode.TIME_OVER
    assert (match.teams[0].goals != match.teams[1].goals) != match.shootout.decided
    assert np.isfinite(players["pos"]).all() and np.isfinite(match.ball.pos)
    assert ((players["stamina"]["level"] >= 0) & (players["stamina"]["level"] <= 8000)).all()
    assert players["counts"]["kick"].sum() > 10


@pytest.mark.parametrize("version", [5, 6])
def test_logs_record_the_match(tmp_path, version):
    game = write_logs(tmp_path, 2, version)
    log = read_game(tmp_path / "m.rcg")
    assert log.finished and log.names == {LEFT: "Ants", RIGHT: "Bees"}
    assert [log.get_goals(side)[-1] for side in (LEFT, RIGHT)] == list(game.match.teams["goals"])
    assert log.frames["players"]["pos"][-1] == pytest.approx(game.match.players["pos"], abs=1e-4)
    assert (b"(fp " in (tmp_path / "m.rcg").read_bytes()) == (version == 6)
    recording = RecordedMatch(tmp_path / "m.rcg")
    assert recording.referee_messages[-1][1] == "time_over" and len(recording.commands[10, 0]) == 22


def test_types_differ_within_the_leagues_ranges_and_are_assigned_once_each():
    game = Game(Lineup(), Lineup(), 4)
    game.execute_orders(LEFT, [TypeChange(9, 2), TypeChange(10, 2), TypeChange(11, 17)])
    game.run(101)
    params = game.match.params
    speeds = [get_max_speed(params.server, player_type) for player_type in params.types]
    assert len(set(speeds)) == 18 and min(speeds) > 0.75
    assert list(game.match.players["type_id"]) == [0, 1, 3, 4, 5, 6, 7, 8, 2, 9, 17, *range(11)]
    assert list(game.percepts[0].our_types) == list(game.match.players["type_id"][:11])
    assert list(game.percepts[0].their_changes) == [0] + [1] * 10


def test_full_state_is_sent_only_to_the_enabled_side():
    game = Game(CHASERS, CHASERS, 1, {"server::fullstate_r": "on"})
    game.run(150)
    left, right = game.percepts[0].full, game.percepts[11].full
    assert not left.fresh and not np.asarray(left.players)["pos"].any()
    assert right.fresh and right.ball_pos == pytest.approx(game.match.ball.pos, abs=1e-4)


def test_a_trainer_needs_no_referee_and_no_full_teams():
    game = Game(dataclasses.replace(CHASERS, players=2), Lineup(0), 1, {"server::coach": "on"})
    set_mode(game.match, Mode.PLAY_ON, NEITHER)
    game.run(1)
    move_player(game.match, LEFT, 2, 10 + 5j, 90.0, 0j)
    move_ball(game.match, 51 + 0j, 2 + 0j)
    game.commands[1].action, game.commands[1].direction = BodyCommandType.TURN, 0.0
    game.run(1)
    assert (game.match.players[1].pos, game.match.players[1].body) == (10 + 5j, 90.0)
    game.run(5)
    assert game.match.ball.pos.real > 55 and game.match.mode == Mode.PLAY_ON
    assert np.asarray(game.match.players)["present"].sum() == 2


def test_denormal_velocities_do_not_move_idle_players():
    game = Game(Lineup(), Lineup(0), 1, {"server::coach": "on", "server::half_time": "-1"})
    set_mode(game.match, Mode.PLAY_ON, NEITHER)
    positions = [complex(-50 + 4 * unum, 3) for unum in range(1, 12)]
    for unum, pos in enumerate(positions, start=1):
        move_player(game.match, LEFT, unum, pos, 0.0, complex(-0.01 * unum, 0.01))
    game.run(1000)  # their speeds decay through the denormal range
    assert game.match.players["pos"][:11] == pytest.approx(positions, abs=0.3)


@pytest.mark.parametrize("action", list(BodyCommandType))
@pytest.mark.parametrize("value", [math.nan, math.inf])
def test_a_command_with_a_non_finite_argument_is_ignored(action, value):
    game = Game(Lineup(1), Lineup(0))
    if action != BodyCommandType.MOVE:
        set_mode(game.match, Mode.PLAY_ON, NEITHER)
    move_player(game.match, LEFT, 1, -0.6 + 0j, 0.0, 0j)
    command = game.commands[0]
    command.action = action
    command.power = command.direction = command.spot = command.left.power = command.neck = value
    command.focus_distance = command.point_distance = command.point_direction = value
    game.run(2)
    player = game.match.players[0]
    assert np.isfinite(
        [player.pos, player.body, player.neck, player.arm_target, player.focus_distance]
    ).all()
    assert game.match.ball.pos == 0


def make_advice(serial, channel=ClangChannel.ADVICE):
    advice = allocate_records(Advice, 11)
    advice["serial"] = serial
    return AdviceMessage(channel, advice)


def test_advice_has_a_quota_and_a_delay_only_in_play_on():
    game = Game(Lineup(), Lineup(), 1, {"server::drop_ball_time": "0"})
    game.execute_orders(LEFT, [make_advice(1), make_advice(2)])
    game.run(1)
    assert (game.percepts[10].advice.serial, game.percepts[11].advice.serial) == (2, 0)
    set_mode(game.match, Mode.PLAY_ON, NEITHER)
    game.execute_orders(LEFT, [make_advice(3, ClangChannel.INFO), make_advice(4), make_advice(5)])
    game.run(50)
    assert game.percepts[0].advice.serial == 2
    game.run(1)
    assert game.percepts[0].advice.serial == 4
    game.run(249)
    game.execute_orders(LEFT, [make_advice(6)])
    game.run(10)
    move_ball(game.match, 54 + 20j, 0j)
    game.run(20)
    assert game.percepts[0].advice.serial == 6
