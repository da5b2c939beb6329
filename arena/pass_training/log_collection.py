"""A pass table from game logs: the passes that were played, and blocked ones that were not.

A team plays only passes that it expects to arrive, so its logs say nothing of the hopeless ones
that a planner also generates. Unplayed passes are therefore added where the state at the kick
all but settles the outcome. Rows are selected by that state alone, never by their outcome.
"""

import cmath
import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from agents.game.geometry import Vec
from agents.game.modes import Mode
from agents.game.pass_outcome import PassOutcome
from agents.trainer.pass_samples import PassSample
from agents.trainer.trainer import TRIAL_DTYPE, build_trial
from agents.trainer.trial_monitor import KickLabel
from arena.analysis.game_log import GameLog
from arena.analysis.log_set import LogSet
from arena.analysis.shots import compute_miss_distance
from arena.analysis.touches import Touch, find_stoppages, find_touches
from arena.executors import ProgressCallback
from arena.pass_training import trial_table
from arena.pass_training.collection_config import DIGEST_LIMIT
from arena.pass_training.log_labels import label_kick
from arena.pass_training.logged_state import KickerState, load_kicker_state
from arena.pass_training.pass_inference import compute_pass_velocity, infer_pass
from learning.errors import InputError
from learning.outputs import claim_output
from learning.records import Array, allocate_record

LOG_RECIPE = DIGEST_LIMIT  # the table's `recipe`, which no scenario's digest equals
DRAWS_PER_UNPLAYED_PASS = 10  # the maximum
MAX_TARGET_OFFSET = 20.0  # metres from a teammate, of an unplayed pass


@dataclass(frozen=True)
class LogSelection:
    """Which rows to take from each log."""

    team_name: str | None = None  # as logged; None is both teams
    unplayed_count: int = 1  # the maximum for each played pass
    seed: int = 0

    def find_sides(self, game: GameLog) -> list[int]:
        """Return the sides whose passes count. Raise InputError if the team did not play."""
        sides = [side for side, name in game.names.items() if self.team_name in (None, name)]
        if not sides:
            teams = " and ".join(map(repr, game.names.values()))
            raise InputError(
                f"{game.source}: {self.team_name!r} did not play; the teams are {teams}"
            )
        return sides


@dataclass
class LoggedPasses:
    """The trials of `game_count` games, each an array of one `PassTrial`."""

    game_count: int = 0
    played: list[np.ndarray] = field(default_factory=list)
    unplayed: list[np.ndarray] = field(default_factory=list)
    # Of the played passes that count as blocked, which test that criterion.
    blocked_count: int = 0
    blocked_arrival_count: int = 0


def collect_log_table(
    path: Path, log_set: LogSet, selection: LogSelection, progress: ProgressCallback
) -> LoggedPasses:
    """Write the passes of `log_set` to `path`, which may be an earlier table from logs."""
    trial_table.check_suffix(path)
    passes, rng = LoggedPasses(), np.random.default_rng(selection.seed)
    with claim_output(path, "a pass table from logs", _is_log_table, log_set.paths):
        progress(0)
        for game in log_set.read_games(selection.find_sides, keep_dynamics=True):
            add_game(passes, game, selection, rng)
            progress(passes.game_count + len(log_set.skipped))
        if not passes.played:
            raise InputError(f"no pass in play_on was found in {passes.game_count} logs")
        trials = np.concatenate(passes.played + passes.unplayed, dtype=TRIAL_DTYPE)
        trial_table.write_trials(path, trial_table.TrialTable(trials, LOG_RECIPE, selection.seed))
    return passes


def add_game(
    passes: LoggedPasses, game: GameLog, selection: LogSelection, rng: np.random.Generator
) -> None:
    """Add to `passes` those of `game`, which must have been read with `keep_dynamics`."""
    passes.game_count += 1
    for kick in _find_kicks(game, selection.find_sides(game)):
        states = load_kicker_state(game, kick)
        inferred = infer_pass(states, kick.ball_vel * kick.side / game.ball_decay)
        if not inferred.is_pass or (label := label_kick(game, kick)) is None:
            continue
        passes.played.append(_build_trial(states, inferred.target * kick.side, label))
        if inferred.is_blocked:
            passes.blocked_count += 1
            passes.blocked_arrival_count += int(label.outcome == PassOutcome.ARRIVED)
        passes.unplayed += _draw_blocked_passes(game, states, selection.unplayed_count, rng)


def _find_kicks(game: GameLog, sides: list[int]) -> Iterator[Touch]:
    """Yield the kicks of `sides` in play_on that are not aimed at goal."""
    for touch in find_touches(game, find_stoppages(game)):
        is_kick = touch.command == "kick" and touch.mode == Mode.PLAY_ON and touch.side in sides
        if is_kick and compute_miss_distance(touch, game.ball_decay) is None:
            yield touch


def _draw_blocked_passes(
    game: GameLog, states: Array[KickerState], count: int, rng: np.random.Generator
) -> list[np.ndarray]:
    """Return at most `count` trials of random passes that an opponent blocks."""
    assert game.params is not None
    trials: list[np.ndarray] = []
    label = allocate_record(KickLabel)
    label.outcome = PassOutcome.INTERCEPTED
    for _ in range(DRAWS_PER_UNPLAYED_PASS * count):
        motion_index = int(rng.integers(states[0].reach_model.teammates.count))
        # The square makes short offsets the most frequent, as among the planner's candidates.
        offset = cmath.rect(MAX_TARGET_OFFSET * rng.random() ** 2, math.tau * rng.random())
        vel = compute_pass_velocity(states, game.params, motion_index, offset)
        inferred = infer_pass(states, vel)  # as for a played pass, so that nothing tells them apart
        if inferred.is_pass and inferred.is_blocked:
            trials.append(_build_trial(states, inferred.target, label))
        if len(trials) == count:
            break
    return trials


def _build_trial(states: Array[KickerState], target: Vec, label: KickLabel) -> np.ndarray:
    sample = allocate_record(PassSample)
    sample.features[:], sample.target = states[0].features.row, target
    return build_trial(sample, label)


def _is_log_table(path: Path) -> bool:
    table = trial_table.read_trials(path)
    return table is not None and table.digest == LOG_RECIPE
