"""The table that a paper prints: each rule with its rows, its rate and a 95% interval."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from statistics import NormalDist
from typing import Any, NamedTuple

from learning.rules.dataset import Dataset
from learning.rules.rulelist import RuleList
from learning.rules.scoring import match_rules
from learning.rules.standalone import StandaloneRule, format_term, make_standalone_rules

Z_SCORE = NormalDist().inv_cdf(0.975)  # of a two-sided 95% interval


class RowSource(StrEnum):
    """Which rows the rates come from. A value is also the JSON key of the scores on those rows."""

    TEST = auto()
    TRAINING = auto()
    TABLE = auto()  # with an existing rule file, whose training rows are unknown

    @property
    def label(self) -> str:
        """The name of the rows in a heading."""
        names = {RowSource.TEST: "held-out", RowSource.TABLE: "table's"}
        return f"{names.get(self, self.value)} rows"

    @property
    def caveat(self) -> str:
        """A sentence on how far figures from these rows can be trusted, or ""."""
        if self == RowSource.TRAINING:
            return "The rules were learned from these rows, so the figures are optimistic."
        if self == RowSource.TABLE:
            return "These rows are held out only if the rules were not learned from them."
        return ""


class RuleEvidence(NamedTuple):
    """A rule, and the rows for which it is the first to match. Counts are sums of row weights."""

    standalone: StandaloneRule
    probability: float  # that the rule gives the target class
    class_counts: dict[str, float]
    row_count: float
    rate: float | None  # of the target class; None without rows
    interval: tuple[float, float] | None

    def serialize(self) -> dict[str, Any]:
        """Return an item of the JSON list `rule_table`."""
        standalone, rule = self.standalone, self.standalone.rule
        return {
            "number": standalone.number,
            "text": str(standalone),
            "if": list(map(format_term, standalone.condition.terms)),
            "then": rule.then,
            "unless": standalone.exceptions,
            "taken_rows": standalone.taken_rows,
            "odds": dict(rule.odds),
            "support": rule.support,
            "rows": self.row_count,
            "class_rows": self.class_counts,
            "rate": self.rate,
            "interval": self.interval,
        }


@dataclass(frozen=True)
class EvidenceTable:
    """The evidence for each of `rules`, for the class `target`."""

    rules: RuleList
    target: str
    source: RowSource
    entries: Sequence[RuleEvidence]

    def serialize(self) -> dict[str, Any]:
        """Return the JSON keys `rule_table`, `rule_table_source` and `combined`."""
        return {
            "rule_table": [entry.serialize() for entry in self.entries],
            "rule_table_source": self.source,
            "combined": {each.name: each.format_formula() for each in self.rules.used_combined},
        }


def build_evidence_table(
    rules: RuleList,
    target: str,
    data: Dataset,
    source: RowSource,
    other_tables: Sequence[Dataset] = (),
) -> EvidenceTable:
    """Count each rule's rows in `data`. The rules' texts are also exact on `other_tables`."""
    counts = data.count_classes(match_rules(rules, data), len(rules.rules)).tolist()
    standalone_rules, entries = make_standalone_rules(rules, [data, *other_tables]), []
    for standalone, row in zip(standalone_rules, counts, strict=True):
        class_counts = dict(zip(data.classes, map(_simplify_count, row), strict=True))
        row_count, target_count = _simplify_count(sum(row)), class_counts.get(target, 0)
        rate = target_count / row_count if row_count else None
        interval = compute_wilson_interval(target_count, row_count) if row_count else None
        probability = standalone.rule.odds.get(target, 0.0)
        entries.append(
            RuleEvidence(standalone, probability, class_counts, row_count, rate, interval)
        )
    return EvidenceTable(rules, target, source, entries)


def compute_wilson_interval(count: float, total: float) -> tuple[float, float]:
    """Return Wilson's 95% interval of the proportion `count / total`. `total` is positive."""
    centre, scale = count + Z_SCORE**2 / 2, total + Z_SCORE**2
    half_width = Z_SCORE * math.sqrt(max(0, count * (total - count)) / total + Z_SCORE**2 / 4)
    low = (centre - half_width) / scale if count > 0 else 0.0
    return low, (centre + half_width) / scale if count < total else 1.0


def _simplify_count(weight: float) -> float:
    return int(weight) if weight.is_integer() else weight
