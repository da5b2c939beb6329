"""Each rule's rows, rate and interval in `formica train`, for new and for existing rules."""

from pathlib import Path

import numpy as np
import pytest
from scipy.stats import binomtest

from arena.bench._synthetic_datasets import make_noisy_dataset, write_numeric_dataset
from learning.errors import InputError
from learning.rules.evidence import compute_wilson_interval
from learning.rules.rulelist import RuleList
from learning.rules.scoring import match_rules
from tests.rules.train_command import run_train, run_train_json

CASES = Path(__file__).parent / "cases"
SMALL_TREE = ("--preset", "c45", "--set", "min_cases=40")
COMBINED_RULES = """
format: 2
classes: [Success, Failure]
combined:
  score: {bias: 1, sum: [{column: x, weight: 2}, {column: y, weight: -0.5, low: 0, high: 4}]}
rules:
- {if: {score: {above: 100}}, then: Success, odds: {Success: 0.99}}
- {if: {score: {above: 4}}, then: Success, odds: {Success: 0.8}}
- {then: Failure, odds: {Success: 0.1}}
"""


@pytest.fixture(autouse=True)
def write_inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for seed, name in enumerate(["training.csv", "test.csv"]):
        write_numeric_dataset(make_noisy_dataset(800, 8, seed)[0], Path(name))
    Path("combined.yaml").write_text(COMBINED_RULES)
    Path("xy.csv").write_text("x,y,class\n2,0,Success\n3,9,Success\n2,1,Failure\n2,2,Failure\n")


@pytest.mark.parametrize(("count", "total"), [(0, 1), (1, 1), (3, 10), (0, 50), (997, 1000)])
def test_the_interval_is_wilsons(count, total):
    expected = binomtest(count, total).proportion_ci(method="wilson")
    assert compute_wilson_interval(count, total) == pytest.approx(tuple(expected))


def test_rows_and_rates_are_counted_in_the_test_table():
    arguments = ("training.csv", *SMALL_TREE, "--test", "test.csv", "--out", "rules.yaml")
    metrics, rules = run_train_json(*arguments), RuleList.load("rules.yaml")
    held_out = make_noisy_dataset(800, 8, seed=1)[0]
    indices = match_rules(rules, held_out)
    assert metrics["rule_table_source"] == "test" and len(metrics["rule_table"]) > 2
    for index, entry in enumerate(metrics["rule_table"]):
        is_success = held_out.labels[indices == index] == held_out.classes.index("Success")
        assert (entry["support"], entry["rows"]) == (rules.rules[index].support, len(is_success))
        if len(is_success):
            assert entry["rate"] == pytest.approx(is_success.mean())
            assert entry["interval"] == [*compute_wilson_interval(is_success.sum(), entry["rows"])]
    assert "are from the held-out rows" in run_train(*arguments)


@pytest.mark.parametrize("options", [(), ("--cv", 2)])
def test_training_rows_are_never_called_held_out(options):
    text = run_train("training.csv", *SMALL_TREE, *options)
    assert "are from the training rows" in text and "optimistic" in text and "held" not in text
    assert run_train_json("training.csv", *SMALL_TREE, *options)["rule_table_source"] == "training"


def test_held_out_rows_are_stratified_and_not_learned_from():
    metrics = run_train_json("training.csv", *SMALL_TREE, "--hold-out", 0.25)
    entries, data = metrics["rule_table"], make_noisy_dataset(800, 8, seed=0)[0]
    assert [sum(entry[key] for entry in entries) for key in ("support", "rows")] == [600, 200]
    for name, count in zip(data.classes, np.bincount(data.labels), strict=True):
        assert abs(sum(entry["class_rows"][name] for entry in entries) - count / 4) <= 1


def test_copies_of_training_rows_are_not_held_out():
    lines = Path("training.csv").read_text().splitlines(keepends=True)
    Path("twice.csv").write_text("".join(lines + lines[1:]))
    metrics = run_train_json("twice.csv", *SMALL_TREE, "--hold-out", 0.25)
    assert metrics["test_rows"] < 150 and "copies of training rows" in metrics["warnings"][0]


def test_a_saved_list_gets_the_same_table_without_learning():
    arguments = ("training.csv", "--test", "test.csv", "--baseline")
    expected = run_train_json(*arguments, *SMALL_TREE, "--out", "rules.yaml")
    actual = run_train_json(*arguments, "--rules", "rules.yaml")
    assert actual == {key: expected[key] for key in actual} and "fit_seconds" not in actual
    assert {"rule_table", "auc", "baseline_auc"} <= set(actual)


def test_a_saved_list_recognises_its_training_table():
    run_train("training.csv", *SMALL_TREE, "--out", "rules.yaml")
    for name, expected in (("training.csv", "training"), ("test.csv", "table")):
        assert run_train_json(name, "--rules", "rules.yaml")["rule_table_source"] == expected
    with pytest.raises(InputError, match="--test names the rules' training table"):
        run_train("test.csv", "--rules", "rules.yaml", "--test", "training.csv")


def test_a_combined_attribute_is_defined_and_evaluated():
    formula = "1 + 2 * x - 0.5 * clamp(y, 0, 4)"
    metrics = run_train_json("xy.csv", "--rules", "combined.yaml")
    assert metrics["combined"] == {"score": formula}
    assert [(e["if"], e["rows"], e["rate"]) for e in metrics["rule_table"]] == [
        (["score > 100"], 0, None),
        (["4 < score <= 100"], 3, 2 / 3),
        (["score <= 4"], 1, 0),
    ]
    assert run_train("xy.csv", "--rules", "combined.yaml").startswith(f"score = {formula}\nclamp(")


def test_a_shipped_list_is_found_by_its_name():
    Path("t.csv").write_text("margin,passer_room,offside_margin,outcome\n3,5,5,Success\n0,5,5,Miss")
    metrics = run_train_json("t.csv", "--rules", "margin")
    assert metrics["rule_table"][3]["text"] == "IF 2.5 < margin <= 3.5 THEN Success unless rule 2"
    assert metrics["warnings"] == ["the rules have no class 'Miss'"]


def test_a_retired_feature_is_computed_only_if_the_table_lacks_it():
    Path("old.yaml").write_text(
        "format: 1\nclasses: [a, b]\n"
        "rules: [{if: {safety: {above: 0}}, then: a, odds: {}}, {then: b, odds: {}}]"
    )
    columns = "margin,receiver_slack,end_speed,passer_room"
    Path("new.csv").write_text(f"{columns},class\n3,1,1,2,a\n-3,1,1,2,b\n")
    Path("old.csv").write_text(f"{columns},safety,class\n3,1,1,2,-1,b\n-3,1,1,2,1,a\n")
    for name, expected in (("new.csv", ["safety"]), ("old.csv", [])):
        metrics = run_train_json(name, "--rules", "old.yaml")
        assert (list(metrics["combined"]), metrics["table"]["accuracy"]) == (expected, 1)


def test_numeric_categories_match_as_in_training():
    table, rules = CASES / "numeric_categories.csv", CASES / "numeric_categories.yaml"
    assert run_train_json(table, "--rules", rules)["training"]["accuracy"] == 1


def test_a_category_that_only_the_test_table_has_is_matched():
    rule = "{if: {code: {is: '7'}}, then: a, odds: {a: 1}}"
    Path("r.yaml").write_text(
        f"format: 1\nclasses: [a, b]\nrules: [{rule}, {{then: b, odds: {{}}}}]"
    )
    Path("first.csv").write_text("code,class\n1,a\n2,b\n")
    Path("second.csv").write_text("code,class\n7.0,a\n3,b\n")
    assert run_train_json("first.csv", "--rules", "r.yaml", "--test", "second.csv")["accuracy"] == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("training.csv --hold-out 0", "above 0 and below 1"),
        ("training.csv --hold-out nan", "above 0 and below 1"),
        ("xy.csv --hold-out 0.01", "leaves one part empty"),
        ("training.csv --hold-out 0.2 --test test.csv", "give one"),
        ("xy.csv --rules combined.yaml --out new.yaml", "learns nothing"),
        ("xy.csv --rules combined.yaml --target Miss", "no class 'Miss'"),
        ("xy.csv --rules absent.yaml", "absent.yaml"),
        ("training.csv --rules combined.yaml", "training.csv: the table has no column 'x'"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(InputError, match=message):
        run_train(*arguments.split())
