"""`formica reproduce`: a paper's experiments, with its results beside ours."""

import json
from functools import partial
from typing import Annotated, Literal

from typer import Option, Typer

from arena.cli import _options as options
from arena.cli._options import MAX_TRIALS, show_progress
from arena.series.server import Kind as ServerKind
from learning.errors import InputError
from learning.yaml_values import check_keys
lazy from agents.strategy.models.pass_features import FEATURE_NAMES
lazy from agents.strategy.models.view_features import VIEW_FEATURE_NAMES
lazy from arena.coach_experiments.ablation import ARMS, AblationDesign, run_ablation
lazy from arena.coach_experiments.automaton_identification import identify_automaton
lazy from arena.coach_experiments.formatting import format_coach_results
lazy from arena.coach_experiments.opponents import AUTOMATA, OPPONENTS
lazy from arena.executors import ExecutorConfig
lazy from arena.pass_training.collection_config import CollectionConfig
lazy from arena.pass_training.receiver_choice import ReceiverChoiceConfig
lazy from arena.pass_training.reproduction import evaluate_forced_passes, evaluate_match_passes
lazy from arena.pass_training.reproduction_format import format_tables
lazy from arena.series import isolation
lazy from arena.series.server import find_rcssserver
lazy from arena.series.team_specs import parse_team_spec
lazy from arena.training_matches import resolve_team_name

command = Typer(no_args_is_help=True, help="Rerun a paper's experiments, beside its results.")


@command.command()
def passes(
    trials: Annotated[
        int, Option("-n", "--trials", min=100, max=MAX_TRIALS, help="For training, and each test.")
    ] = 5000,
    matches: Annotated[int, Option(min=0, max=1000, help="For each row of Table 2.")] = 15,
    attributes: Annotated[
        Literal["paper", "all"], Option(help="The paper's 174, or those of the pass as well.")
    ] = "paper",
    server: ServerKind = ServerKind.EMBEDDED,
    opponent: options.OpponentOption = None,
    seed: options.SeedOption = 0,
    open_network: options.OpenNetworkOption = False,
    as_json: options.JsonOption = False,
) -> None:
    """Pass evaluation with Ant-Miner: Tables 1 and 2."""
    spec = parse_team_spec(opponent) if opponent else None
    forced = CollectionConfig(server=server, open_network=open_network)
    in_matches = ReceiverChoiceConfig(server=server, opponent=spec, open_network=open_network)
    names, table2 = VIEW_FEATURE_NAMES if attributes == "paper" else FEATURE_NAMES, {}
    with show_progress() as bar:
        table1, rule_lists = evaluate_forced_passes(forced, names, trials, seed, bar)
        if matches:
            table2 = evaluate_match_passes(in_matches, rule_lists["paper"], matches, seed, bar)
    results = {"server": server, "attributes": len(names), "matches": matches}
    results |= {"table1": table1, "table2": table2}
    print(json.dumps(results) if as_json else "\n".join(format_tables(results)))


@command.command()
def coach(
    matches: Annotated[int, Option("-n", "--matches", min=1, max=10_000, help="Per row.")] = 10,
    opponent: Annotated[
        list[str] | None, Option(help="A static team or an automaton; all by default.")
    ] = None,
    arm: Annotated[
        list[str] | None, Option(help="learning, one-state, no-advice or no-coach; all by default.")
    ] = None,
    tour: Annotated[
        int, Option(min=1, help="Consecutive matches over which the coach keeps its knowledge.")
    ] = 1,
    scouting: Annotated[
        int, Option(min=0, max=100, help="Matches that it only observes, before each tour.")
    ] = 0,
    team: options.TeamOption = "formica",
    server: Annotated[
        ServerKind, Option(help="rcssserver plays each automaton once, to identify it.")
    ] = ServerKind.EMBEDDED,
    seed: options.SeedOption = 0,
    jobs: options.JobsOption = None,
    open_network: options.OpenNetworkOption = False,
    as_json: options.JsonOption = False,
) -> None:
    """The game-theoretic coach: Table 1, against static teams and hidden automata."""
    valid = OPPONENTS if server == ServerKind.EMBEDDED else tuple(AUTOMATA)
    opponents, arms = dict.fromkeys(opponent or valid), dict.fromkeys(arm or ARMS)
    check_keys(opponents, valid, "--opponent")
    check_keys(arms, ARMS, "--arm")
    tour_count, remainder = divmod(matches, tour)
    if remainder:
        raise InputError(f"--matches: {matches} is not a whole number of tours of {tour}")
    team = resolve_team_name(team)
    design = AblationDesign(team, [*opponents], [*arms], tour_count, tour, scouting, seed)
    if server == ServerKind.EMBEDDED:
        with show_progress() as bar:
            results = run_ablation(design, ExecutorConfig(jobs), bar)
    else:
        find_rcssserver()
        identify = partial(isolation.call, identify_automaton, private=not open_network)
        results = {"recoveries": [identify(team, name, seed, open_network) for name in opponents]}
    print(json.dumps(results) if as_json else "\n".join(format_coach_results(results)))
