"""CMA-ES over the tactics, with a checkpoint after each generation."""

import contextlib
import importlib.metadata
import os
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import yaml
lazy import cma

from agents.player.team import TEAM_FORMAT, list_presets
from arena.executors import ExecutorConfig, ProgressFactory
from arena.series.models import SEED_LIMIT
from arena.series.team_specs import TeamSpec
from arena.training_matches import compute_code_digest, open_match_executor, play_warm_up_match
from arena.tuning import checkpoint, fitness
from arena.tuning.fitness import TrialResult, TuningTrial
from arena.tuning.search_space import SearchSpace, decode_tactics
from arena.value_training.samples import extract_samples
from learning.files import write_text
from learning.outputs import claim_output
from learning.yaml_files import read_yaml

HEADING = "# From formica tune"
SAMPLING_LIBRARIES = ("cma", "numpy")  # a resumed search must draw the points that were scored


@dataclass(frozen=True)
class SearchConfig:
    """Everything that determines the points that a search draws, and their scores."""

    team: TeamSpec
    pool: list[TeamSpec]
    space: SearchSpace
    population: int
    seconds: int  # of a trial
    seed: int

    def build_metadata(self) -> dict[str, Any]:
        """Return, as JSON values, everything that a checkpoint's results depend on."""
        versions = [f"{name}=={importlib.metadata.version(name)}" for name in SAMPLING_LIBRARIES]
        return {
            "team": self.team.team,
            "pool": [opponent.team for opponent in self.pool],
            "population": self.population,
            "seconds": self.seconds,
            "seed": self.seed,
            "code": " ".join([compute_code_digest(), *versions]),
            "teams": [spec.fingerprint for spec in (self.team, *self.pool)],
            "space": {name: list(bounds) for name, bounds in self.space.items()},
        }


@contextlib.contextmanager
def claim_search_outputs(out: Path, inputs: Sequence[Path]) -> Iterator[None]:
    """Lock the team file `out` and its checkpoint, as `claim_output` does."""
    checkpoint_path = out.with_suffix(checkpoint.SUFFIX)
    with (
        claim_output(out, "a team file as formica tune writes it", _is_tuned_team, inputs),
        claim_output(checkpoint_path, "a tuning checkpoint", checkpoint.read_checkpoint, inputs),
    ):
        yield


def tune_tactics(
    search: SearchConfig, generations: int, out: Path, workers: ExecutorConfig, bar: ProgressFactory
) -> dict[str, Any]:
    """Write the tuned team to `out`. Resuming replays the stored results through the optimiser."""
    checkpoint_path, metadata = out.with_suffix(checkpoint.SUFFIX), search.build_metadata()
    history = checkpoint.load_history(checkpoint_path, metadata)
    optimiser = _create_optimiser(search)
    progress = bar("Trials", generations * search.population)

    def report_progress(finished_count: int) -> None:
        progress(len(history) * search.population + finished_count)

    extract_samples(play_warm_up_match())
    with open_match_executor(fitness.play_trial, workers) as executor:
        for generation in range(generations):
            points = optimiser.ask()
            trials = list(_generate_trials(search, generation, points))
            if generation == len(history):
                history.append(executor.map_jobs(trials, report_progress))
                checkpoint.write_checkpoint(checkpoint_path, metadata, history)
            optimiser.tell(points, list(-_compute_relative_scores(trials, history[generation])))
    tactics = decode_tactics(search.space, optimiser.mean)
    _write_team(out, search, generations, tactics)
    goals = [round(float(np.mean([result.goals for result in row])), 2) for row in history]
    return {"out": str(out), "tactics": tactics, "goals_by_generation": goals[:generations]}


def _create_optimiser(search: SearchConfig) -> Any:
    with warnings.catch_warnings(action="ignore"):  # importing cma warns without Matplotlib
        strategy_class = cma.CMAEvolutionStrategy
    rng = np.random.default_rng(search.seed)
    options = {
        "popsize": search.population,
        "CMA_diagonal": True,  # trials are too few and too noisy to estimate interactions
        "randn": lambda *shape: rng.standard_normal(shape),
        "seed": np.nan,  # leaves NumPy's global generator alone
        "verbose": -9,  # no output and no log files
    }
    return strategy_class(np.zeros(len(search.space)), 1.0, options)


def _generate_trials(search: SearchConfig, generation: int, points: Any) -> Iterator[TuningTrial]:
    rng = np.random.default_rng([search.seed, generation])
    for index, seed in enumerate(rng.choice(SEED_LIMIT, len(points), replace=False).tolist()):
        tactics = tuple(decode_tactics(search.space, points[index]).items())
        opponent = search.pool[index % len(search.pool)]
        yield TuningTrial(search.team, tactics, opponent, seed, search.seconds)


def _compute_relative_scores(trials: list[TuningTrial], results: list[TrialResult]) -> np.ndarray:
    """Return each score minus the mean of the trials against the same opponent."""
    scores = np.array([result.score for result in results])
    _, groups = np.unique([str(trial.opponent.team) for trial in trials], return_inverse=True)
    return scores - (np.bincount(groups, scores) / np.bincount(groups))[groups]


def _is_tuned_team(path: Path) -> bool:
    """Return whether `path` has the heading of `_write_team`, and no keys that a user added."""
    has_generated_keys = read_yaml(path, TEAM_FORMAT).keys() == {"base", "tactics"}
    return has_generated_keys and path.read_bytes().startswith(HEADING.encode())


def _write_team(out: Path, search: SearchConfig, generations: int, tactics: object) -> None:
    name = str(search.team.team)
    base = name if name in list_presets() else os.path.relpath(name, out.parent.resolve())
    trials = f"{generations} generations of {search.population} trials"
    document = {"format": TEAM_FORMAT, "base": base, "tactics": tactics}
    heading = f"{HEADING}: {trials}, seed {search.seed}.\n"
    write_text(out, heading + yaml.safe_dump(document, sort_keys=False))
