"""What must not reach the result of `tune`, `worth` or `reproduce coach`."""

import json

import pytest

from tests.tuning.helpers import QUICK_SEARCH, run_formica

RAISING_EXTENSION = "def support(player):\n    raise KeyError('typo')\n"


@pytest.mark.parametrize(
    "arguments",
    [
        ["tune", *QUICK_SEARCH, "--out", "out.yaml", "--team"],
        ["worth", "-n", "1", "--out", "out.yaml", "--pool"],
        ["reproduce", "coach", "-n", "1", "--opponent", "press", "--arm", "no-coach", "--team"],
    ],
    ids=lambda arguments: arguments[0],
)
def test_a_match_in_which_an_extension_raised_is_not_scored(tmp_path, arguments):
    (tmp_path / "mine.py").write_text(RAISING_EXTENSION)
    (tmp_path / "mine.yaml").write_text("format: 1\nextension: mine.py\n")
    arguments = [tmp_path / word if word == "out.yaml" else word for word in arguments]
    result = run_formica(*arguments, tmp_path / "mine.yaml")
    assert (result.returncode, result.stdout) == (1, "")
    assert "raised KeyError" in result.stderr.splitlines()[-1]
    assert {path.name for path in tmp_path.iterdir()} == {"mine.py", "mine.yaml"}


def test_trials_save_no_knowledge(tmp_path):
    team_path, knowledge_path = tmp_path / "mine.yaml", tmp_path / "knowledge.yaml"
    team_path.write_text(f"format: 1\ncoach: {{save: {knowledge_path}}}\n")
    options = ["--generations", 1, "--team", team_path, "--out", tmp_path / "out.yaml"]
    assert json.loads(run_formica("tune", *QUICK_SEARCH, *options).stdout)["tactics"]
    assert not knowledge_path.exists()
