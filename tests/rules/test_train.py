import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from arena.bench._synthetic_datasets import make_noisy_dataset, write_numeric_dataset
from learning.errors import InputError
from learning.rules.readers.table_reader import ReadOptions, read_table
from learning.rules.rulelist import RuleList
from learning.rules.scoring import match_rules, predict_rows
from learning.rules.standalone import make_standalone_rules
from tests.rules.train_command import run_train

CASES = Path(__file__).parent / "cases"


@pytest.fixture
def table_path(tmp_path):
    write_numeric_dataset(make_noisy_dataset(800, 10, seed=0)[0], tmp_path / "passes.csv")
    return tmp_path / "passes.csv"


def test_the_rules_printed_are_the_rules_saved(table_path, tmp_path):
    text = run_train(table_path, "--out", tmp_path / "rules.yaml")
    rules = RuleList.load(tmp_path / "rules.yaml")
    assert rules.about["settings"]["focus"] == "Success" and "margin" in rules.columns
    for each in make_standalone_rules(rules, [read_table(table_path)]):
        start = f"{each.number:4} {each.rule.support:7} {each.rule.odds['Success']:.3f} "
        assert re.search(f"^{start}.*  {re.escape(str(each))}$", text, re.MULTILINE)
    assert "Calibration of the odds of Success" in text


@pytest.mark.parametrize("preset", ["default", "paper", "c45"])
def test_json_has_the_cross_validated_accuracy(table_path, preset):
    metrics = json.loads(run_train(table_path, "--preset", preset, "--cv", 3, "--json"))
    assert metrics["rules"] > 1 and metrics["fit_seconds"] > 0
    assert (metrics["ants"] > 0) == (preset != "c45")
    assert 0.5 < metrics["accuracy"] == metrics["cv"]["accuracy"] < 0.8


def test_a_held_out_table_is_evaluated_beside_boosted_trees(table_path, tmp_path):
    write_numeric_dataset(make_noisy_dataset(900, 12, seed=1)[0], tmp_path / "test.parquet")
    metrics = json.loads(
        run_train(table_path, "--test", tmp_path / "test.parquet", "--baseline", "--json")
    )
    assert sum(item["rows"] for item in metrics["test"]["calibration"]) == 900
    assert 0.7 < metrics["auc"] < metrics["training"]["auc"]
    assert 0.7 < metrics["baseline_auc"] < 0.85


def test_a_held_out_table_must_have_the_columns(table_path, tmp_path):
    write_numeric_dataset(make_noisy_dataset(50, 9, seed=1)[0], tmp_path / "test.csv")
    with pytest.raises(InputError, match=r"test\.csv: no column 'other_9'"):
        run_train(table_path, "--test", tmp_path / "test.csv")


def test_the_table_is_never_overwritten(table_path):
    with pytest.raises(InputError, match="must end in"):
        run_train(table_path, "--out", table_path)


def test_names_cannot_control_the_terminal(tmp_path):
    (tmp_path / "t.csv").write_text("\x1b[2J{x},y\n" + "1,a\n2,b\n" * 5)
    assert r"IF \x1b[2J{x} <= 1.5 THEN a" in run_train(tmp_path / "t.csv", "--preset", "c45")


def test_an_error_is_one_line_that_names_the_column(tmp_path):
    (tmp_path / "t.csv").write_text("x,result\n1,a\n2,a\n")
    program = [sys.executable, "-m", "arena", "train", str(tmp_path / "t.csv")]
    result = subprocess.run(program, capture_output=True, text=True)
    assert result.returncode == 1
    assert result.stderr == "formica: the class column 'result' holds nothing but 'a'\n"


def test_the_modules_for_play_import_no_heavy_library():
    heavy_modules = "{'sklearn', 'pandas', 'pyarrow'} & set(sys.modules)"
    program = f"import sys, learning.rules.table, learning.rules.rulelist; print({heavy_modules})"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"


def test_an_unclosed_quote_is_rejected_with_its_line():
    with pytest.raises(InputError, match="line 31 has an unclosed quote"):
        run_train(CASES / "open_quote.csv")


@pytest.mark.parametrize(
    ("name", "flag"),
    [("thousands_commas.csv", "--decimal-point"), ("thousands_dots.csv", "--decimal-comma")],
)
def test_ambiguous_thousands_need_a_flag(tmp_path, name, flag):
    with pytest.raises(InputError, match=f"'stamina' is ambiguous.* 1005 with {flag}"):
        run_train(CASES / name)
    run_train(CASES / name, flag, "--preset", "c45", "--out", tmp_path / "rules.yaml")
    [term] = RuleList.load(tmp_path / "rules.yaml").rules[0].terms
    assert term.at_most == pytest.approx(4000, abs=100)


@pytest.mark.parametrize(
    ("name", "row_count", "attribute_count", "class_count"),
    [
        ("header_commas.tsv", 2, 2, 2),
        ("quoted_commas.csv", 2, 2, 2),
        ("wrapped_header.csv", 2, 2, 2),
        ("declared_marks.arff", 12, 2, 3),
        ("weights.arff", 2, 1, 2),
        ("glued_comment.arff", 2, 1, 2),
        ("latin1_comment.arff", 2, 1, 2),
    ],
)
def test_a_table_is_read_completely(name, row_count, attribute_count, class_count):
    metrics = json.loads(run_train(CASES / name, "--preset", "c45", "--json"))
    assert (metrics["rows"], metrics["attributes"]) == (row_count, attribute_count)
    assert (len(metrics["classes"]), metrics["warnings"]) == (class_count, [])
    assert not any(np.isnan(column.values).any() for column in read_table(CASES / name).columns)


def test_arff_weights_reach_the_rules_and_the_scores():
    text = run_train(CASES / "weights.arff", "--preset", "c45")
    assert re.search(r"6 0.750 +6 0.833 .* ELSE lost", text) and "accuracy 83.3%" in text


def test_a_copy_of_the_training_table_is_not_held_out(table_path, tmp_path):
    write_numeric_dataset(make_noisy_dataset(800, 10, seed=0)[0], tmp_path / "copy.parquet")
    with pytest.raises(InputError, match="all 800 rows are also training rows"):
        run_train(table_path, "--test", tmp_path / "copy.parquet")


def test_training_rows_in_the_test_table_are_not_scored(table_path, tmp_path):
    test_path, mixed_path = tmp_path / "test.csv", tmp_path / "mixed.csv"
    write_numeric_dataset(make_noisy_dataset(200, 10, seed=1)[0], test_path)
    mixed_path.write_text(
        test_path.read_text() + "".join(table_path.read_text().splitlines(True)[1::8])
    )
    expected, actual = (
        json.loads(run_train(table_path, "--preset", "c45", "--test", path, "--json"))
        for path in (test_path, mixed_path)
    )
    assert (actual["test"], actual["test_rows"]) == (expected["test"], 200)
    assert "100 of 300 rows are also training rows" in actual["warnings"][0]


def test_the_output_replaces_only_a_rule_list(tmp_path):
    output_path = tmp_path / "team.YAML"
    arguments = (CASES / "weights.arff", "--preset", "c45", "--out", output_path)
    run_train(*arguments)
    run_train(*arguments)
    output_path.write_text("format: 1\nrules: learned\n")
    with pytest.raises(InputError, match="is not a rule list"):
        run_train(*arguments)
    assert output_path.read_text() == "format: 1\nrules: learned\n"


def test_a_released_rule_file_with_numeric_categories_predicts_as_before():
    rules = RuleList.load(CASES / "numeric_categories.yaml")  # written by formica 0.1.0
    data = read_table(CASES / "numeric_categories.csv", ReadOptions(nominal=["code"]))
    assert np.bincount(match_rules(rules, data), minlength=len(rules.rules)).tolist() == [
        rule.support for rule in rules.rules
    ]
    assert predict_rows(rules, data, "01").is_correct.all()
