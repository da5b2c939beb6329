"""`formica retrain`: collect a team's passes and learn its pass rules."""

import json
from pathlib import Path
from typing import Annotated

from typer import Option

from arena.cli import _options as options
from arena.cli._options import MAX_TRIALS, show_progress
from arena.cli.collect import RecordedSeedOption
from arena.series.server import Kind as ServerKind
from arena.series.server import find_rcssserver
lazy from agents.trainer.scenario import COUNTERFACTUAL_SCENARIO, MATCH_SCENARIO
lazy from arena.executors import ExecutorConfig
lazy from arena.pass_training.collection_config import CollectionConfig
lazy from arena.pass_training.retraining import TrialCounts, format_summary, retrain_rules
lazy from arena.series.team_specs import parse_team_spec
lazy from arena.training_matches import DEFAULT_OPPONENTS, load_team_spec
lazy from learning.rules.rulelist import claim_rule_file

DEFAULT_MATCH_PASSES = 1200


def command(
    out: Annotated[Path, Option(help="The rule file to write.")],
    trials: Annotated[
        int, Option("-n", "--trials", min=100, max=MAX_TRIALS, help="Counterfactual passes.")
    ] = 100_000,
    match_passes: Annotated[
        int | None,
        Option(min=0, max=MAX_TRIALS, help="Match passes to calibrate to: 1200 with --opponent."),
    ] = None,
    held_out: Annotated[
        int, Option(min=0, max=MAX_TRIALS, help="Further match passes, to evaluate the rules on.")
    ] = 0,
    server: ServerKind = ServerKind.RCSSSERVER,
    team: options.TeamOption = "formica",
    opponent: Annotated[
        list[str] | None,
        Option(help="A start command for those matches; repeat it. Else the team plays itself."),
    ] = None,
    pool: options.PoolOption = None,
    data: Annotated[Path | None, Option(help="A directory to keep and resume tables in.")] = None,
    seed: RecordedSeedOption = None,
    jobs: options.JobsOption = None,
    scheduler: options.SchedulerOption = None,
    open_network: options.OpenNetworkOption = False,
    as_json: options.JsonOption = False,
) -> None:
    """Collect passes with the current team, and learn its pass rules."""
    counterfactuals = CollectionConfig(
        COUNTERFACTUAL_SCENARIO,
        team=team,
        pool=tuple(map(load_team_spec, pool or DEFAULT_OPPONENTS)),
        executor=ExecutorConfig(jobs, scheduler),
    )
    specs = [parse_team_spec(command) for command in opponent or ()]
    matches = [
        CollectionConfig(MATCH_SCENARIO, server, team, spec, None, 0.0, open_network)
        for spec in (specs or (None,))
    ]
    if match_passes is None:
        match_passes = DEFAULT_MATCH_PASSES if specs else 0
    if server == ServerKind.RCSSSERVER and (match_passes or held_out):
        find_rcssserver()  # now, rather than after the counterfactual passes
    counts = TrialCounts(trials, match_passes, held_out)
    with claim_rule_file(out, counterfactuals.load_team().files[:1]), show_progress() as bar:
        summary = retrain_rules(counterfactuals, matches, counts, out, data, seed, bar)
    print(json.dumps(summary) if as_json else "\n".join(format_summary(summary)))
