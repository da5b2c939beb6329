"""Round robins, their ratings, and git revisions as teams."""

import itertools
import json
import shlex
import subprocess

import numpy as np
import pytest

from arena.series import revisions
from arena.series.ratings import LeagueScore, fit_ratings
from arena.series.team_specs import build_start_command, parse_team_spec
from learning.errors import InputError
from tests.series.helpers import SHORT_MATCH, run_scheduler, run_worker
from tests.tuning.helpers import run_formica


def run_league(directory, *arguments):
    return run_formica("league", *arguments, *SHORT_MATCH, "--out", directory, "--json")


def read_seeds(directory):
    paths = directory.glob("*/*/result.json")
    return {path.relative_to(directory): json.loads(path.read_text())["seed"] for path in paths}


def test_ratings_explain_consistent_scores_exactly():
    scores = [LeagueScore(0, 1, 3, 1), LeagueScore(0, 2, 4, 1), LeagueScore(1, 2, 1, 0)]
    values, intervals = zip(*fit_ratings(scores, 3), strict=True)
    assert values == pytest.approx((5 / 3, -1 / 3, -4 / 3)) and intervals == (None,) * 3


def test_intervals_cover_the_true_ratings_in_95_percent_of_leagues():
    rng, strengths, is_covered = np.random.default_rng(0), [0.9, 0.3, -0.2, -1.0], []
    for _ in range(300):
        scores = [
            LeagueScore(a, b, rng.poisson(3 + strengths[a]), rng.poisson(3 + strengths[b]))
            for a, b in list(itertools.combinations(range(4), 2)) * 4
        ]
        for strength, (_, (low, high)) in zip(strengths, fit_ratings(scores, 4), strict=True):
            is_covered.append(low < strength < high)
    assert 0.93 < np.mean(is_covered) < 0.97


def test_a_league_resumes_on_a_cluster_with_another_team_and_order(tmp_path):
    directory = tmp_path / "league"
    first = json.loads(run_league(directory, "press", "block").stdout)
    stored = {path: path.stat().st_mtime_ns for path in directory.glob("*/*/result.json")}
    with run_scheduler(tmp_path) as (_, address), run_worker(tmp_path):
        result = run_league(directory, "block", "formica", "press", "--scheduler", address)
    league = json.loads(result.stdout)
    assert (first["matches"], league["matches"], league["seed"]) == (2, 6, first["seed"])
    assert len(stored) == 2 and all(path.stat().st_mtime_ns == t for path, t in stored.items())
    assert len(set(read_seeds(directory).values())) == 6
    assert {row["name"] for row in league["table"]} == {"Block", "Formica", "Press"}
    assert all(row["wins"] + row["draws"] + row["losses"] == 4 for row in league["table"])
    assert "league of seed" in run_league(directory, "press", "block", "--seed", 1).stderr


@pytest.mark.parametrize(
    ("teams", "cause"), [(["press"], "2 to 26 teams"), (["press", "block", "blok"], "'blok'")]
)
def test_bad_teams_are_refused_before_anything_is_written(tmp_path, teams, cause):
    result = run_league(tmp_path / "league", *teams)
    assert result.returncode == 1 and cause in result.stderr and not any(tmp_path.iterdir())


def test_a_directory_with_other_files_is_refused(tmp_path):
    (tmp_path / "notes.txt").write_text("notes")
    assert "no league" in run_league(tmp_path, "press", "block").stderr


@pytest.fixture
def commit_file(tmp_path, monkeypatch):
    """Make a new repository Formica's checkout, and return a function that commits to it."""
    root = tmp_path / "checkout"
    monkeypatch.setattr(revisions, "SOURCE_ROOT", root)
    monkeypatch.setattr(revisions, "get_cache_directory", lambda: tmp_path / "cache")
    subprocess.run(["git", "init", "-q", root], check=True)

    def commit(name, text):
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_text(text)
        for arguments in ("add -A", "-c user.name=test -c user.email=test@invalid commit -qm test"):
            subprocess.run(["git", "-C", root, *shlex.split(arguments)], check=True)

    return commit


def test_a_revision_starts_its_own_code(commit_file):
    commit_file("arena/__init__.py", "")
    for version in ("old", "new"):
        commit_file("arena/__main__.py", f"import sys; print({version!r}, *sys.argv[1:4])")
    old, new = parse_team_spec("HEAD~1"), parse_team_spec("HEAD")
    values = {"host": "localhost", "port": 1, "coach_port": 3, "name": old.name}
    output = subprocess.check_output(build_start_command(old, values), text=True)
    assert output == "old team -h localhost\n"
    assert old.fingerprint != new.fingerprint and old.name == f"Formica_{old.fingerprint[:7]}"
    with pytest.raises(InputError, match="cannot field a team"):
        parse_team_spec("HEAD~2")


def test_a_preset_wins_over_a_branch_of_its_name(commit_file):
    commit_file("arena/__main__.py", "")
    subprocess.run(["git", "-C", revisions.SOURCE_ROOT, "branch", "press"], check=True)
    assert parse_team_spec("press").team == "press"
