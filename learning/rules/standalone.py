"""Rules as they are shown: each with its tightened terms and the earlier rules that overrule it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

import numpy as np

from learning.rules.dataset import Dataset, IntArray
from learning.rules.inheritance import TightCondition, TightTerm, tighten_rules
from learning.rules.rule import Rule, Term
from learning.rules.rulelist import RuleList
from learning.rules.scoring import add_combined_columns, match_conditions

MAX_UNNAMED_FRACTION = 0.05  # of the rows that satisfy a rule's terms and get no named exception
MIN_EVIDENCE_ROWS = 60  # if none of so many is an exception, under 5% are, with 95% confidence
MIN_RANGE_LENGTH = 3  # consecutive rule numbers that are written as a range
UNREACHABLE_NOTE = "never applies: earlier rules take all its rows"

type _MatchedTable = tuple[Dataset, IntArray]  # with the index of the rule that each row gets


@dataclass(frozen=True)
class StandaloneRule:
    """A rule that reads correctly outside its list. Rule numbers start at 1."""

    number: int
    rule: Rule
    condition: TightCondition
    exceptions: tuple[int, ...]  # the numbers of the earlier rules that the text names
    unnamed_fraction: float = 0.0  # of the remaining rows, which other earlier rules take
    taken_rows: dict[int, float] = field(default_factory=dict)  # by the number of any earlier rule

    def format_exceptions(self) -> str:
        """Return a clause such as "unless rule 3, 7-9", or "" if the terms alone are exact."""
        if self.condition.is_unreachable:
            return f"({UNREACHABLE_NOTE})"
        if not self.condition.terms:
            return ""
        clause = f"unless rule {format_numbers(self.exceptions)}" if self.exceptions else ""
        if not self.unnamed_fraction:
            return clause
        percent = "under 1%" if self.unnamed_fraction < 0.01 else f"{self.unnamed_fraction:.0%}"
        return f"{clause} (others take {percent})" if clause else f"(earlier rules take {percent})"

    def __str__(self) -> str:
        condition = " AND ".join(map(format_term, self.condition.terms))
        text = f"IF {condition} THEN {self.rule.then}" if condition else f"ELSE {self.rule.then}"
        return f"{text} {self.format_exceptions()}".removesuffix(" ")


def make_standalone_rules(rules: RuleList, tables: Sequence[Dataset] = ()) -> list[StandaloneRule]:
    """Return each rule with what it inherits.

    Without `tables`, the result is exact on any row. With them it is exact on their rows, and
    shorter for a rule whose terms MIN_EVIDENCE_ROWS of them satisfy.
    """
    tables = [add_combined_columns(table, rules.used_combined) for table in tables]
    complete_columns = {name for name in rules.term_columns if _is_complete(name, tables)}
    conditions = tighten_rules(rules.rules, complete_columns)
    own_terms = [rule.terms for rule in rules.rules]
    matches = [(table, match_conditions(own_terms, table)) for table in tables]
    return [
        _describe_rule(number, rule, condition, matches)
        for number, (rule, condition) in enumerate(zip(rules.rules, conditions, strict=True), 1)
    ]


def format_term(term: TightTerm) -> str:
    """Return `term` as text, with the missing value that an inherited term may allow."""
    if term.above >= term.at_most:
        return f"{term.column} is missing"
    text = Term.__str__(term)
    return f"({text} or missing)" if term.allows_missing else text


def format_numbers(numbers: Iterable[int]) -> str:
    """Return ascending `numbers` with runs as ranges, such as "1, 2, 5-9"."""
    runs = groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])
    parts = []
    for run in ([str(number) for _, number in pairs] for _, pairs in runs):
        parts += [f"{run[0]}-{run[-1]}"] if len(run) >= MIN_RANGE_LENGTH else run
    return ", ".join(parts)


def _is_complete(column: str, tables: Sequence[Dataset]) -> bool:
    """Return whether `column` is never missing. Minus infinity satisfies no term either."""
    return bool(tables) and all((t.get_column(column).values > -np.inf).all() for t in tables)


def _describe_rule(
    number: int, rule: Rule, condition: TightCondition, matches: Sequence[_MatchedTable]
) -> StandaloneRule:
    """Omit the added terms and the exceptions that enough rows show to be needless."""
    exceptions = tuple(index + 1 for index in condition.overlaps)
    added_terms = condition.terms[len(rule.terms) :]
    if condition.is_unreachable or not (exceptions or added_terms):
        return StandaloneRule(number, rule, condition, exceptions)
    counts, fraction = _count_rows(condition.terms, matches), 0.0
    taken_rows = Counter({key: count for key, count in counts.items() if key != number})
    if counts.total() >= MIN_EVIDENCE_ROWS:
        for term in reversed(added_terms):
            others = tuple(other for other in condition.terms if other != term)
            if others and _count_rows(others, matches) == counts:
                condition = replace(condition, terms=others)
        exceptions, fraction = _select_exceptions(taken_rows, counts[number])
    return StandaloneRule(number, rule, condition, exceptions, fraction, dict(taken_rows))


def _count_rows(terms: Sequence[TightTerm], matches: Sequence[_MatchedTable]) -> Counter[int]:
    """Return the weight of the rows that satisfy `terms`, by the number of the rule they get."""
    counts = Counter[int]()
    for data, rule_indices in matches:
        rows = np.arange(len(data))
        for term in terms:
            column = data.get_column(term.column).take(rows)
            satisfies = column.satisfies(term)
            if term.allows_missing:
                satisfies |= ~column.satisfies(Term(term.column))
            rows = rows[satisfies]
        weights = np.bincount(rule_indices[rows], data.get_weights()[rows])
        counts.update({int(index) + 1: weights[index].item() for index in np.flatnonzero(weights)})
    return counts


def _select_exceptions(
    taken_rows: Counter[int], kept_count: float
) -> tuple[tuple[int, ...], float]:
    """Return the fewest rules that leave at most MAX_UNNAMED_FRACTION, and what they leave."""
    named, unnamed_count = taken_rows.most_common(), 0.0
    while named:
        count = unnamed_count + named[-1][1]
        if count > MAX_UNNAMED_FRACTION * (kept_count + count):
            break
        named.pop()
        unnamed_count = count
    fraction = unnamed_count / (kept_count + unnamed_count) if unnamed_count else 0.0
    return tuple(sorted(number for number, _ in named)), fraction
