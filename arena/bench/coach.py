"""The coach's accuracy and CPU time in self-play. `python -m arena.bench.coach` plays more."""

import dataclasses
import time
from collections import Counter
from collections.abc import Iterator
from typing import Any, override

import numpy as np

from agents.coach.coach import Coach, Commands
from agents.coach.observer import observe_cycle
from agents.game.advice import UNKNOWN_TYPE
from agents.game.numbering import SIDES
from agents.game.params import Params
from agents.game.percept import Percept
from agents.game.pitch import LEFT, TEAM_SIZE
from agents.player.memory import MEMORY_DTYPE
from agents.protocol.clang import format_advice, parse_advice
from agents.strategy.models.coach_advice import MAX_RECENT_ROUNDS
from arena.bench._measurement import Measurement, measure_cpu_seconds
from arena.simulator.game import Game
from arena.simulator.play import lineup, open_game
from learning.records import Array, allocate_records

NORMAL_TIME_OPTIONS = {"server::nr_extra_halfs": "0", "server::penalty_shoot_outs": "false"}
TIME_OFFSETS = (0, -1, 1, -2, 2, -3, 3)  # cycles from the coach's time of a play to the player's
POLL_CYCLES = 2 * MAX_RECENT_ROUNDS  # too few for a player's ring buffer to overflow

type Plays = dict[tuple[int, int], int]  # by player_index and time


class TimedCoach(Coach):
    """A default coach that sums the CPU `seconds` of its Python part."""

    def __init__(self) -> None:
        start = time.process_time()
        super().__init__({})
        self.seconds = time.process_time() - start

    @override
    def compute_commands(self, params: Array[Params], percepts: Array[Percept]) -> Commands:
        start = time.process_time()
        commands = super().compute_commands(params, percepts)
        self.seconds += time.process_time() - start
        return commands


def play_self_match(seed: int, options: dict[str, str]) -> tuple[Game, TimedCoach, Plays]:
    """Return a finished game, the left coach, and the plays that all 22 players intended."""
    coach = TimedCoach()
    plays: Plays = {}
    sides = dataclasses.replace(lineup("formica"), coach=coach), lineup("formica")
    with open_game(sides, seed, options) as game:
        states = [game.memories[side].view(MEMORY_DTYPE)["mind"]["coaching"] for side in SIDES]
        while not game.is_over:
            game.run(POLL_CYCLES)
            buffers = np.concatenate([state["recent_rounds"][:, 0] for state in states])
            for index, rounds in enumerate(buffers.tolist()):
                plays |= {(index, cycle): play for cycle, play in rounds if cycle > 0}
    return game, coach, plays


def match_plays(coach: Coach, intended: Plays) -> list[bool]:
    """Return, for each duel that both counted, whether `coach` inferred the `intended` play."""
    unmatched, is_correct, duels = dict(intended), [], np.concatenate(coach.duel_batches)
    for index, cycle, play in duels[["attacker", "time", "play"]].tolist():
        if keys := [key for lag in TIME_OFFSETS if (key := (index, cycle + lag)) in unmatched]:
            is_correct.append(unmatched.pop(keys[0]) == play)
    return is_correct


def measure(matches: int = 1) -> Iterator[Measurement]:
    """Play `matches` matches, and then time the observer and the parser of advice."""
    memory = Coach({}).memory  # also loads the compiled code
    sums: Counter[str] = Counter()
    rounds, seconds = np.zeros(TEAM_SIZE), 0.0
    for seed in range(1000, 1000 + matches):
        game, coach, intended = play_self_match(seed, NORMAL_TIME_OPTIONS)
        is_correct, players = match_plays(coach, intended), np.asarray(game.match.players)
        types = np.asarray(coach.advice_messages[-1].advice)["their_types"][0]
        is_right_type = types == players["type_id"][TEAM_SIZE:]
        sums.update(
            detected=sum(map(len, coach.duel_batches)),
            intended=len(intended),
            both=len(is_correct),
            correct=sum(is_correct),
            right=int(is_right_type.sum()),
            wrong=int((~is_right_type & (types != UNKNOWN_TYPE)).sum()),
            messages=len(coach.advice_messages),
            substitutions=int((players["type_change_count"][:TEAM_SIZE] - 1).sum()),
        )
        rounds += coach.knowledge.attack.rounds.sum(axis=(1, 2)) / matches
        seconds += coach.seconds / matches
    yield Measurement("plays recognised as intended", 100 * sums["correct"] / sums["both"], "%")
    yield Measurement("rounds that coach and player both count", sums["both"], "rounds")
    yield Measurement("as a share of the coach's", 100 * sums["both"] / sums["detected"], "%")
    yield Measurement("as a share of the players'", 100 * sums["both"] / sums["intended"], "%")
    yield Measurement("rounds of a mean outfield player", rounds[1:].mean(), "a match")
    yield Measurement("rounds of the busiest player", rounds.max(), "a match")
    yield Measurement(f"opponents' types right, of {matches * TEAM_SIZE}", sums["right"], "players")
    yield Measurement("opponents' types wrong", sums["wrong"], "players")
    yield Measurement("advice messages", sums["messages"] / matches, "a match")
    yield Measurement("substitutions", sums["substitutions"] / matches, "a match")
    yield Measurement("computing commands", 1e3 * seconds, "CPU ms a match")

    percepts: Any = allocate_records(Percept)
    percepts["side"], percepts["full"]["fresh"] = LEFT, True
    seconds = measure_cpu_seconds(lambda: observe_cycle(memory, game.params, percepts), 10_000)
    yield Measurement("the observer, called from Python", 1e6 * seconds, "CPU us a cycle")
    message, advice = format_advice(coach.advice_messages[-1]), percepts["advice"]
    unum = 7  # any outfield player
    seconds = measure_cpu_seconds(lambda: parse_advice(message, unum, advice), 1000)
    yield Measurement("a player parsing an advice message", 1e6 * seconds, "CPU us")


if __name__ == "__main__":
    for name, value, unit in measure(matches=5):
        print(f"{name}: {value:.4g} {unit}")
