import pytest

from learning.errors import InputError
from learning.rules.rule import Rule, Term
from learning.rules.rulelist import RuleList

VALID_FILE = """format: 1
classes: [Success, Failure]
rules:
- if: {margin: {above: 1.5}}
  then: Success
  odds: {Success: 0.9, Failure: 0.1}
- then: Failure
  odds: {Failure: 1}
"""


def load_rules(directory, text):
    (directory / "rules.yaml").write_text(text)
    return RuleList.load(directory / "rules.yaml")


@pytest.mark.parametrize("convert_path", [str, lambda path: path])
def test_save_and_load_preserve_any_names(tmp_path, convert_path):
    terms = (Term("a: b", 1e-07, 2.5), Term("no", value="010"), Term("größe", at_most=-3))
    rules = (Rule(terms, "yes", {"yes": 0.7}, 12), Rule((), "1", {"1": 1}))
    expected = RuleList(("yes", "1"), rules, {"settings": {"ants": 3}})
    expected.save(convert_path(tmp_path / "rules.yaml"))
    actual = RuleList.load(convert_path(tmp_path / "rules.yaml"))
    assert (actual, actual.about) == (expected, expected.about)
    assert str(rules[0]) == "IF 1e-07 < a: b <= 2.5 AND no = 010 AND größe <= -3 THEN yes"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format: 1", "format: 3", "has format 3"),
        ("above: 1.5", "abve: 1.5", r"rules\[1\]: if: margin.*did you mean 'above'"),
        ("above: 1.5", "above: far", r"rules\[1\]: if: margin: above: expected a number"),
        ("above: 1.5", "above: 2, at_most: 1", "nothing is above 2"),
        ("above: 1.5", "is: no", "in quotes"),
        ("above: 1.5", "is: a, above: 1", "either 'is'"),
        ("above: 1.5", "", "either 'is'"),
        ("0.9", "90", "odds: Success: expected a number from 0 to 1"),
        ("then: Failure", "then: Miss", r"rules\[2\]: 'Miss' is not among"),
        ("then: Failure", "then: Failure\n  support: 1.5", "support: expected an integer"),
        ("- then: Failure\n  odds: {Failure: 1}\n", "", "must be a default"),
        ("  odds: {Failure: 1}\n", "", r"rules\[2\]: 'odds' is missing"),
        ("[Success, Failure]", "[]", "classes: expected a list of at least 1"),
    ],
)
def test_an_invalid_file_is_rejected_with_the_cause(tmp_path, old, new, message):
    with pytest.raises(InputError, match=message):
        load_rules(tmp_path, VALID_FILE.replace(old, new))


@pytest.mark.parametrize(
    ("text", "expected"),
    [("1e-3", 0.001), ("010", 10), ("\N{MINUS SIGN}2", -2), ("-.inf", float("-inf"))],
)
def test_bounds_are_read_as_decimal_numbers(tmp_path, text, expected):
    rule = load_rules(tmp_path, VALID_FILE.replace("1.5", text).replace("0.1", "1e-1")).rules[0]
    assert (rule.terms[0].above, rule.odds["Failure"]) == (expected, 0.1)


def test_the_dataframe_has_a_row_for_each_rule(tmp_path):
    assert load_rules(tmp_path, VALID_FILE).to_pandas().to_dict("list") == {
        "if": ["margin > 1.5", ""],
        "then": ["Success", "Failure"],
        "support": [0, 0],
        "odds_Success": [0.9, 0],
        "odds_Failure": [0.1, 1],
    }


def test_the_repr_of_a_long_list_has_a_few_lines():
    rules = [Rule((Term("x", above=bound),), "a", {}) for bound in range(99)]
    assert repr(RuleList(("a", "b"), (*rules, Rule((), "b", {})))).splitlines() == [
        "RuleList of 100 rules for ('a', 'b'):",
        *(f"  IF x > {bound} THEN a" for bound in range(3)),
        "  ...",
        "  ELSE b",
    ]
