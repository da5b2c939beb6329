"""`formica tune`: optimise a team's tactics and formation."""

import json
import shlex
from pathlib import Path
from typing import Annotated

from typer import Option

from arena.cli import _options as options
from learning.errors import InputError
from learning.yaml_files import YAML_SUFFIXES
lazy from arena.executors import ExecutorConfig
lazy from arena.series.team_specs import get_team
lazy from arena.training_matches import DEFAULT_OPPONENTS, list_team_files, load_team_spec
lazy from arena.tuning.search import SearchConfig, claim_search_outputs, tune_tactics
lazy from arena.tuning.search_space import DEFAULT_SPACE_PATH, read_space


def command(
    out: Annotated[
        Path, Option(help="The team file to write. Repeat the command to resume or extend it.")
    ] = Path("tuned.yaml"),
    team: options.TeamOption = "formica",
    pool: options.PoolOption = None,
    space: Annotated[
        Path | None, Option(help="The tactics to search, as in arena/tuning/space.yaml.")
    ] = None,
    generations: Annotated[int, Option(min=1, max=10_000, help="Of CMA-ES, in total.")] = 10,
    population: Annotated[int, Option(min=4, max=10_000, help="Trials in a generation.")] = 84,
    seconds: Annotated[int, Option(min=5, max=300, help="Of a trial; 300 is a half.")] = 300,
    seed: options.SeedOption = 0,
    jobs: options.JobsOption = None,
    scheduler: options.SchedulerOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Search for better tactics and a better formation, against a pool of teams."""
    spec, opponents = load_team_spec(team), [*map(load_team_spec, pool or DEFAULT_OPPONENTS)]
    if out.suffix.lower() not in YAML_SUFFIXES:
        raise InputError(f"{out}: a team file is YAML, so --out must end in .yaml")
    if population < (minimum := 2 * len(opponents)):
        raise InputError(f"--population must be {minimum} or more: two for each opponent")
    space_path = space or DEFAULT_SPACE_PATH
    ranges = read_space(space_path, get_team(spec).config.tactics)
    search = SearchConfig(spec, opponents, ranges, population, seconds, seed)
    inputs = [space_path, *list_team_files([spec, *opponents])]
    with claim_search_outputs(out, inputs), options.show_progress() as bar:
        summary = tune_tactics(search, generations, out, ExecutorConfig(jobs, scheduler), bar)
    test = shlex.join(["formica", "match", "--team", str(out), "--baseline", team])
    means = " ".join(f"{goals:+.2f}" for goals in summary["goals_by_generation"])
    text = f"Goal difference in a trial, by generation: {means}\nWrote {out}. Test it: {test}"
    print(json.dumps(summary) if as_json else text)
