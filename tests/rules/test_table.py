import math
import subprocess
import sys

import numpy as np
import pytest

from learning.errors import InputError
from learning.records import allocate_records
from learning.rules.rule import Rule, Term
from learning.rules.rulelist import RuleList
from learning.rules.table import MAX_RULES, RuleTable, fill_table, first_match

ATTRIBUTE_NAMES = ["margin", "distance", "angle", "age"]
DEFAULT_RULE = Rule((), "Failure", {"Failure": 1.0})


def make_rule_list(*conditions):
    rules = [Rule(terms, "Success", {"Success": 1 / (2 + n)}) for n, terms in enumerate(conditions)]
    return RuleList(("Success", "Failure"), (*rules, DEFAULT_RULE))


def draw_term(rng, column):
    low = float(rng.integers(20))
    bounds = [(low, math.inf), (-math.inf, low), (low, low + 1), (low, low + 3), (low, low + 5)]
    return Term(column, *bounds[rng.integers(len(bounds))])


def is_satisfied(term, row):
    return term.above < row[ATTRIBUTE_NAMES.index(term.column)] <= term.at_most


@pytest.mark.parametrize("rule_count", [1, 5, 64, 65, MAX_RULES])
def test_first_match_equals_a_linear_search(rule_count):
    rng = np.random.default_rng(rule_count)
    columns = [rng.choice(ATTRIBUTE_NAMES, 3, replace=False) for _ in range(rule_count - 1)]
    rules = make_rule_list(
        *(tuple(draw_term(rng, str(name)) for name in names) for names in columns)
    )
    (table,) = allocate_records(RuleTable)
    fill_table(table, rules, ATTRIBUTE_NAMES)
    for row in rng.choice(
        [*np.arange(-1, 26, 0.5), math.nan, math.inf], (600, len(ATTRIBUTE_NAMES))
    ):
        is_match = [all(is_satisfied(term, row) for term in rule.terms) for rule in rules.rules]
        rule_index = first_match(table, row)
        assert rule_index == is_match.index(True)
        assert table.odds[rule_index] == rules.rules[rule_index].odds.get("Success", 0)


@pytest.mark.parametrize(
    ("rules", "target", "message"),
    [
        (make_rule_list((Term("margn", above=1),)), "Success", "'margn'.*did you mean 'margin'"),
        (make_rule_list((Term("age", value="old"),)), "Success", "'age' as text"),
        (make_rule_list(), "Goal", "no class 'Goal'"),
        (make_rule_list(*[(Term("age", above=1),)] * MAX_RULES), "Success", "129 rules"),
    ],
)
def test_rules_that_play_cannot_use_are_rejected(rules, target, message):
    with pytest.raises(InputError, match=message):
        fill_table(allocate_records(RuleTable)[0], rules, ATTRIBUTE_NAMES, target)


def test_the_table_imports_no_file_loader():
    program = "import sys, learning.rules.table; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"learning.rules.rulelist", "learning.yaml_files"} & set(modules)
