"""`formica worth`: train the value network."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from arena.cli import _options as options
from learning.outputs import claim_output
lazy from arena.analysis.log_set import LogSet
lazy from arena.executors import ExecutorConfig
lazy from arena.training_matches import DEFAULT_OPPONENTS, list_team_files, load_team_spec
lazy from arena.value_training.samples import extract_samples
lazy from arena.value_training.training import is_network_file, play_games, train_network


def command(
    out: Annotated[Path, Option(help="The YAML file to write.")],
    logs: Annotated[list[Path] | None, Argument(help="Game logs, or directories of them.")] = None,
    matches: Annotated[
        int, Option("-n", "--matches", min=0, max=10_000, help="Matches to play within the pool.")
    ] = 98,
    pool: options.PoolOption = None,
    seed: options.SeedOption = 0,
    jobs: options.JobsOption = None,
    scheduler: options.SchedulerOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Learn the value of a position, from self-play and from any teams' game logs."""
    teams, log_set = [*map(load_team_spec, pool or DEFAULT_OPPONENTS)], LogSet(logs or [])
    inputs = [*log_set.paths, *list_team_files(teams)]
    with claim_output(out, "a worth file", is_network_file, inputs), options.show_progress() as bar:
        logged = [extract_samples(game) for game in log_set.read_games()]
        played = play_games(teams, matches, seed, ExecutorConfig(jobs, scheduler), bar)
        summary = train_network(logged, played, out, seed, bar) | {"skipped": log_set.skipped}
    lines = ["The value network from {positions} positions and {goals} goals is in {out}"]
    if summary["duplicates"]:
        lines.append("Duplicate games left out: {duplicates}")
    if "held_out_explained" in summary:
        lines.append("In held-out games it explains {held_out_explained:.1%} of the variance")
    print(json.dumps(summary) if as_json else "\n".join(lines).format(**summary))
