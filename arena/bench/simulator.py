"""The CPU time of a match: self-play, with logs, the simulator alone, and helios-base's.

Set FORMICA_HELIOS to helios-base's start script, with rcssserver on PATH, to time helios-base.
How matches scale with jobs is in `series`.
"""

import functools
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

from agents.game.command import BodyCommandType, Command, ViewWidth, clear_command
from agents.game.params import Params
from agents.game.percept import Percept
from agents.player.team import load_team
from arena.bench._measurement import Measurement, measure_cpu_seconds
from arena.series.series_builder import build_series
from arena.series.series_runner import RunOptions, run_series
from arena.series.server import Kind
from arena.series.store import SeriesStore
from arena.simulator.game import Game, Lineup
from arena.simulator.options import read_options
from arena.simulator.play import lineup, play
from arena.simulator.step_loop import MemoryBuffer
from learning.compiled import first_class
from learning.records import Array

PEER_VARIABLE = "FORMICA_HELIOS"
TURN_PERIOD = 8  # cycles


@first_class
def step_stress_player(
    memory: MemoryBuffer, params: Array[Params], percepts: Array[Percept], commands: Array[Command]
) -> None:
    """Load the simulator at no cost of its own: move, say and see in every cycle."""
    percept, command = percepts[0], commands[0]
    clear_command(command)
    command.view_width, command.say.length = ViewWidth.NARROW, 1
    command.left.power = command.right.power = command.direction = 60.0
    is_turn = (percept.time + percept.number) % TURN_PERIOD == 0
    command.action = BodyCommandType.TURN if is_turn else BodyCommandType.DASH
    if percept.time == 0:
        command.action = BodyCommandType.MOVE
        command.spot = complex(-3.0 * percept.number, 10.0 * (percept.number % 5 - 2))


def measure() -> Iterator[Measurement]:
    """Yield the CPU times."""
    league, team = read_options(["include=league"]), load_team()
    stressed = Lineup(step=step_stress_player)
    alone = measure_cpu_seconds(lambda: Game(stressed, stressed, 0, league).run(), repeat_count=3)
    yield Measurement("simulator alone, 22 see messages a cycle", alone, "CPU s a match")

    short = functools.partial(play, team, team, 0, league | {"server::half_time": "30"})
    yield Measurement("self-play, 600 cycles", measure_cpu_seconds(short), "CPU s")
    whole = play(team, team, 0, league).cpu_seconds
    yield Measurement("self-play", whole, "CPU s a match")
    with tempfile.TemporaryDirectory() as directory:
        short(logs=Path(directory))
        logged = play(team, team, 0, league, Path(directory)).cpu_seconds
    yield Measurement("self-play with both logs", logged, "CPU s a match")

    game = Game(lineup(team), lineup(team), 0, league)
    game.run(3000)
    rewind = measure_cpu_seconds(lambda: game.restore_snapshot(game.take_snapshot()), 1000)
    yield Measurement("snapshot and restore, at half time", 1e6 * rewind, "µs")

    if script := os.environ.get(PEER_VARIABLE):
        peer = _measure_peer_seconds(script)
        yield Measurement("helios-base on rcssserver, the two teams alone", peer, "CPU s a match")
        yield Measurement("self-play against that", peer / whole, "times less")


def _measure_peer_seconds(script: str) -> float:
    with tempfile.TemporaryDirectory() as directory:
        store = SeriesStore(Path(directory))
        series = build_series(Kind.RCSSSERVER, script, script)
        run_series(series, RunOptions(log_count=0), store, lambda line: None)
        (result,) = store.read_results().values()
    return sum(side.cpu_seconds or 0.0 for side in (result.team, result.opponent))
