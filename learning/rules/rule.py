"""Terms, rules and ordered lists of them. Compiled code imports this, so it reads no file."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from learning.rules.combined import CombinedAttribute, select_combined

type Condition = tuple[Term, ...]  # a conjunction, with at most one term for each column


@dataclass(frozen=True)
class Term:
    """`above < column <= at_most`, or `column = value`. A missing value satisfies no term."""

    column: str
    above: float = -math.inf
    at_most: float = math.inf
    value: str | None = None

    def __str__(self) -> str:
        if self.value is not None:
            return f"{self.column} = {self.value}"
        if self.at_most == math.inf:
            return f"{self.column} > {self.above:.12g}"
        if self.above == -math.inf:
            return f"{self.column} <= {self.at_most:.12g}"
        return f"{self.above:.12g} < {self.column} <= {self.at_most:.12g}"


@dataclass(frozen=True)
class Rule:
    """IF `terms` THEN a class. The other fields are named as in the rule file."""

    terms: Condition  # empty in the default rule
    then: str  # the predicted class
    odds: Mapping[str, float]  # the probability of each class; 0 for one that is omitted
    support: int = 0  # the training rows for which this is the first rule to match

    def __str__(self) -> str:
        if not self.terms:
            return f"ELSE {self.then}"
        return f"IF {' AND '.join(map(str, self.terms))} THEN {self.then}"


@dataclass(frozen=True)
class BaseRuleList:
    """A `RuleList` without its file format: the first rule that matches a row applies."""

    classes: tuple[str, ...]
    rules: tuple[Rule, ...]
    # Each may read earlier ones, and hides a column of the same name.
    combined: tuple[CombinedAttribute, ...] = field(default=(), kw_only=True)

    @property
    def term_columns(self) -> list[str]:
        """The columns and combined attributes that the terms name, in order of first use."""
        return list(dict.fromkeys(term.column for rule in self.rules for term in rule.terms))

    @property
    def used_combined(self) -> tuple[CombinedAttribute, ...]:
        """The combined attributes that the terms read, directly or through others."""
        return select_combined(self.combined, self.term_columns)

    @property
    def columns(self) -> list[str]:
        """The input columns that the terms read, directly or through combined attributes."""
        combined = self.used_combined
        names = self.term_columns + [name for attribute in combined for name in attribute.inputs]
        defined = {attribute.name for attribute in combined}
        return [name for name in dict.fromkeys(names) if name not in defined]
