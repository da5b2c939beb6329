"""From a match in the embedded simulator to a player's debug trace in the report."""

import re
import subprocess
import sys

import pytest

from agents.player.loaders.retired_features import load_retired_features
from agents.player.team import load_team
from learning.rules.standalone import make_standalone_rules

SHORT_MATCH = ("server::half_time=30", "server::nr_extra_halfs=0", "server::penalty_shoot_outs=off")
PASS_SAMPLE_SIZE = 5


@pytest.mark.parametrize("seed", [2, 1], ids=["on the left", "on the right"])
def test_a_passer_shows_its_estimates_its_candidates_and_the_rule(open_report, tmp_path, seed):
    match = [sys.executable, "-m", "arena", "match", "--seed", str(seed), "--out", tmp_path]
    subprocess.run([*match, *SHORT_MATCH], check=True, capture_output=True)
    page, rules = open_report(tmp_path / "report.html"), make_standalone_rules(load_team().rules)
    pass_count = 0
    for _ in range(PASS_SAMPLE_SIZE):
        page.click("[data-action=seekNextPass]")
        # The errors are small only if estimate and truth have the same axes and cycle.
        errors = re.findall(r"error ([\d.]+) m", page.inner_text(".errors"))
        assert len(errors) == 2
        assert max(map(float, errors)) < 0.8
        action, rule, *_ = page.locator(".debug .chosen td").all_inner_texts()
        if action.startswith("pass"):
            assert page.inner_text(".rule").startswith(str(rules[int(rule) - 1]))
            pass_count += 1
    assert pass_count
    formulas = page.locator(".debug .formula").all_text_contents()
    combined = load_team().rules.attach_combined(load_retired_features()).used_combined
    assert formulas[: len(combined)] == list(map(str, combined))
