"""A rule list as a record of fixed size, which compiled code queries during play.

Testing the rules in order spends its time on mispredicted branches. Instead each attribute value
selects a bin, whose bitset holds the rules that the value allows; their intersection matches.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import batched, pairwise
from typing import Annotated

import numpy as np

from learning.compiled import compiled
from learning.errors import InputError, suggest_nearest
from learning.records import Array, Record
from learning.rules.bitset import WORD_BITS, find_lowest_bit
from learning.rules.combined_table import (
    MAX_COMBINED,
    CombinedTable,
    evaluate_combined,
    fill_combined_table,
    get_attribute,
)
from learning.rules.rule import BaseRuleList
from learning.scratch import allocate_scratch

MAX_RULES = 2 * WORD_BITS
MAX_GROUPS = 192
BIN_COUNT = 8  # the first is for a missing value; `first_match` is unrolled for this count
THRESHOLDS_PER_GROUP = BIN_COUNT - 2
ALL_RULES = np.uint64(2**WORD_BITS - 1)


class ThresholdGroup(Record):
    """Some of the thresholds on one attribute. An attribute with many has several groups."""

    attribute_index: int  # as `get_attribute` takes it
    lower_bounds: Annotated[Array[float], BIN_COUNT]  # exclusive and ascending
    low_words: Annotated[Array[np.uint64], BIN_COUNT]  # which of rules 0 to 63 each bin allows
    high_words: Annotated[Array[np.uint64], BIN_COUNT]  # likewise rules 64 to 127


class RuleTable(Record):
    """A rule list on numeric attributes, as `fill_table` stores it for `first_match`."""

    rule_count: int  # including the default rule
    odds: Annotated[Array[float], MAX_RULES]  # each rule's probability of the target class
    group_count: int
    groups: Annotated[Array[ThresholdGroup], MAX_GROUPS]
    combined: CombinedTable


@compiled
def first_match(table: RuleTable, attributes: Array[float]) -> int:
    """Return the index of the first rule that matches. NaN is missing, and satisfies no term."""
    combined_values = allocate_scratch(np.float64, MAX_COMBINED)
    evaluate_combined(table.combined, attributes, combined_values)
    low_word = high_word = ALL_RULES
    for index in range(table.group_count):
        group = table.groups[index]
        value = get_attribute(attributes, combined_values, group.attribute_index)
        bin_index = 4 * (value > group.lower_bounds[4])  # a binary search without branches
        bin_index += 2 * (value > group.lower_bounds[bin_index + 2])
        bin_index += value > group.lower_bounds[bin_index + 1]
        low_word &= group.low_words[bin_index]
        high_word &= group.high_words[bin_index]
    return find_lowest_bit(low_word) if low_word else WORD_BITS + find_lowest_bit(high_word)


def fill_table(
    table: RuleTable, rules: BaseRuleList, attribute_names: Sequence[str], target: str = "Success"
) -> None:
    """Store `rules` in `table`, for rows whose attributes are in the order of `attribute_names`."""
    _check_rules(rules, attribute_names, target)
    groups = [
        (name, group) for name in rules.term_columns for group in _group_thresholds(rules, name)
    ]
    if len(rules.rules) > MAX_RULES or len(groups) > MAX_GROUPS:
        raise InputError(
            f"{len(rules.rules)} rules on {len(groups)} groups of thresholds are too many for "
            f"play; the limits are {MAX_RULES} and {MAX_GROUPS}"
        )
    indices = {name: index for index, name in enumerate(attribute_names)}
    indices |= {attribute.name: ~index for index, attribute in enumerate(rules.used_combined)}
    fill_combined_table(table.combined, rules.used_combined, indices)
    table.rule_count, table.group_count = len(rules.rules), len(groups)
    table.odds[: table.rule_count] = [rule.odds.get(target, 0.0) for rule in rules.rules]
    for index, (column, thresholds) in enumerate(groups):
        table.groups[index].attribute_index = indices[column]
        _fill_group(table.groups[index], rules, column, thresholds)


def _group_thresholds(rules: BaseRuleList, column: str) -> Iterator[Sequence[float]]:
    terms = [term for rule in rules.rules for term in rule.terms if term.column == column]
    thresholds = {bound for term in terms for bound in (term.above, term.at_most)} - {-math.inf}
    return batched(sorted(thresholds), THRESHOLDS_PER_GROUP, strict=False)


def _fill_group(
    group: ThresholdGroup, rules: BaseRuleList, column: str, thresholds: Sequence[float]
) -> None:
    edges = [math.nan, -math.inf, *thresholds]
    edges += [math.inf] * (BIN_COUNT + 1 - len(edges))
    allowed_rules = [2**MAX_RULES - 1] * BIN_COUNT
    for rule_index, rule in enumerate(rules.rules):
        for term in (term for term in rule.terms if term.column == column):
            for bin_index, (lower, upper) in enumerate(pairwise(edges)):
                if not (lower < term.at_most and term.above < upper):
                    allowed_rules[bin_index] &= ~(1 << rule_index)
    group.lower_bounds[:] = edges[:-1]
    group.low_words[:] = [bits % 2**WORD_BITS for bits in allowed_rules]
    group.high_words[:] = [bits >> WORD_BITS for bits in allowed_rules]


def _check_rules(rules: BaseRuleList, attribute_names: Sequence[str], target: str) -> None:
    if target not in rules.classes:
        raise InputError(f"the rules have no class {target!r}, only {', '.join(rules.classes)}")
    for column in rules.columns:
        if column not in attribute_names:
            hint = suggest_nearest(column, attribute_names)
            raise InputError(f"the rules use column {column!r}, which play lacks{hint}")
    for term in (term for rule in rules.rules for term in rule.terms):
        if term.value is not None:
            raise InputError(f"the rules treat the numeric column {term.column!r} as text")
