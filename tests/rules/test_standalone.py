"""Rules that read correctly outside their list."""

import itertools
import math

import numpy as np
import pytest

from learning.rules.dataset import Column, Dataset
from learning.rules.rule import Rule, Term
from learning.rules.rulelist import RuleList
from learning.rules.scoring import match_rules
from learning.rules.standalone import MAX_UNNAMED_FRACTION, format_numbers, make_standalone_rules

NAN = math.nan


def make_rules(*conditions):
    return RuleList(("a", "b"), tuple(Rule(tuple(terms), "a", {}) for terms in (*conditions, ())))


def make_table(**values):
    columns = tuple(Column(name, np.array(cells, float)) for name, cells in values.items())
    return Dataset(columns, np.zeros(len(columns[0].values), int), ("a", "b"))


def format_rules(rules, *tables):
    return list(map(str, make_standalone_rules(rules, tables)))


def match_terms(terms, data):
    matches = np.ones(len(data), bool)
    for term in terms:
        column = data.get_column(term.column)
        matches &= column.satisfies(term) | (term.allows_missing & np.isnan(column.values))
    return matches


def draw_rules(rng):
    def draw_term(column):
        if column == "colour":
            return Term(column, value=str(rng.choice(["red", "blue"])))
        return Term(column, *np.sort(rng.choice([-math.inf, 1, 2, 3, math.inf], 2, False)).tolist())

    names = ["x", "y", "z", "colour"]
    columns = (rng.choice(names, rng.integers(1, 4), False).tolist() for _ in range(12))
    return make_rules(*(map(draw_term, each) for each in columns))


def make_grid():
    """Return a row for each cell that the rules of `draw_rules` can distinguish."""
    x, y, z, colour = np.transpose([*itertools.product(*[[1, 2, 3, 4, NAN]] * 3, [0, 1, NAN])])
    columns = (*make_table(x=x, y=y, z=z).columns, Column("colour", colour, ("red", "blue")))
    return Dataset(columns, np.zeros(len(x), int), ("a", "b"))


def test_a_ladder_becomes_disjoint_intervals():
    rules = make_rules([Term("x", above=3)], [Term("x", above=1)])
    assert format_rules(rules, make_table(x=[0, 2, 4])) == [
        "IF x > 3 THEN a",
        "IF 1 < x <= 3 THEN a",
        "IF x <= 1 THEN a",
    ]


@pytest.mark.parametrize("tables", [(), (make_table(x=[0, NAN]),)], ids=["no table", "missing"])
def test_an_added_term_allows_a_missing_value(tables):
    assert format_rules(make_rules([Term("x", above=3)]), *tables)[1] == (
        "IF (x <= 3 or missing) THEN a"
    )


def test_a_rule_after_both_branches_is_for_missing_values():
    rules = make_rules([Term("x", above=3)], [Term("x", at_most=3)])
    assert format_rules(rules)[2] == "IF x is missing THEN a"


def test_tightening_repeats_until_no_bound_moves():
    rules = make_rules(
        [Term("x", 1, 2), Term("y", 0)], [Term("x", 2)], [Term("x", 0), Term("y", 5)]
    )
    assert format_rules(rules)[2] == "IF 0 < x <= 1 AND y > 5 THEN a"


def test_a_shadowed_rule_says_so_and_is_no_exception():
    texts = format_rules(make_rules([Term("x", 0)], [Term("x", 1), Term("y", 0)], [Term("y", 0)]))
    assert "never applies" in texts[1]
    assert texts[2] == "IF y > 0 AND (x <= 0 or missing) THEN a"


def test_a_table_leaves_only_the_exceptions_that_take_rows():
    rules = make_rules(
        [Term("x", 0), Term("y", 0)], [Term("x", 5), Term("y", at_most=0)], [Term("z", 0)]
    )
    assert format_rules(rules)[2] == "IF z > 0 THEN a unless rule 1, 2"
    rows = {"x": [1] * 11 + [-1] * 49, "y": [1] * 60, "z": [1] * 60}
    assert format_rules(rules, make_table(**rows))[2] == "IF z > 0 THEN a unless rule 1"
    texts = format_rules(rules, make_table(**rows), make_table(x=[6], y=[-1], z=[1]))
    assert texts[2] == "IF z > 0 THEN a unless rule 1 (others take 2%)"


@pytest.mark.parametrize(
    ("row_count", "expected"),
    [(60, "IF z > 0 THEN a"), (59, "IF z > 0 AND x <= 5 THEN a unless rule 2")],
)
def test_only_enough_rows_can_show_that_an_inherited_condition_is_needless(row_count, expected):
    rules = make_rules([Term("x", 5)], [Term("x", 0), Term("y", 0)], [Term("z", 0)])
    table = make_table(x=[0] * row_count, y=[0] * row_count, z=[1] * row_count)
    assert format_rules(rules, table)[2] == expected


@pytest.mark.parametrize("seed", range(40))
def test_terms_and_exceptions_select_exactly_the_rows_of_the_rule(seed):
    rules, grid = draw_rules(np.random.default_rng(seed)), make_grid()
    numbers = match_rules(rules, grid) + 1
    for each in make_standalone_rules(rules):
        is_selected = match_terms(each.condition.terms, grid) & ~np.isin(numbers, each.exceptions)
        is_selected &= not each.condition.is_unreachable
        assert (is_selected == (numbers == each.number)).all()


@pytest.mark.parametrize("seed", range(10))
def test_the_stated_fraction_is_what_unnamed_rules_take(seed):
    rules, grid = draw_rules(np.random.default_rng(seed)), make_grid()
    numbers = match_rules(rules, grid) + 1
    for each in make_standalone_rules(rules, [grid]):
        rows = match_terms(each.condition.terms, grid) & ~np.isin(numbers, each.exceptions)
        if rows.any() and not each.condition.is_unreachable:
            assert (numbers[rows] != each.number).mean() == pytest.approx(each.unnamed_fraction)
        assert each.unnamed_fraction <= MAX_UNNAMED_FRACTION


def test_runs_of_numbers_become_ranges():
    assert format_numbers([1, 2, 4, 5, 6, 9]) == "1, 2, 4-6, 9"
