"""The world model's errors against the true state, and its CPU time."""

import time
from collections.abc import Iterator
from enum import IntEnum, auto
from typing import Annotated, Any

import numpy as np

from agents.game.geometry import Vec, get_distance, wrap_angle
from agents.game.modes import Mode
from agents.game.numbering import PLAYER_COUNT, SIDES, get_player_index, get_side, get_unum
from agents.game.params import Params
from agents.game.percept import FullState, Percept
from agents.game.pitch import LEFT, OURS, TEAM_SIZE
from agents.player.cycle import step
from agents.player.memory import MEMORY_DTYPE, AgentMemory, recall
from agents.player.team import load_team
from agents.skills.intermediate.view_control import control_view
from agents.world.say_policy import choose_say_message
from agents.world.update import update_world
from agents.world.world_model import MAX_CYCLES, WorldModel, get_player, get_self_index
from arena.bench._measurement import Measurement
from arena.simulator.game import Game, Lineup
from arena.simulator.sensors import fill_full_state
from arena.simulator.state import Match
from learning.compiled import compiled
from learning.records import Array, Record, allocate_records

# The upper limits of the distance classes, in metres from the observer.
KICKABLE_RANGE = 1.2
NEAR_RANGE = 10.0
MEDIUM_RANGE = 30.0


class ErrorMetric(IntEnum):
    """A mean error. A `HOLDER` metric is for an observer within KICKABLE_RANGE of the ball."""

    OWN_POSITION = 0
    OWN_VELOCITY = auto()
    FACING = auto()
    BALL_KICKABLE = auto()  # relative to the observer
    BALL_KICKABLE_VELOCITY = auto()
    BALL_NEAR = auto()
    BALL_NEAR_VELOCITY = auto()
    BALL_FAR = auto()
    BALL_FAR_VELOCITY = auto()
    BALL_LOST = auto()  # 1 or 0, so the mean is a fraction
    PLAYER_SEEN = auto()
    PLAYER_NEAR = auto()  # seen or not
    PLAYER_MEDIUM = auto()
    PLAYER_FAR = auto()
    HOLDER_OPPONENT_NEAR = auto()
    HOLDER_OPPONENT_MEDIUM = auto()
    HOLDER_TEAMMATE = auto()  # within MEDIUM_RANGE
    HOLDER_OFFSIDE_LINE = auto()  # in their half


class ErrorAccumulator(Record):
    """The number and the sum of the samples of each metric."""

    counts: Annotated[Array[int], len(ErrorMetric)]
    sums: Annotated[Array[float], len(ErrorMetric)]


def get_unit(metric: ErrorMetric) -> str:
    """Return the unit of `get_mean_error`."""
    if metric.name.endswith("VELOCITY"):
        return "m/cycle"
    return {ErrorMetric.FACING: "degrees", ErrorMetric.BALL_LOST: "of cycles"}.get(metric, "m")


def get_mean_error(errors: ErrorAccumulator, metric: ErrorMetric) -> float:
    """Return the mean of the samples of `metric`."""
    return float(errors.sums[metric] / errors.counts[metric])


@compiled
def add_errors(errors: ErrorAccumulator, world: WorldModel, full: FullState, side: int) -> None:
    """In play_on, add one cycle's samples for the `world` of a player on `side`."""
    if world.referee.mode != Mode.PLAY_ON:
        return
    player, truth = world.me, full.players[get_player_index(side, world.me.number)]
    pos, ball = truth.pos * side, full.ball_pos * side
    face = truth.body + truth.neck + (0.0 if side == LEFT else 180.0)
    _add_sample(errors, ErrorMetric.OWN_POSITION, get_distance(player.pos, pos))
    _add_sample(errors, ErrorMetric.OWN_VELOCITY, get_distance(player.vel, truth.vel * side))
    _add_sample(errors, ErrorMetric.FACING, abs(wrap_angle(player.body + player.neck - face)))

    estimate, is_holder = world.ball.pos, get_distance(pos, ball) < KICKABLE_RANGE
    pos_metric, vel_metric = ErrorMetric.BALL_FAR, ErrorMetric.BALL_FAR_VELOCITY
    if is_holder:
        pos_metric, vel_metric = ErrorMetric.BALL_KICKABLE, ErrorMetric.BALL_KICKABLE_VELOCITY
        estimate += pos - player.pos
    elif get_distance(pos, ball) < NEAR_RANGE:
        pos_metric, vel_metric = ErrorMetric.BALL_NEAR, ErrorMetric.BALL_NEAR_VELOCITY
    _add_sample(errors, pos_metric, get_distance(estimate, ball))
    _add_sample(errors, vel_metric, get_distance(world.ball.vel, full.ball_vel * side))
    _add_sample(errors, ErrorMetric.BALL_LOST, 1.0 if world.ball.is_lost else 0.0)
    if is_holder and ball.real > 0.0:
        error = abs(world.offside_line - _compute_offside_line(full, side))
        _add_sample(errors, ErrorMetric.HOLDER_OFFSIDE_LINE, error)
    for index in range(PLAYER_COUNT):
        truth = full.players[get_player_index(get_side(index) * side, get_unum(index))]
        if truth.present and index != get_self_index(world):
            _add_player_error(errors, world, index, truth.pos * side, is_holder)


@compiled
def _add_player_error(
    errors: ErrorAccumulator, world: WorldModel, player_index: int, pos: Vec, is_holder: bool
) -> None:
    """Compare a teammate with its own estimate, and an opponent with the nearest opponent's.

    The error is at most MEDIUM_RANGE, which is also that of an unknown player.
    """
    error, age, is_teammate = MEDIUM_RANGE, MAX_CYCLES, get_side(player_index) == OURS
    start, stop = (player_index, player_index + 1) if is_teammate else (TEAM_SIZE, PLAYER_COUNT)
    for index in range(start, stop):
        player = get_player(world, index)
        if player.is_known and get_distance(player.pos, pos) < error:
            error, age = get_distance(player.pos, pos), player.age
    if age == 0:
        _add_sample(errors, ErrorMetric.PLAYER_SEEN, error)
    distance = get_distance(pos, world.me.pos)
    if distance >= MEDIUM_RANGE:
        _add_sample(errors, ErrorMetric.PLAYER_FAR, error)
        return
    metric, holder_metric = ErrorMetric.PLAYER_MEDIUM, ErrorMetric.HOLDER_OPPONENT_MEDIUM
    if distance < NEAR_RANGE:
        metric, holder_metric = ErrorMetric.PLAYER_NEAR, ErrorMetric.HOLDER_OPPONENT_NEAR
    _add_sample(errors, metric, error)
    if is_holder:
        _add_sample(errors, ErrorMetric.HOLDER_TEAMMATE if is_teammate else holder_metric, error)


@compiled
def _compute_offside_line(full: FullState, side: int) -> float:
    last_x, second_last_x = 0.0, 0.0
    for unum in range(1, TEAM_SIZE + 1):
        opponent = full.players[get_player_index(-side, unum)]
        x = opponent.pos.real * side if opponent.present else 0.0
        last_x, second_last_x = max(last_x, x), max(second_last_x, min(last_x, x))
    return max(second_last_x, full.ball_pos.real * side)


@compiled
def _add_sample(errors: ErrorAccumulator, metric: int, error: float) -> None:
    errors.counts[metric] += 1
    errors.sums[metric] += error


MATCH_CYCLES = 6000
WARM_UP_CYCLES = 200
TIMED_CYCLES = 600
REPEAT_COUNT = 20


def measure() -> Iterator[Measurement]:
    """Yield the rows of `formica bench world`."""
    games = {
        "as played": create_game(0),
        "quantised vision": create_game(0, gaussian_see=False),
        "no talk": create_game(0, allows_say=False),
    }
    for setting, game in games.items():
        errors = measure_errors(game, MATCH_CYCLES)
        for metric in ErrorMetric:
            name, unit = metric.name.lower().replace("_", " "), get_unit(metric)
            yield Measurement(f"{name}, {setting}", get_mean_error(errors, metric), unit)
    seconds = _measure_cycle_seconds(create_game(0))
    yield Measurement("a cycle of world model, view and say", 1e6 * seconds, "us")


def create_game(seed: int, gaussian_see: bool = True, allows_say: bool = True) -> Game:
    """Return a game of the default team against itself, without coaches."""
    lineup = Lineup(step=step, memory=load_team().new_memory(), gaussian_see=gaussian_see)
    return Game(lineup, lineup, seed, {} if allows_say else {"server::say_msg_size": "1"})


def measure_errors(game: Game, cycles: int) -> ErrorAccumulator:
    """Run `game` for `cycles`, and return the errors of all 22 players."""
    errors, states = allocate_records(ErrorAccumulator), allocate_records(FullState)
    for _ in range(cycles):
        game.run(1)
        for side in SIDES:
            _add_team_errors(errors, game.matches, states, game.memories[side], side)
    return errors[0]


def _measure_cycle_seconds(game: Game) -> float:
    """Record one player's state and next percept in each cycle, then time their replay."""
    snapshots = np.zeros(TIMED_CYCLES, MEMORY_DTYPE)
    percepts = allocate_records(Percept, TIMED_CYCLES)
    game.run(WARM_UP_CYCLES)
    for cycle in range(TIMED_CYCLES):
        player_index = cycle % TEAM_SIZE
        snapshots[cycle] = game.memories[LEFT].view(MEMORY_DTYPE)[player_index, 0]
        game.run(1)
        percepts[cycle] = game.percepts[player_index]
    durations = []
    for _ in range(REPEAT_COUNT):
        copies: Any = snapshots.copy()
        start = time.process_time()
        _replay_cycles(copies, game.params, percepts)
        durations.append(time.process_time() - start)
    return float(np.median(durations)) / TIMED_CYCLES


@compiled
def _add_team_errors(
    errors: Array[ErrorAccumulator],
    matches: Array[Match],
    states: Array[FullState],
    memories: Any,
    side: int,
) -> None:
    fill_full_state(matches[0], states[0], False)
    for index in range(TEAM_SIZE):
        player_index = get_player_index(side, get_unum(index))
        player, truth = matches[0].players[player_index], states[0].players[player_index]
        truth.body, truth.neck = player.body, player.neck  # a coach receives them rounded
        if player.present:
            add_errors(errors[0], recall(memories[index]).mind.world, states[0], side)


@compiled
def _replay_cycles(
    memories: Array[AgentMemory], params: Array[Params], percepts: Array[Percept]
) -> None:
    for cycle in range(len(memories)):
        world, command = memories[cycle].mind.world, memories[cycle].mind.last_command
        update_world(world, params[0], percepts[cycle], command)
        command.say.length = 0
        control_view(world, params[0], 0j, 0.0, command)
        choose_say_message(world, params[0], command)
