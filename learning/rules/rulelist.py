"""The rule list that users handle, and its YAML file. Compiled code must not import this."""

import math
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import yaml
lazy import pandas as pd

from learning.errors import InputError
from learning.files import write_text
from learning.outputs import claim_output
from learning.rules.combined import CombinedAttribute, select_combined
from learning.rules.combined_yaml import parse_combined, serialize_combined
from learning.rules.rule import BaseRuleList, Rule, Term
from learning.yaml_files import YAML_SUFFIXES, read_yaml
from learning.yaml_values import YamlValue

FORMAT = 2
OLDEST_FORMAT = 1  # has no combined attributes
REPR_RULE_COUNT = 3  # besides the default rule


class TracePoint(NamedTuple):
    """The progress of the search of either Ant-Miner."""

    ant_count: int
    score: float  # the current list's cost in nats per row; in the paper preset, a colony's best Q


@dataclass(frozen=True)
class RuleList(BaseRuleList):
    """Ordered IF ... THEN rules. The first that matches applies, and the last has no terms."""

    about: Mapping[str, Any] = field(default_factory=dict, compare=False)  # how it was learned
    trace: tuple[TracePoint, ...] = field(default=(), compare=False, kw_only=True)  # not saved

    def __repr__(self) -> str:
        lines = [f"{rule!s:.200}" for rule in self.rules]
        if len(lines) > REPR_RULE_COUNT + 1:
            lines[REPR_RULE_COUNT:-1] = ["..."]
        return "\n  ".join([f"RuleList of {len(self.rules)} rules for {self.classes}:", *lines])

    def to_pandas(self) -> pd.DataFrame:
        """Return a row for each rule, with the columns `if`, `then`, `support` and `odds_CLASS`."""
        return pd.DataFrame(
            {"if": " AND ".join(map(str, rule.terms)), "then": rule.then, "support": rule.support}
            | {f"odds_{name}": rule.odds.get(name, 0.0) for name in self.classes}
            for rule in self.rules
        )

    def attach_combined(self, definitions: Sequence[CombinedAttribute]) -> RuleList:
        """Return the list with those of `definitions` that it reads as input columns."""
        return replace(self, combined=select_combined(definitions, self.columns) + self.combined)

    def save(self, path: str | Path) -> None:
        """Write the rules to a YAML file, replacing it atomically."""
        document = {
            "format": FORMAT,
            "about": dict(self.about),
            "classes": list(self.classes),
            **({"combined": serialize_combined(self.combined)} if self.combined else {}),
            "rules": [_serialize_rule(rule) for rule in self.rules],
        }
        style: dict[str, Any] = {"default_flow_style": None, "allow_unicode": True, "width": 100}
        write_text(Path(path), yaml.safe_dump(document, sort_keys=False, **style))

    @classmethod
    def load(cls, path: str | Path) -> RuleList:
        """Read a rule file. Raise InputError if it is invalid."""
        document = YamlValue(read_yaml(Path(path), FORMAT, OLDEST_FORMAT), str(path))
        fields = document.as_fields(required=["classes", "rules"], optional=["about", "combined"])
        classes = tuple(name.as_text() for name in fields["classes"].as_list(min_length=1))
        rules = tuple(_parse_rule(item, classes) for item in fields["rules"].as_list(min_length=1))
        if rules[-1].terms or not all(rule.terms for rule in rules[:-1]):
            document.raise_error("the last rule, and no other, must be a default with no 'if'")
        about = fields["about"].as_mapping() if "about" in fields else {}
        about_values = {key: item.value for key, item in about.items()}
        combined = parse_combined(fields["combined"]) if "combined" in fields else ()
        numeric_names = {attribute.name for attribute in combined}
        for term in (term for rule in rules for term in rule.terms):
            if term.value is not None and term.column in numeric_names:
                document.raise_error(f"the combined attribute {term.column!r} cannot take 'is'")
        return cls(classes, rules, about_values, combined=combined)


def claim_rule_file(out: Path, inputs: Iterable[Path]) -> AbstractContextManager[None]:
    """Return `claim_output` for the rule file that `--out` names."""
    if out.suffix.lower() not in YAML_SUFFIXES:
        raise InputError(f"{out}: the rules are YAML, so --out must end in .yaml")
    return claim_output(out, "a rule list", RuleList.load, inputs)


def _serialize_rule(rule: Rule) -> dict[str, Any]:
    condition = {"if": {term.column: _serialize_term(term) for term in rule.terms}}
    prediction = {"then": rule.then, "odds": dict(rule.odds), "support": rule.support}
    return condition | prediction if rule.terms else prediction


def _serialize_term(term: Term) -> dict[str, Any]:
    if term.value is not None:
        return {"is": term.value}
    bounds = {"above": term.above, "at_most": term.at_most}
    finite_bounds = {key: bound for key, bound in bounds.items() if math.isfinite(bound)}
    return finite_bounds or {"above": term.above}


def _parse_rule(entry: YamlValue, classes: tuple[str, ...]) -> Rule:
    fields = entry.as_fields(required=["then", "odds"], optional=["if", "support"])
    tests = fields["if"].as_mapping() if "if" in fields else {}
    terms = tuple(_parse_term(column, test) for column, test in tests.items())
    predicted_class = fields["then"].as_text()
    odds = {name: item.as_number(0, 1) for name, item in fields["odds"].as_mapping().items()}
    for name in (predicted_class, *odds):
        if name not in classes:
            entry.raise_error(f"{name!r} is not among the classes {', '.join(classes)}")
    support = fields["support"].as_integer(minimum=0) if "support" in fields else 0
    return Rule(terms, predicted_class, odds, support)


def _parse_term(column: str, test: YamlValue) -> Term:
    fields = test.as_fields(optional=["above", "at_most", "is"])
    if list(fields) == ["is"]:
        return Term(column, value=fields["is"].as_text())
    test.require(fields and "is" not in fields, "either 'is', or bounds 'above' and 'at_most'")
    bounds: dict[str, Any] = {
        key: bound.value if bound.value in (-math.inf, math.inf) else bound.as_number()
        for key, bound in fields.items()
    }
    term = Term(column, **bounds)
    if term.above >= term.at_most:
        test.raise_error(f"nothing is above {term.above:g} and at most {term.at_most:g}")
    return term
