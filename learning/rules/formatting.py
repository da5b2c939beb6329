"""Rules and their scores as text for a terminal."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from learning.rules.combined import CombinedAttribute
from learning.rules.evidence import EvidenceTable, RowSource, RuleEvidence
from learning.rules.scoring import CalibrationBin

BAR_WIDTH = 40
LINE_WIDTH = 100  # of a formula
SCORE_TITLES = {
    "training": "On the training rows",
    "table": "On the table's rows",
    "cv": "Cross-validated",
    "test": "Held out",
}
FORMULA_NOTES = {  # by the notation that they explain
    "soft_min(": "soft_min(a, b, ...) is -log(exp(-a) + exp(-b) + ...).",
    "clamp(": "clamp(x, a, b) limits x to the range from a to b.",
    " ?? ": "(x ?? a) is x, or a where x is missing.",
}


def format_rule_table(table: EvidenceTable, is_focused: bool = True) -> Iterator[str]:
    """Yield the combined attributes and the rules. Unless `is_focused`, odds are of `then`."""
    combined, source = table.rules.used_combined, table.source
    for attribute in combined:
        yield from _wrap_formula(str(attribute))
    if combined:
        yield from (*list_formula_notes(combined), "")
    odds_class = table.target if is_focused else "the rule's class"
    yield (
        f"Support and odds (of {odds_class}) are the rules' own. "
        f"Rows, rate (of {table.target}) and interval are from the {source.label}."
    )
    if source.caveat:
        advice = " Use --test or --hold-out." if source == RowSource.TRAINING else ""
        yield source.caveat + advice
    yield f"rule support  odds {'rows':>7}  rate 95% interval"
    for entry in table.entries:
        standalone, rule = entry.standalone, entry.standalone.rule
        probability = entry.probability if is_focused else rule.odds.get(rule.then, 0.0)
        evidence = "{:>7} {:>5} {:>12}".format(*format_evidence_cells(entry))
        yield f"{standalone.number:4} {rule.support:7} {probability:5.3f} {evidence}  {standalone}"


def format_evidence_cells(entry: RuleEvidence) -> tuple[str, str, str]:
    """Return the row count, rate and interval of `entry`. The last two are "" without rows."""
    if entry.interval is None:
        return "0", "", ""
    row_count = str(max(1, round(entry.row_count)))
    return row_count, f"{entry.rate:.3f}", "{:.3f}-{:.3f}".format(*entry.interval)


def list_formula_notes(combined: Sequence[CombinedAttribute]) -> list[str]:
    """Return a sentence for each notation in the formulas of `combined` that is not standard."""
    formulas = " ".join(attribute.format_formula() for attribute in combined)
    return [note for notation, note in FORMULA_NOTES.items() if notation in formulas]


def split_addends(formula: str) -> list[str]:
    """Return `formula` cut before each space that precedes a plus or minus operator."""
    return re.split(r"(?= [+-] )", formula)


def _wrap_formula(formula: str) -> list[str]:
    """Return lines of about LINE_WIDTH, broken only before an addend."""
    first, *addends = split_addends(formula)
    lines = [first]
    for addend in addends:
        if len(lines[-1] + addend) > LINE_WIDTH:
            lines.append("   ")
        lines[-1] += addend
    return lines


def format_summary(table: EvidenceTable, metrics: dict[str, Any]) -> Iterator[str]:
    """Yield the rule table, and then lines for the `metrics` of an Experiment."""
    target = metrics["target"]
    yield from format_rule_table(table, metrics["focused"])
    if "fit_seconds" in metrics:
        yield (
            "{rules} rules with {terms} terms from {rows} rows and {attributes} attributes, "
            "for the class column {class_column!r}, in {fit_seconds:.2f} s".format(**metrics)
        )
    yield from (f"Warning: {warning}" for warning in metrics["warnings"])
    yield ""
    sections = [(title, metrics[key]) for key, title in SCORE_TITLES.items() if key in metrics]
    for title, scores in sections:
        yield (
            f"{title}: accuracy {scores['accuracy']:.1%}; odds of {target}: "
            f"AUC {format_auc(scores['auc'])}, calibration error {scores['calibration_error']:.3f}"
        )
    if "baseline_auc" in metrics:
        yield f"Gradient-boosted trees: AUC {format_auc(metrics['baseline_auc'])}"
    title, scores = sections[-1]
    yield f"Calibration of the odds of {target} ({title.lower()})"
    yield from format_calibration(scores["calibration"])


def format_auc(auc: float | None) -> str:
    """Return `auc` to three decimals. It is None if the rows have only one class."""
    return "undefined" if auc is None else f"{auc:.3f}"


def format_calibration(bins: Sequence[dict[str, Any]]) -> Iterator[str]:
    """Yield a bar for the observed fraction of each JSON bin, with a mark at the predicted one."""
    yield f"{'odds':7} {'rows':>7} promised observed  (# observed, | promised)"
    for low, high, row_count, predicted, observed in (CalibrationBin(**item) for item in bins):
        bar = list(("#" * round(observed * BAR_WIDTH)).ljust(BAR_WIDTH + 1, "."))
        bar[round(predicted * BAR_WIDTH)] = "|"
        yield f"{low:.1f}-{high:.1f} {row_count:7} {predicted:8.3f} {observed:8.3f}  {''.join(bar)}"


def escape_unprintable(text: str) -> str:
    """Escape control characters, so that names from a table cannot control the terminal."""
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)
