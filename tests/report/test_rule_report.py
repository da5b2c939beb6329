"""The page, the figures and the LaTeX table of `formica train --html`."""

import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from arena.bench._synthetic_datasets import make_noisy_dataset, write_numeric_dataset
from arena.report.rule_figures import compute_roc_curve
from learning.errors import InputError
from learning.rules.combined import Addend, CombinedAttribute, WeightedSum
from learning.rules.evidence import RowSource, build_evidence_table
from learning.rules.latex import escape_latex
from learning.rules.rule import Rule, Term
from learning.rules.rulelist import RuleList
from learning.rules.scoring import predict_rows
from learning.rules.settings import parse_settings
from learning.rules.training import learn_rules
from tests.rules.train_command import run_train, run_train_json

SMALL_TREE = ("--preset", "c45", "--set", "min_cases=40")
MARKUP_COLUMN, MARKUP_CLASS = "\\end{x}_$%&#^~ <= min(1e-05 é中", "</title><img src=x>$\\a$\x1b"
PHONE_VIEWPORT = {"width": 375, "height": 700}


@pytest.fixture(autouse=True)
def write_table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_numeric_dataset(make_noisy_dataset(600, 8, seed=0)[0], Path("passes.csv"))


@pytest.fixture
def markup_metrics(write_table):
    """Write page.html for rules whose names are markup in HTML, LaTeX and matplotlib."""
    addends = (Addend(MARKUP_COLUMN, -2e-7, 0, 1, missing=0), Addend(MARKUP_COLUMN, high=5))
    score = CombinedAttribute("<b>", (WeightedSum(addends, 1), WeightedSum(addends[1:])), True)
    terms = [Term(MARKUP_COLUMN, above=1), Term("<b>", 0.1, 1e20), Term("kind", value="{[&")]
    rules = [Rule((term,), MARKUP_CLASS, {MARKUP_CLASS: 0.9}) for term in terms]
    rules.append(Rule((), "other", {}))
    RuleList((MARKUP_CLASS, "other"), tuple(rules), combined=(score,)).save("markup.yaml")
    columns = {MARKUP_COLUMN: [2, 1, None], "kind": "{[&", "class": [MARKUP_CLASS, *["other"] * 2]}
    pd.DataFrame(columns).to_parquet("markup.parquet")
    return run_train_json("markup.parquet", "--rules", "markup.yaml", "--html", "page.html")


def read_figure_text(name):
    return " ".join(ElementTree.parse(name).getroot().itertext())


@pytest.mark.parametrize(
    ("options", "label"),
    [
        (("--set", "passes=1"), "Cost of the list"),
        (("--preset", "paper", "--set", "min_cases=20"), "Quality Q"),
    ],
)
def test_an_ant_miner_gets_three_figures(options, label):
    metrics = run_train_json("passes.csv", *options, "--hold-out", 0.3, "--html", "out/a.html")
    names = ["a.html", "a-calibration.svg", "a-roc.svg", "a-convergence.svg", "a-rules.tex"]
    assert metrics["files"] == [f"out/{name}" for name in names]
    assert {path.name for path in Path("out").iterdir()} == set(names)
    calibration, roc, convergence = map(read_figure_text, metrics["files"][1:4])
    assert f"Held-out rows, error {metrics['calibration_error']:.3f}" in calibration
    assert f"Held-out rows, AUC {metrics['auc']:.3f}" in roc
    assert label in convergence


def test_a_tree_replaces_earlier_exports_and_has_no_convergence():
    run_train("passes.csv", "--preset", "paper", "--set", "min_cases=20", "--html", "a.html")
    assert Path("a-convergence.svg").exists()
    run_train("passes.csv", *SMALL_TREE, "--html", "a.html")
    assert not Path("a-convergence.svg").exists()
    assert "C4.5 grows one tree" in Path("a.html").read_text()
    for name in ("a.html", "a-rules.tex", "a-roc.svg"):
        text = Path(name).read_text().lower()
        assert "training rows" in text and "held-out" not in text


@pytest.mark.parametrize("name", ["a.html", "a-roc.svg", "a-convergence.svg", "a-rules.tex"])
def test_another_file_is_never_replaced(name):
    Path(name).write_text("<svg>a drawing</svg>")
    with pytest.raises(InputError, match=f"{name}: exists and is not"):
        run_train("passes.csv", *SMALL_TREE, "--html", "a.html")
    assert Path(name).read_text() == "<svg>a drawing</svg>"


def test_the_page_needs_its_suffix():
    with pytest.raises(InputError, match=r"must end in \.html"):
        run_train("passes.csv", "--html", "rules.yaml")


def test_a_table_of_one_class_has_no_roc_curve():
    run_train("passes.csv", *SMALL_TREE, "--out", "rules.yaml")
    pd.read_csv("passes.csv").query("outcome == 'Failure'").to_csv("failures.csv", index=False)
    run_train("failures.csv", "--rules", "rules.yaml", "--html", "a.html")
    assert "Undefined" in read_figure_text("a-roc.svg")


def test_the_area_under_the_plotted_curve_is_the_auc():
    data, held_out = (make_noisy_dataset(600, 8, seed)[0] for seed in (0, 1))
    rules = learn_rules(data, parse_settings("c45", ["min_cases=5"]))
    table = build_evidence_table(rules, "Success", held_out, RowSource.TEST)
    false_rates, true_rates = compute_roc_curve(table)
    expected = predict_rows(rules, held_out, "Success").compute_scores()["auc"]
    assert np.trapezoid(true_rates, false_rates) == pytest.approx(expected)


def test_the_page_shows_names_as_text_and_fits_a_phone(open_report, markup_metrics):
    page = open_report(Path("page.html").resolve(), ".rules")
    formula = markup_metrics["combined"]["<b>"]
    texts = [" ".join(text.split()) for text in page.locator(".rule").all_text_contents()]
    assert texts == [entry["text"] for entry in markup_metrics["rule_table"]]
    assert page.text_content(".formula").split() == ["<b>", "=", *formula.split()]
    assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 2
    page.set_viewport_size(PHONE_VIEWPORT)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE_VIEWPORT["width"]
    with page.expect_download() as download:
        page.get_by_role("link", name="LaTeX").click()
    assert download.value.path().read_bytes() == Path("page-rules.tex").read_bytes()


def test_latex_escapes_every_special_character():
    assert (
        escape_latex("a_b 5% \\x é中\n") == r"a\_b 5\% \textbackslash{}x \'{e}[U{+}4E2D][U{+}000A]"
    )


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not on PATH")
@pytest.mark.parametrize("name", ["page-rules", "paper"])
def test_the_table_compiles_alone_and_inside_a_paper(markup_metrics, name):
    Path("paper.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs,longtable}\begin{document}"
        r"\input{page-rules}\typeout{after the table}\end{document}"
    )
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", f"{name}.tex"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout
    assert Path(f"{name}.pdf").exists()
    assert ("after the table" in result.stdout) == (name == "paper")
