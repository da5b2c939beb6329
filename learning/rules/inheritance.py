"""What each rule of an ordered list inherits from the earlier ones, so that it can be read alone.

A row gets a rule only if no earlier rule matches. Where that cuts off an end of an interval, the
interval is tightened. The earlier rules that still overlap are the rule's exceptions.
"""

import math
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from learning.rules.rule import Condition, Rule, Term


@dataclass(frozen=True)
class TightTerm(Term):
    """A term of a tightened condition."""

    is_inherited: bool = False  # earlier rules have added it, or have moved a bound
    allows_missing: bool = False  # an added term holds for a missing value, as no earlier one does


@dataclass(frozen=True)
class TightCondition:
    """A row gets the rule if and only if it satisfies `terms` and gets none of `overlaps`."""

    terms: tuple[TightTerm, ...]  # the rule's own, and then the added ones
    overlaps: tuple[int, ...] = ()  # indices of earlier rules
    is_unreachable: bool = False  # earlier rules take every row; `terms` are then the rule's own


def tighten_rules(
    rules: Sequence[Rule], complete_columns: Container[str] = ()
) -> list[TightCondition]:
    """Return the condition of each of `rules`. `complete_columns` have no missing value."""
    index, conditions = _OverlapIndex(len(rules)), list[TightCondition]()
    for rule_index, rule in enumerate(rules):
        own_terms = tuple(TightTerm(t.column, t.above, t.at_most, t.value) for t in rule.terms)
        earlier = [rules[each].terms for each in index.find_overlaps(own_terms)]
        terms = _tighten_terms(own_terms, earlier, complete_columns)
        if terms is None:
            conditions.append(TightCondition(own_terms, is_unreachable=True))
        else:
            conditions.append(TightCondition(terms, index.find_overlaps(terms)))
            index.add_rule(rule_index, terms)
    return conditions


def _tighten_terms(
    own_terms: Iterable[TightTerm], earlier: Sequence[Condition], complete_columns: Container[str]
) -> tuple[TightTerm, ...] | None:
    """Subtract `earlier` conditions until no bound moves. Return None if nothing is left."""
    terms, has_changed = {term.column: term for term in own_terms}, True
    while has_changed:
        has_changed = False
        for condition in earlier:
            match [t for t in condition if not _is_implied(t, terms.get(t.column))]:
                case []:
                    return None
                case [excluded]:
                    column = excluded.column
                    unbounded = TightTerm(column, allows_missing=column not in complete_columns)
                    term = terms.get(column, unbounded)
                    if (remainder := _subtract_term(term, excluded)) != term:
                        terms[column], has_changed = remainder, True
                        if remainder.above >= remainder.at_most and not term.allows_missing:
                            return None
    return tuple(terms.values())


def _is_implied(term: Term, known: TightTerm | None) -> bool:
    if known is None or known.allows_missing or known.value != term.value:
        return False
    return term.above <= known.above and known.at_most <= term.at_most


def _subtract_term(term: TightTerm, excluded: Term) -> TightTerm:
    """Return `term` without `excluded` if that is one interval, and otherwise `term`."""
    if term.value is not None or excluded.value is not None or term.above >= term.at_most:
        return term
    if excluded.above <= term.above < excluded.at_most:
        return replace(term, above=min(excluded.at_most, term.at_most), is_inherited=True)
    if excluded.above < term.at_most <= excluded.at_most:
        return replace(term, at_most=excluded.above, is_inherited=True)
    return term


class _OverlapIndex:
    """The bounds of the rules so far, by column. Arrays, as C4.5 can give thousands of rules."""

    def __init__(self, rule_count: int) -> None:
        self._is_added = np.zeros(rule_count, bool)
        self._category_codes: dict[str, int] = {}
        # By column, and whether it is nominal. Each is an array by rule.
        self._lows = defaultdict[tuple[str, bool], np.ndarray](
            lambda: np.full(rule_count, -math.inf)
        )
        self._highs = defaultdict[tuple[str, bool], np.ndarray](
            lambda: np.full(rule_count, math.inf)
        )
        self._allows_missing = defaultdict[tuple[str, bool], np.ndarray](
            lambda: np.ones(rule_count, bool)
        )

    def add_rule(self, rule_index: int, terms: Iterable[TightTerm]) -> None:
        """Store the bounds of a rule."""
        self._is_added[rule_index] = True
        for key, low, high, allows_missing in self._iterate_bounds(terms):
            self._lows[key][rule_index], self._highs[key][rule_index] = low, high
            self._allows_missing[key][rule_index] = allows_missing

    def find_overlaps(self, terms: Iterable[TightTerm]) -> tuple[int, ...]:
        """Return the indices of the stored rules that can match a row that satisfies `terms`."""
        indices = np.flatnonzero(self._is_added)
        for key, low, high, allows_missing in self._iterate_bounds(terms):
            overlaps = self._lows[key][indices].clip(low) < self._highs[key][indices].clip(max=high)
            if allows_missing:
                overlaps |= self._allows_missing[key][indices]
            indices = indices[overlaps]
        return tuple(indices.tolist())

    def _iterate_bounds(
        self, terms: Iterable[TightTerm]
    ) -> Iterator[tuple[tuple[str, bool], float, float, bool]]:
        """Yield each term's key, bounds and `allows_missing`. A category is a unit interval."""
        for term in terms:
            if term.value is None:
                yield (term.column, False), term.above, term.at_most, term.allows_missing
            else:
                code = self._category_codes.setdefault(term.value, len(self._category_codes))
                yield (term.column, True), code, code + 1, False
