"""`formica train`: learn a rule list from a table, or evaluate an existing one."""

import json
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

from typer import Argument, Option
lazy from rich.console import Console
lazy from rich.progress import Progress

from arena.cli._options import JsonOption
from learning.errors import InputError
from learning.rules.settings import parse_settings
lazy from agents.player.loaders.retired_features import load_retired_features
lazy from agents.player.team import RULES_DIRECTORY, list_presets
lazy from arena.report.rule_report import claim_rule_report, write_rule_report
lazy from learning.rules.dataset import Dataset
lazy from learning.rules.evaluation import (
    compute_baseline_auc,
    evaluate_rules,
    read_table_for_rules,
    split_held_out_rows,
)
lazy from learning.rules.evidence import RowSource, build_evidence_table
lazy from learning.rules.formatting import escape_unprintable, format_summary
lazy from learning.rules.overlap import read_held_out_table
lazy from learning.rules.readers.table_reader import ReadOptions, read_table
lazy from learning.rules.rulelist import RuleList, claim_rule_file
lazy from learning.rules.training import Experiment, split_folds


def command(
    file: Annotated[Path, Argument(help="A table in CSV, ARFF or Parquet.")],
    out: Annotated[Path | None, Option(help="Save the rules to this YAML file.")] = None,
    preset: Annotated[str, Option(help="default (our Ant-Miner), paper or c45.")] = "default",
    assignments: Annotated[
        list[str] | None,
        Option("--set", metavar="NAME=VALUE", help="Change a setting, such as max_rules=30."),
    ] = None,
    cv: Annotated[int | None, Option(min=2, help="Cross-validate in this many folds.")] = None,
    test: Annotated[Path | None, Option(help="Evaluate the rules on this held-out table.")] = None,
    hold_out: Annotated[
        float | None,
        Option(metavar="FRACTION", help="Instead of --test, hold out this fraction of the rows."),
    ] = None,
    rule_file: Annotated[
        str | None,
        Option(
            "--rules",
            metavar="FILE",
            help="Do not learn: evaluate this rule file, or the shipped learned or margin.",
        ),
    ] = None,
    html: Annotated[
        Path | None, Option(help="Write this page, and its SVG figures and LaTeX table beside it.")
    ] = None,
    baseline: Annotated[
        bool, Option("--baseline", help="With --test, evaluate gradient-boosted trees too.")
    ] = False,
    target: Annotated[
        str | None, Option(help="The class whose probability matters; Success if there is one.")
    ] = None,
    class_column: Annotated[
        str | None, Option("--class", help="The class column, if it is not the last.")
    ] = None,
    ignore: Annotated[
        list[str] | None, Option(help="A column, or a pattern such as 'id_*', to omit.")
    ] = None,
    nominal: Annotated[
        list[str] | None, Option(help="A column, or a pattern, whose numbers are categories.")
    ] = None,
    decimal_comma: Annotated[
        bool | None,
        Option(
            "--decimal-comma/--decimal-point",
            help="The decimal mark. The other mark separates thousands.",
            show_default=False,
        ),
    ] = None,
    seed: Annotated[int, Option(min=0, max=2**32 - 1, help="Seeds the ants and the folds.")] = 0,
    as_json: JsonOption = False,
) -> None:
    """Learn IF ... THEN rules from a table, and evaluate their probabilities."""
    _check_held_out_options(test, hold_out, baseline)
    if rule_file and (out or cv or assignments or hold_out or preset != "default"):
        raise InputError(
            "--rules learns nothing, so it takes no --out, --cv, --set, --preset or --hold-out"
        )
    decimal = {True: ",", False: ".", None: None}[decimal_comma]
    options = ReadOptions(class_column, ignore or (), nominal or (), decimal)
    settings, console = parse_settings(preset, assignments or ()), Console(stderr=True)
    inputs = [path for path in (file, test) if path]
    with ExitStack() as stack:
        if out:
            stack.enter_context(claim_rule_file(out, inputs))
        if html:
            stack.enter_context(claim_rule_report(html, inputs))
        progress = Progress(console=console, transient=True, disable=not console.is_terminal)
        title = "Evaluating" if rule_file else "Learning (the first run also compiles)"
        task = stack.enter_context(progress).add_task(title, total=None)

        data, rules = _read_inputs(file, options, rule_file)
        held_out = read_held_out_table(test, data, decimal) if test else None
        if hold_out:
            data, held_out = split_held_out_rows(data, hold_out, seed)
        if rules:
            metrics, source = evaluate_rules(rules, data, held_out, target)
            if baseline and held_out:
                auc = compute_baseline_auc(data, held_out, metrics["target"], seed)
                metrics["baseline_auc"] = metrics["test"]["baseline_auc"] = auc
        else:
            experiment = Experiment(data, settings, target, seed)
            rules = experiment.fit_rules(lambda x: progress.update(task, total=1, completed=x))
            if out:
                rules.save(out)
            if held_out:
                experiment.test_rules(rules, held_out, baseline)
            if cv:
                folds = split_folds(data, cv, seed)
                experiment.cross_validate(progress.track(folds, cv, description="Cross-validating"))
            metrics, source = experiment.metrics, RowSource.TRAINING

        if held_out:
            table = build_evidence_table(rules, metrics["target"], held_out, RowSource.TEST, [data])
        else:
            table = build_evidence_table(rules, metrics["target"], data, source)
        lines = list(format_summary(table, metrics))
        if html:
            provenance = {"Rules": Path(rule_file).name} if rule_file else {"Learner": preset}
            provenance |= _describe_rows(file, data, test, held_out)
            provenance |= {} if rule_file else {"Seed": str(seed)}
            metrics["files"] = list(map(str, write_rule_report(html, table, metrics, provenance)))
            lines.append(f"Wrote {', '.join(metrics['files'])}")
    text = "\n".join(map(escape_unprintable, lines))
    print(json.dumps(metrics | table.serialize()) if as_json else text)


def _check_held_out_options(test: Path | None, hold_out: float | None, baseline: bool) -> None:
    if hold_out is not None and not 0 < hold_out < 1:
        raise InputError(f"--hold-out must be above 0 and below 1, not {hold_out:g}")
    if test and hold_out:
        raise InputError("--test and --hold-out both supply the held-out rows: give one")
    if baseline and not (test or hold_out):
        raise InputError("--baseline needs a held-out table; name one with --test")


def _read_inputs(
    file: Path, options: ReadOptions, rule_file: str | None
) -> tuple[Dataset, RuleList | None]:
    """Return the table, and the rules of `rule_file`, which is a path or a shipped list's name."""
    if not rule_file:
        return read_table(file, options), None
    is_shipped = not Path(rule_file).is_file() and rule_file in list_presets(RULES_DIRECTORY)
    rules = RuleList.load(RULES_DIRECTORY / f"{rule_file}.yaml" if is_shipped else rule_file)
    return read_table_for_rules(file, options, rules, load_retired_features())


def _describe_rows(
    file: Path, data: Dataset, test: Path | None, held_out: Dataset | None
) -> dict[str, str]:
    """Return the name and size of each table, by its label on the page."""
    description = {"Table": f"{len(data)} rows of {file.name}"}
    if held_out:
        description["Held out"] = f"{len(held_out)} rows of {(test or file).name}"
    return description
