"""Short episodes that each measure one skill, and the CPU time of the slowest cycle."""

import statistics
import time
from collections.abc import Callable, Iterator, Mapping

import numpy as np

from agents.game.command import BodyCommandType
from agents.game.geometry import Vec, from_polar, get_heading, scale_to_length
from agents.game.modes import Mode
from agents.game.numbering import SIDES, get_player_index, get_team_index
from agents.game.physics import get_kickable_radius
from agents.game.pitch import LEFT, NEITHER, OUR_GOAL, RIGHT, THEIR_GOAL
from agents.player.cycle import step
from agents.player.team import Team, load_team
from arena.bench._measurement import Measurement
from arena.bench.world import MATCH_CYCLES, create_game
from arena.simulator.game import Game, Lineup
from arena.simulator.state import Match
from arena.simulator.trainer import move_ball, move_player, set_mode

Placement = Mapping[tuple[int, int], tuple[Vec, float]]  # (side, unum) to (position, body)

WARM_UP_CYCLES = 6  # in which the players observe the scene before the episode starts
BALL_OFFSET = 0.6  # metres in front of a player that starts with the ball
CLEARED_X = 10.0  # an attack has failed once the ball is behind this line
ATTACKER, DEFENDER = (LEFT, 2), (RIGHT, 2)
GOALIES: Placement = {(LEFT, 1): (OUR_GOAL + 2.0, 0.0), (RIGHT, 1): (THEIR_GOAL - 2.0, 180.0)}


def run_interception(team: Team, seed: int) -> float:
    """Return the cycles to reach a ball kicked from 15 m, within 25 degrees of the player."""
    rng = np.random.default_rng(seed)
    ball = from_polar(15.0, rng.uniform(-60.0, 60.0))
    vel = from_polar(rng.uniform(1.2, 2.4), get_heading(-ball) + rng.uniform(-25.0, 25.0))
    game = _create_game(team, seed, {ATTACKER: (0j, rng.uniform(-90.0, 90.0))}, ball, vel)
    return _play_until(game, _is_ball_kickable, max_cycles=60)


def run_dribble(team: Team, seed: int) -> float:
    """Return the mean speed, in metres a cycle, over 30 m from rest with any body direction."""
    start_x, end_x, body = -10.0, 20.0, np.random.default_rng(seed).uniform(-180.0, 180.0)
    ball = start_x + from_polar(BALL_OFFSET, body)
    game = _create_game(team, seed, {ATTACKER: (complex(start_x), body)}, ball)
    cycles = _play_until(game, lambda match: match.ball.pos.real > end_x, max_cycles=150)
    return (end_x - start_x) / cycles


def run_one_on_one(team: Team, seed: int, has_defender: bool = False) -> float:
    """Return 1 if an attacker that starts 28 m from the goal scores, and otherwise 0."""
    start = THEIR_GOAL - from_polar(28.0, np.random.default_rng(seed).uniform(-40.0, 40.0))
    placement = {ATTACKER: (start, 0.0)}
    if has_defender:
        placement[DEFENDER] = start + scale_to_length(THEIR_GOAL - start, 6.0), 180.0
    return _count_goals(_create_game(team, seed, placement, start + BALL_OFFSET), max_cycles=120)


def run_duel(team: Team, seed: int) -> float:
    """Run `run_one_on_one` with a defender 6 m from the attacker, toward the goal."""
    return run_one_on_one(team, seed, has_defender=True)


def run_save(team: Team, seed: int) -> float:
    """Return 1 if the goalie stops a shot on target at 2.8 m a cycle from 12 to 20 m, else 0."""
    rng = np.random.default_rng(seed)
    ball = THEIR_GOAL - from_polar(rng.uniform(12.0, 20.0), rng.uniform(-45.0, 45.0))
    game = _create_game(team, seed, {}, ball)
    target = THEIR_GOAL + 1j * rng.uniform(-6.5, 6.5)
    move_ball(game.match, ball, scale_to_length(target - ball, 2.8))
    return 1.0 - _count_goals(game, max_cycles=20)


def _create_game(team: Team, seed: int, placement: Placement, ball: Vec, vel: Vec = 0j) -> Game:
    """Return a game in play_on with both goalies and `placement`, whose unums count up from 2."""
    placement = {**GOALIES, **placement}
    sides = [side for side, _ in placement]
    left, right = (Lineup(sides.count(side), step, team.new_memory()) for side in SIDES)
    game = Game(left, right, seed, {"server::use_offside": "false"})
    set_mode(game.match, Mode.PLAY_ON, NEITHER)
    for cycle in range(WARM_UP_CYCLES + 1):
        game.run(1)
        np.asarray(game.commands)["action"] = BodyCommandType.NONE
        for (side, unum), (pos, body) in placement.items():
            move_player(game.match, side, unum, pos, body, 0j)
        move_ball(game.match, ball, vel if cycle == WARM_UP_CYCLES else 0j)
    return game


def _play_until(game: Game, predicate: Callable[[Match], bool], max_cycles: int) -> int:
    """Run until `predicate` holds or play stops, and return the number of cycles."""
    for cycle in range(max_cycles):
        if game.match.mode != Mode.PLAY_ON or predicate(game.match):
            return cycle
        game.run(1)
    return max_cycles


def _count_goals(game: Game, max_cycles: int) -> float:
    _play_until(game, lambda match: match.ball.pos.real < CLEARED_X, max_cycles)
    return float(game.match.teams[get_team_index(LEFT)].goals)


def _is_ball_kickable(match: Match) -> bool:
    player = match.players[get_player_index(*ATTACKER)]
    radius = get_kickable_radius(match.params.server, match.params.types[player.type_id])
    return abs(match.ball.pos - player.pos) < radius


EPISODE_COUNT = 300
SCENARIOS = {
    "interception": (run_interception, "cycles"),
    "dribble": (run_dribble, "m a cycle"),
    "one on one with the goalie": (run_one_on_one, "scored"),
    "against a defender and the goalie": (run_duel, "scored"),
    "shots on target": (run_save, "saved"),
}


def measure() -> Iterator[Measurement]:
    """Yield the rows of `formica bench skills`."""
    team = load_team()
    for name, (run_episode, unit) in SCENARIOS.items():
        mean = statistics.fmean(run_episode(team, seed) for seed in range(EPISODE_COUNT))
        yield Measurement(name, mean, unit)

    game, max_seconds = create_game(0), 0.0
    game.run(1)  # loads the code
    for _ in range(MATCH_CYCLES):
        start = time.process_time()
        game.run(1)
        max_seconds = max(max_seconds, time.process_time() - start)
    yield Measurement("slowest cycle, all 22 players together", 1000 * max_seconds, "ms")
