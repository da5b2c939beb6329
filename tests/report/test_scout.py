import json
import subprocess
import sys

import pytest

from agents.coach.coach import Coach
from agents.game.advice import AttackerAction
from agents.game.pitch import LEFT, RIGHT
from arena.analysis.offline_coach import run_offline_coach
from arena.analysis.rcg import read_game
from arena.cli.scout import scout_logs
from arena.report.coach_section import build_diagram
from learning.errors import InputError
from learning.games.automaton import Automaton
from tests.analysis.synthetic_log import SyntheticLog

PASS_COUNT = 6


@pytest.fixture
def log(tmp_path):
    """Two players of the left team exchange passes, each with an opponent behind it."""
    synthetic = SyntheticLog(("Ants", "<b>Bees"), l7=0j, l9=20j, r2=-3j, r3=23j)
    for _ in range(PASS_COUNT // 2):
        synthetic.kick("l7", "l9").kick("l9", "l7")
    synthetic.kick("l7", "l9")
    return synthetic.save(tmp_path / "game.rcg")


def test_a_log_gives_one_side_its_attacks_and_the_other_its_defence(log):
    game = read_game(log)
    attack, defence = (
        run_offline_coach(game, LEFT).knowledge.attack,
        run_offline_coach(game, RIGHT).knowledge.defence,
    )
    assert attack.rounds[[6, 8], AttackerAction.PASS].sum() == attack.rounds.sum() == PASS_COUNT
    assert defence.rounds[[1, 2], AttackerAction.PASS].sum() == defence.rounds.sum() == PASS_COUNT


def test_the_command_builds_knowledge_that_a_coach_starts_from(log, tmp_path):
    out, page = tmp_path / "bees.yaml", tmp_path / "bees.html"
    options = ["--opponent", "<b>Bees", "--out", out, "--html", page, "--json"]
    output = subprocess.check_output([sys.executable, "-m", "arena", "scout", log, log, *options])
    assert sum(json.loads(output)["rounds"][AttackerAction.PASS]) == 2 * PASS_COUNT
    assert len(Coach({"knowledge": str(out)}).knowledge.history) == 2 * PASS_COUNT
    html = page.read_text()
    assert f"No. 9: {PASS_COUNT} rounds" in html
    assert "The opponent's automaton" in html
    assert "<b>Bees" not in html


def test_an_unknown_team_or_a_foreign_output_is_refused(log):
    with pytest.raises(InputError, match="'Wasps' did not play; the teams are 'Ants' and"):
        scout_logs([log], "Wasps", None, None)
    with pytest.raises(InputError, match="is not a coach's knowledge file"):
        scout_logs([log], "Ants", log, None)


@pytest.mark.parametrize("option", ["out", "html"])
def test_scout_does_not_overwrite_a_team_file(log, tmp_path, option):
    team_file, text = tmp_path / "team.yaml", "format: 1\nbase: formica\n"
    team_file.write_text(text)
    outputs = {"out": None, "html": None, option: team_file}
    # The unknown opponent shows that the output is checked before any log is read.
    with pytest.raises(InputError, match=r"team\.yaml: exists and is not"):
        scout_logs([log], "Wasps", **outputs)
    assert team_file.read_text() == text


def test_scout_replaces_its_own_outputs(log, tmp_path):
    out, page = tmp_path / "ants.yaml", tmp_path / "ants.html"
    scout_logs([log, log], "<b>Bees", out, page)
    scout_logs([log], "<b>Bees", out, page)
    assert len(Coach({"knowledge": str(out)}).knowledge.history) == PASS_COUNT
    with pytest.raises(InputError, match="both --out and --html"):
        scout_logs([log], "Ants", out, out)


def test_scout_skips_damaged_logs_and_other_teams_games(log, tmp_path, capsys):
    SyntheticLog(("Wasps", "Flies")).save(tmp_path / "other.rcg")
    (tmp_path / "incomplete.rcg").write_text("ULG6\n")
    result = scout_logs([tmp_path], "<b>Bees", None, tmp_path / "page.html")
    assert (result["games"], sum(result["rounds"][AttackerAction.PASS])) == (1, PASS_COUNT)
    assert len(result["skipped"]) == 2
    assert "other.rcg: '<b>Bees' did not play" in capsys.readouterr().err


def test_a_diagram_joins_the_actions_that_share_an_edge():
    automaton = Automaton.from_outputs([[0, 1, 0, 0, 1], [0, 1, 0, 0, 0]], [1, 0], 2)
    diagram = build_diagram(automaton)
    assert [reply for _, reply, _ in diagram.nodes] == ["tackle", "intercept"]
    assert [label for label, _ in diagram.edges] == ["OD", "PS", "O", "PSD"]
