"""`formica collect`: write passes and their outcomes to a training table."""

import json
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Context, Option

from arena.cli import _options as options
from arena.cli._collect_logs import MAX_UNPLAYED, check_log_options, collect_logs
from arena.series.models import SEED_LIMIT
from arena.series.server import STANDARD_PORT, ServerAddress
from arena.series.server import Kind as ServerKind
from learning.errors import InputError
lazy from agents.trainer.scenario import DEFAULT_SCENARIOS, Scenario, ScenarioType
lazy from arena.executors import ExecutorConfig
lazy from arena.pass_training.collection import collect_table
lazy from arena.pass_training.collection_config import CollectionConfig
lazy from arena.pass_training.trial_table import compute_outcome_fractions
lazy from arena.series.team_specs import parse_team_spec
lazy from arena.training_matches import DEFAULT_OPPONENTS, load_team_spec
lazy from learning.rules.rulelist import RuleList

MAX_PORT = 65535

RecordedSeedOption = Annotated[
    int | None, Option(min=0, max=SEED_LIMIT - 1, help="Default: the recorded seed, or a new one.")
]


def command(
    context: Context,
    out: Annotated[
        Path, Option(help="A .csv or .parquet file: a new one, or one to resume.")
    ] = Path("trials.parquet"),
    trials: Annotated[
        int, Option("-n", "--trials", min=1, max=options.MAX_TRIALS, help="The final row count.")
    ] = 5000,
    scenario: Annotated[
        Literal["paper", "team", "match", "counterfactual"],
        Option(help="The paper's trials, rallies, matches, or decisions replayed from snapshots."),
    ] = "paper",
    server: Annotated[
        ServerKind | None, Option(help="The server to start: embedded, unless -h or -p is given.")
    ] = None,
    host: Annotated[str | None, Option("-h", "--host", help="A running server's host.")] = None,
    port: Annotated[
        int | None, Option("-p", "--port", min=1, max=MAX_PORT - 2, help="Its server::port: 6000.")
    ] = None,
    trainer_port: Annotated[
        int | None, Option(min=1, max=MAX_PORT, help="Its server::coach_port: PORT + 1.")
    ] = None,
    teammates: Annotated[int | None, Option(help="Of the passer: 3, or 10 in full teams.")] = None,
    opponents: Annotated[int | None, Option(help="4, or 11 in full teams.")] = None,
    region: Annotated[
        str | None, Option(metavar="LENGTHxWIDTH", help="In metres, about the centre spot.")
    ] = None,
    team: options.TeamOption = "formica",
    opponent: options.OpponentOption = None,
    rules: Annotated[Path | None, Option(help="A rule file that chooses the passes.")] = None,
    explore: Annotated[
        float | None, Option(min=0, max=1, help="The probability that a chosen pass is replaced.")
    ] = None,
    pool: options.PoolOption = None,
    jobs: options.JobsOption = None,
    scheduler: options.SchedulerOption = None,
    logs: Annotated[
        list[Path] | None,
        Option(metavar="PATH...", help="Take the passes from game logs, or their directories."),
    ] = None,
    more_logs: Annotated[list[Path] | None, Argument(hidden=True, metavar="PATH")] = None,
    team_name: Annotated[
        str | None, Option(metavar="NAME", help="With --logs, only this team's passes.")
    ] = None,
    unplayed: Annotated[
        int,
        Option(min=0, max=MAX_UNPLAYED, help="With --logs, blocked passes to add for each one."),
    ] = 1,
    seed: RecordedSeedOption = None,
    open_network: options.OpenNetworkOption = False,
    as_json: options.JsonOption = False,
) -> None:
    """Collect passes, each with its features and its outcome."""
    check_log_options(context)
    if logs:
        collect_logs([*logs, *(more_logs or ())], out, team_name, unplayed, seed or 0, as_json)
        return
    default = DEFAULT_SCENARIOS[ScenarioType(scenario)]
    layout = Scenario(
        default.type,
        default.teammates if teammates is None else teammates,
        default.opponents if opponents is None else opponents,
        default.region if region is None else _parse_region(region),
    )
    spec = parse_team_spec(opponent) if opponent else None
    rule_list, address = RuleList.load(rules) if rules else None, None
    if (host, port, trainer_port) != (None, None, None):
        if server:
            raise InputError("--server starts a server, -h and -p name a running one: omit either")
        server, port = ServerKind.RCSSSERVER, port or STANDARD_PORT
        address = ServerAddress(host or "localhost", port, trainer_port or port + 1)
    server = server or ServerKind.EMBEDDED
    names = pool or (DEFAULT_OPPONENTS if layout.type == ScenarioType.COUNTERFACTUAL else ())
    config = CollectionConfig(
        layout,
        server,
        team,
        spec,
        rule_list,
        explore,
        open_network,
        address,
        pool=tuple(map(load_team_spec, names)),
        executor=ExecutorConfig(jobs, scheduler),
    )
    with options.show_progress() as bar:
        progress = bar("Trials (a first run compiles)", trials)
        table = collect_table(out, config, trials, seed, progress)
    fractions = compute_outcome_fractions(table.trials)
    if as_json:
        print(json.dumps({"out": str(out), "trials": trials, "seed": table.seed} | fractions))
    else:
        outcomes = ", ".join(f"{name.title()} {value:.1%}" for name, value in fractions.items())
        print(f"{trials} trials in {out}: {outcomes} (seed {table.seed})")


def _parse_region(text: str) -> tuple[float, float]:
    try:
        length, width = map(float, text.lower().split("x"))
    except ValueError:
        raise InputError(f"--region {text!r}: expected metres such as 30x20") from None
    return length, width
