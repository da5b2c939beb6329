import math
from dataclasses import replace

import numpy as np
import pytest

from learning.errors import InputError
from learning.records import allocate_records
from learning.rules.combined import Addend, CombinedAttribute, WeightedSum, compute_combined
from learning.rules.combined_table import MAX_ADDENDS
from learning.rules.dataset import Column, Dataset
from learning.rules.rule import Rule, Term
from learning.rules.rulelist import RuleList
from learning.rules.scoring import match_rules
from learning.rules.table import RuleTable, fill_table, first_match

ATTRIBUTE_NAMES = ["margin", "slack", "speed", "room"]
VALID_FILE = """format: 2
classes: [Success, Failure]
combined:
  lane:
    bias: -2
    sum:
    - {column: margin}
    - {column: slack, weight: 0.5, low: 0, high: 5, missing: 1}
    - {column: speed, weight: -2, high: 1.5}
  safety:
    min: [lane, {bias: 1, sum: [{column: room, weight: 3, low: -1}]}]
  logit:
    soft_min: [lane, room, {bias: 4, sum: []}]
rules:
- {if: {safety: {above: 1}}, then: Success, odds: {Success: 0.9}}
- {then: Failure, odds: {Failure: 1}}
"""


def load_rules(directory, text=VALID_FILE):
    (directory / "rules.yaml").write_text(text)
    return RuleList.load(directory / "rules.yaml")


def make_dataset(rows):
    columns = tuple(map(Column, ATTRIBUTE_NAMES, rows.T, strict=True))
    return Dataset(columns, np.zeros(len(rows), int), ("Success", "Failure"))


@pytest.mark.parametrize(
    ("row", "expected_lane", "expected_safety"),
    [
        ((6, 2, 1, 9), 3, 3),
        ((6, 9, 4, 0), 3.5, 1),
        ((6, math.nan, 1, -5), 2.5, -2),
        ((6, -3, 1, math.nan), 2, math.nan),
        ((math.nan, 2, 1, 0), math.nan, math.nan),
    ],
)
def test_values_follow_the_definitions(tmp_path, row, expected_lane, expected_safety):
    inputs = dict(zip(ATTRIBUTE_NAMES, row, strict=True))
    logit = -math.log(math.exp(-expected_lane) + math.exp(-inputs["room"]) + math.exp(-4))
    expected = {"lane": expected_lane, "safety": expected_safety, "logit": logit}
    actual = compute_combined(load_rules(tmp_path).combined, inputs)
    assert actual == pytest.approx(expected, nan_ok=True)


def test_definitions_are_formatted_as_formulas(tmp_path):
    assert list(map(str, load_rules(tmp_path).combined)) == [
        "lane = -2 + margin + 0.5 * clamp((slack ?? 1), 0, 5) - 2 * min(speed, 1.5)",
        "safety = min(lane, 1 + 3 * max(room, -1))",
        "logit = soft_min(lane, room, 4)",
    ]


def test_save_and_load_preserve_definitions(tmp_path):
    expected = load_rules(tmp_path)
    expected.save(tmp_path / "copy.yaml")
    assert RuleList.load(tmp_path / "copy.yaml") == expected


def test_columns_are_the_inputs_of_the_used_definitions(tmp_path):
    assert load_rules(tmp_path).columns == ATTRIBUTE_NAMES
    rules = load_rules(tmp_path, VALID_FILE.replace("{safety:", "{lane:"))
    assert (rules.term_columns, rules.columns) == (["lane"], ["margin", "slack", "speed"])


def test_only_undefined_attributes_are_attached(tmp_path):
    rules = load_rules(tmp_path)
    assert rules.attach_combined(rules.combined) == rules
    attached = replace(rules, combined=()).attach_combined(rules.combined)
    assert attached.combined == rules.combined[:2]


@pytest.mark.parametrize("name", ["lane", "safety", "logit"])
def test_first_match_equals_match_rules(tmp_path, name):
    ladder = [Rule((Term(name, above=3.01 - step / 4),), "Success", {}) for step in range(40)]
    rules = replace(load_rules(tmp_path), rules=(*ladder, Rule((), "Failure", {})))
    values = [*np.arange(-3, 8, 0.5), math.nan, math.inf, -math.inf, -900, 900]
    rows = np.random.default_rng(0).choice(values, (1500, len(ATTRIBUTE_NAMES)))
    rows.flags.writeable = False
    (table,) = allocate_records(RuleTable)
    fill_table(table, rules, ATTRIBUTE_NAMES)
    expected = match_rules(rules, make_dataset(rows))
    assert [first_match(table, row) for row in rows] == expected.tolist()
    assert len(set(expected)) > 20


def test_a_definition_hides_a_column_of_the_same_name(tmp_path):
    data = make_dataset(np.array([[6.0, 2, 1, 9], [0, 2, 1, 9]]))
    data = replace(data, columns=(Column("safety", np.array([-9.0, 9.0])), *data.columns))
    assert match_rules(load_rules(tmp_path), data).tolist() == [0, 1]


def test_a_text_input_is_rejected(tmp_path):
    data = make_dataset(np.zeros((1, 4)))
    data = replace(data, columns=(Column("margin", np.zeros(1), ("wide",)), *data.columns[1:]))
    with pytest.raises(InputError, match="'margin' should hold numbers"):
        match_rules(load_rules(tmp_path), data)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("column: margin", "column: safety", "lane: 'safety' is used before it is defined"),
        ("column: margin", "column: lane", "'lane' is used before"),
        ("weight: 0.5", "wieght: 0.5", r"lane: sum\[2\].*did you mean 'weight'"),
        ("weight: 0.5", "weight: .nan", "weight: expected a number"),
        ("low: 0", "low: 6", "low 6 exceeds high 5"),
        ("    min:", "    bias: 1\n    min:", "exactly one of"),
        ("[lane, room, {bias: 4, sum: []}]", "[]", "at least 1"),
        ("[lane, room, {bias", "[{bias", "reads no column"),
        ("{above: 1}", "{is: high}", "'safety' cannot take 'is'"),
    ],
)
def test_an_invalid_definition_is_rejected_with_the_cause(tmp_path, old, new, message):
    with pytest.raises(InputError, match=message):
        load_rules(tmp_path, VALID_FILE.replace(old, new))


@pytest.mark.parametrize(
    ("addends", "message"),
    [
        ((Addend("margn"),), "'margn'.*did you mean 'margin'"),
        ((Addend("margin"),) * (MAX_ADDENDS + 1), "513 addends are too many"),
    ],
)
def test_definitions_that_play_cannot_use_are_rejected(tmp_path, addends, message):
    combined = (CombinedAttribute("safety", (WeightedSum(addends),)),)
    rules = replace(load_rules(tmp_path), combined=combined)
    with pytest.raises(InputError, match=message):
        fill_table(allocate_records(RuleTable)[0], rules, ATTRIBUTE_NAMES)
