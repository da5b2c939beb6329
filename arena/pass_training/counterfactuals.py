"""Labels several passes of one decision, by playing each from the same snapshot of a match."""

import dataclasses
import functools
import itertools
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from agents.game.numbering import get_player_index, get_unum
from agents.game.params import Params
from agents.game.pass_outcome import PassOutcome
from agents.game.percept import Percept
from agents.player.team import Team
from agents.trainer import exploring_player
from agents.trainer.exploring_player import EXPLORING_PLAYER_DTYPE, ExploringPlayer
from agents.trainer.pass_alternatives import (
    MAX_KICKS,
    NO_HOLDER,
    PassAlternatives,
    draw_alternatives,
    force_pass,
)
from agents.trainer.trainer import TrialCallback, build_trial
from agents.trainer.trial_monitor import TRIAL_CYCLES, KickLabel, OutcomeLabeler, update_labeler
from arena.pass_training.collection_config import CollectionConfig
from arena.pass_training.spool import stream_trials
from arena.series.models import SEED_LIMIT
from arena.series.team_specs import get_team
from arena.simulator.game import Game
from arena.simulator.play import lineup, open_game
from arena.simulator.state import COACH_INDICES
from arena.training_matches import (
    ONE_HALF_OPTIONS,
    get_our_side,
    open_match_executor,
    order_by_side,
)
from learning.compiled import compiled
from learning.errors import InputError
from learning.records import Array, allocate_records

PROBE_PROBABILITY = 0.5  # of each cycle; consecutive decisions are much alike
SELF_PLAY_RATIO = 0.5  # halves against the team itself, for each against the pool
PENDING, NOT_PLAYED = -1, -2  # instead of the index of a label


class Batch(NamedTuple):
    """A job: so many trials, from as many halves as they need."""

    seed: int
    trial_count: int


def run_batches(
    config: CollectionConfig, batches: Sequence[Batch], on_batch: TrialCallback
) -> None:
    """Play `batches` in parallel, and pass the trials of each to `on_batch`, in their order.

    All but the last must have the same size.
    """
    source = functools.partial(_play_batches, config, batches)
    stream_trials(source, on_batch, group_size=batches[0].trial_count)


def _play_batches(
    config: CollectionConfig, batches: Sequence[Batch], on_batch: TrialCallback
) -> None:
    team, pool = config.build_playing_team(), [get_team(spec) for spec in config.pool]
    opponents = pool + [team] * max(1, round(SELF_PLAY_RATIO * len(pool)))
    play = functools.partial(play_batch, team, opponents)
    if not config.executor.scheduler:
        play(Batch(0, 1))  # compiles or loads the code once, for all forks
    waiting, finished = deque(batches), {}
    with open_match_executor(play, config.executor) as executor:
        for batch, trials in executor.run_jobs(deque(batches)):
            finished[batch] = trials
            while waiting and waiting[0] in finished:
                on_batch(finished.pop(waiting.popleft()))


def play_batch(team: Team, opponents: Sequence[Team], batch: Batch) -> np.ndarray:
    """Return the trials of `team` against random `opponents`."""
    rng, trials = np.random.default_rng(batch.seed), list[np.ndarray]()
    while (previous_count := len(trials)) < batch.trial_count:
        half = _probe_half(team, opponents[int(rng.integers(len(opponents)))], rng)
        trials += itertools.islice(half, batch.trial_count - previous_count)
        half.close()
        if len(trials) == previous_count:
            raise InputError("a whole half produced no pass")
    return np.concatenate(trials)


def _probe_half(team: Team, opponent: Team, rng: np.random.Generator) -> Generator[np.ndarray]:
    """Yield each trial as an array of one. The half itself goes as it would without them."""
    seed = int(rng.integers(SEED_LIMIT))
    memory = exploring_player.create_memory(team, 0.0, False, seed)
    ours = dataclasses.replace(lineup(team, may_save=False), memory=memory)
    sides = order_by_side(ours, lineup(opponent, may_save=False), seed)
    with open_game(sides, seed, ONE_HALF_OPTIONS) as game:
        prober = _Prober(game, get_our_side(seed))
        while not game.is_over:
            game.run(int(rng.geometric(PROBE_PROBABILITY)) - 1)
            yield from prober.probe_cycle()


class _Prober:
    """Plays the alternatives of one side's decisions, and restores the game after them."""

    def __init__(self, game: Game, side: int) -> None:
        self._game, self._side = game, side
        self._explorers: Any = game.memories[side].view(EXPLORING_PLAYER_DTYPE)[:, 0]
        self._percepts = game.percepts[COACH_INDICES[side] :][:1]
        self._alternatives = allocate_records(PassAlternatives)
        game.match.gets_full_state[COACH_INDICES[side]] = True

    def probe_cycle(self) -> Iterator[np.ndarray]:
        """Advance the game by one cycle, and yield a trial for each pass of a decision in it."""
        game, alternatives = self._game, self._alternatives[0]
        snapshot = game.take_snapshot()
        game.run(1)
        holder = draw_alternatives(self._explorers, game.params, self._alternatives)
        if holder == NO_HOLDER:
            return
        buffer = alternatives.sample_buffer
        for index, sample in enumerate(buffer.samples[: buffer.count]):
            game.restore_snapshot(snapshot)
            force_pass(self._explorers, holder, alternatives.actions[index:])
            if (label := self._play_until_settled(holder)) is not None:
                yield build_trial(sample, label)
        game.restore_snapshot(snapshot)
        game.run(1)

    def _play_until_settled(self, holder: int) -> KickLabel | None:
        """Return None if the ball is lost before the kick: the planner has that risk already."""
        labelers, passers = allocate_records(OutcomeLabeler), self._explorers[holder:]
        passers[0].sample_buffer.count = 0
        player_index = get_player_index(self._side, get_unum(holder))
        for cycle in range(TRIAL_CYCLES):
            self._game.run(1)
            index = _find_label(labelers, self._game.params, self._percepts, passers, player_index)
            if index >= 0:
                label = labelers[0].labels[index]
                return None if label.outcome == PassOutcome.VOID else label
            if index == NOT_PLAYED and cycle + 1 >= MAX_KICKS:
                break
        return None


@compiled
def _find_label(
    labelers: Array[OutcomeLabeler],
    params: Array[Params],
    percepts: Array[Percept],
    passers: Array[ExploringPlayer],
    player_index: int,
) -> int:
    """Process one cycle. Return the index of the settled label of the passer's first sample."""
    labeler, buffer = labelers[0], passers[0].sample_buffer
    update_labeler(labeler, params[0].server, percepts[0])
    if buffer.count == 0:
        return NOT_PLAYED
    for index, label in enumerate(labeler.labels[: labeler.settled_count]):
        if label.player_index == player_index and label.time == buffer.samples[0].time:
            return index
    return PENDING
