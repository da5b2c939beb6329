"""The files that release 0.1.0 wrote, and the programs of its manual. Never edit either."""

import contextlib
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

from agents.player.team import load_team
from arena.simulator.play import play

RELEASE = Path(__file__).with_name("release_0_1_0")
PROGRAM_PATTERN = re.compile(r"^## (\S+)\n\n```python\n(.*?)^```", re.MULTILINE | re.DOTALL)
PROGRAMS = dict(PROGRAM_PATTERN.findall((RELEASE / "programs.md").read_text()))
SHORT_MATCH = {"server::half_time": "10"}
PUBLIC_IMPORTS = """
from agents.game.modes import Mode
from agents.game.pitch import LEFT, NEITHER, OUR_GOAL, THEIR_GOAL
from agents.player.cycle import recall, step
from agents.player.extension import Pass
from agents.player.footballer import Footballer, Move
from agents.player.team import load_team
from agents.protocol.inbox import Inbox
from agents.protocol.link import Address, Link
from agents.protocol.squad import Squad
from agents.protocol.staff import TrainerClient
from agents.world.update import update_world
from arena.simulator.game import Follower, Game, Lineup
from learning.compiled import allocating, compiled
from learning.records import Record
from learning.rules.estimators import AntMinerClassifier, PaperAntMinerClassifier
from learning.rules.estimators import C45Classifier, C45Discretizer
from learning.rules.rulelist import RuleList
from learning.rules.table import RuleTable, fill_table, first_match
"""
needs_rcssserver = pytest.mark.skipif(not shutil.which("rcssserver"), reason="needs rcssserver")


@pytest.fixture(autouse=True)
def copy_release(tmp_path):
    with contextlib.chdir(shutil.copytree(RELEASE, tmp_path / "release")):
        yield


def run_formica(*arguments):
    command = [sys.executable, "-m", "arena", *arguments, "--json"]
    return json.loads(subprocess.check_output(command))


def run_program(name, **variables):
    exec(PROGRAMS[name], variables)
    return variables


def write_team(**settings):
    Path("team.yaml").write_text(yaml.safe_dump({"format": 1} | settings))
    return load_team("team.yaml")


def record_commands(team):
    return play(team, load_team("press"), 1, SHORT_MATCH, Path("logs")).text_log.read_bytes()


def test_the_import_paths_of_the_manual_exist():
    names = {}
    exec(PUBLIC_IMPORTS, names)
    assert all(hasattr(names["Squad"], name) for name in ("add_players", "start", "supervise"))
    assert callable(names["Inbox"]("Ants").take)


def test_team_formation_rules_worth_and_coach_files_keep_their_meaning():
    coach = yaml.safe_load(Path("coach.yaml").read_text())
    del coach["format"]
    for role in coach["roles"].values():  # they name the shirts of 4-3-3
        del role["shirts"]
    files = {"formation": "formation.yaml", "rules": "rules.yaml", "worth": "worth.yaml"}
    stored = record_commands(write_team(base="handset.yaml", coach=coach, **files))
    assert stored == record_commands(
        write_team(base="handset", formation="4-4-2", rules=files["rules"])
    )


def test_trained_rules_and_coach_knowledge_are_fielded():
    team = write_team(rules="trained_rules.yaml", coach={"knowledge": "knowledge.yaml"})
    stored_rules = yaml.safe_load(Path("trained_rules.yaml").read_text())["rules"]
    assert [rule.odds for rule in team.rules.rules] == [rule["odds"] for rule in stored_rules]
    assert b"(kick " in record_commands(team)


@pytest.mark.parametrize(("table", "row_count"), [("trials.csv", 12), ("trials.parquet", 40)])
def test_a_pass_table_is_read_whole(table, row_count):
    assert run_formica("train", table, "--preset", "c45")["rows"] == row_count


def test_a_series_is_analysed():
    (game,) = run_formica("analyze", "series", "--html", "series.html")["games"]
    assert {game["left"]["name"], game["right"]["name"]} == {"Formica", "Formica_B"}
    assert game["finished"]


def test_a_recording_is_replayed():
    """Its header names a team file by path, here replaced by one that does not exist."""
    command = [sys.executable, "-m", "arena", "replay", "player7-1.rec", "--team", "formica"]
    replayed = subprocess.run(command, capture_output=True, text=True, check=False)
    assert " of 166 cycles gave the recorded command" in replayed.stdout, replayed.stderr


def test_the_analysis_program():
    shutil.copy(Path(__file__).parents[1] / "analysis/logs/goal.rcg.gz", "game.rcg")
    variables = run_program("analysis-1")
    assert np.iscomplexobj(variables["ball"])
    assert variables["stamina"].shape == (len(variables["ball"]), 22)


def test_the_rules_program(capsys):
    frame = pd.DataFrame({"margin": np.linspace(-5, 5, 200)})
    run_program("rules-1", frame=frame, outcomes=np.where(frame.margin > 0, "Success", "Failure"))
    assert re.search("IF margin .* THEN", capsys.readouterr().out)


def test_the_simulator_programs():
    assert run_program("simulator-1")["result"].game_log.exists()
    variables = run_program("simulator-2", load_team=load_team)
    game = variables["game"]
    believed = variables["recall"](game.memories[variables["LEFT"]][1]).mind.world.ball.pos
    assert abs(believed - game.match.ball.pos) < 2


@pytest.mark.parametrize(
    "extension",
    ["extending-1", "tutorial-1", "long_shots", "shadow", "short_passes"],
)
def test_an_extension_changes_play_and_raises_nothing(extension):
    if extension in PROGRAMS:
        Path("examples", f"{extension}.py").write_text(PROGRAMS[extension])
    team = write_team(extension=f"examples/{extension}.py")
    options = {"server::half_time": "60"}
    logs = [
        play(side, load_team("zonal"), 1, options, Path("logs")).text_log.read_bytes()
        for side in (team, load_team())
    ]
    assert logs[0] != logs[1]


@needs_rcssserver
def test_the_matches_program(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path.cwd()), prepend=":")
    program, call = PROGRAMS["matches-1"].rstrip().rsplit("\n", 1)
    Path("program.py").write_text(program)
    Path("start.sh").write_text('#!/bin/sh\necho "$@"\n')
    Path("start.sh").chmod(0o755)
    main = f"import pathlib; from program import *; folder = pathlib.Path.cwd()\n{call}"
    subprocess.run([sys.executable, "-c", main], check=True)
    assert Path("team.txt").read_text() == "-p 6000\n"
