"""`formica tune`: the search, its checkpoint and its search space."""

import json
import math
import shutil

import pytest
import yaml

from agents.player.team import load_team
from arena.executors import ExecutorConfig
from arena.training_matches import load_team_spec
from arena.tuning import checkpoint, fitness, search
from arena.tuning.search_space import DEFAULT_SPACE_PATH, TacticRange, read_space
from learning.errors import InputError
from tests.series.helpers import run_scheduler, run_worker
from tests.tuning.helpers import FORMAT_1, QUICK_SEARCH, ignore_progress, run_formica


def run_tune(out, generations, *options):
    return run_formica("tune", *QUICK_SEARCH, "--out", out, "--generations", generations, *options)


def parse_space(directory, entry):
    path = directory / "space.yaml"
    path.write_text(f"format: 1\ntactics: {{foresight: [0.1, 1, 0.2], {entry}}}\n")
    return read_space(path, load_team().config.tactics)


@pytest.fixture(scope="module")
def uninterrupted(tmp_path_factory):
    return json.loads(run_tune(tmp_path_factory.mktemp("tuned") / "team.yaml", 2).stdout)


def test_a_resumed_search_equals_an_uninterrupted_one(uninterrupted, tmp_path):
    first = json.loads(run_tune(tmp_path / "team.yaml", 1).stdout)
    resumed = json.loads(run_tune(tmp_path / "team.yaml", 2, "-j", "1").stdout)
    assert first["tactics"] != resumed["tactics"] == uninterrupted["tactics"]
    tactics = load_team(tmp_path / "team.yaml").config.tactics
    assert tactics.roaming == resumed["tactics"]["roaming"]
    assert "with other seed" in run_tune(tmp_path / "team.yaml", 3, "--seed", "1").stderr


def test_a_cluster_gives_the_same_result_after_the_team_file_changes(uninterrupted, tmp_path):
    team_path = tmp_path / "mine.yaml"
    with run_scheduler(tmp_path) as (_, address), run_worker(tmp_path):
        options = ["--team", team_path, "--scheduler", address]
        team_path.write_text("format: 1\nbase: press\n")
        assert run_tune(tmp_path / "first.yaml", 1, *options).returncode == 0
        team_path.write_text("format: 1\nbase: formica\n")
        result = run_tune(tmp_path / "second.yaml", 2, *options)
    assert json.loads(result.stdout)["tactics"] == uninterrupted["tactics"]


def test_the_search_finds_a_known_optimum(tmp_path, monkeypatch):
    def play_trial(trial):
        tactics = dict(trial.tactics)
        return fitness.TrialResult(
            0, -abs(tactics["roaming"] - 10) - abs(tactics["overlap"] + 4), 0
        )

    monkeypatch.setattr(fitness, "play_trial", play_trial)
    space = {"roaming": TacticRange(0, 20, 2, 7), "overlap": TacticRange(-9, 9, 2, 0)}
    config = search.SearchConfig(
        load_team_spec("handset"), [load_team_spec("block")], space, 12, 15, 0
    )
    result = search.tune_tactics(
        config, 8, tmp_path / "team.yaml", ExecutorConfig(1), ignore_progress
    )
    assert result["tactics"] == pytest.approx({"roaming": 10, "overlap": -4}, abs=0.7)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("mine.yaml", "format: 1\n"),
        ("mine.yaml", "# From formica tune\nformat: 1\nbase: press\ntactics: {}\ncoach: false\n"),
        ("mine.tuning.json", '{"notes": 1}'),
    ],
)
def test_a_search_does_not_overwrite_a_file_that_it_did_not_write(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    assert f"{name}: exists and is not" in run_tune(tmp_path / "mine.yaml", 1).stderr
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {name: content}


def test_a_search_does_not_replace_a_base_of_its_team(tmp_path):
    shutil.copy(FORMAT_1 / "tuned.yaml", tmp_path)
    (tmp_path / "mine.yaml").write_text("format: 1\nbase: tuned.yaml\n")
    result = run_tune(tmp_path / "tuned.yaml", 1, "--team", tmp_path / "mine.yaml")
    assert "is an input of this command" in result.stderr


def test_a_second_search_on_one_output_is_refused(tmp_path):
    with search.claim_search_outputs(tmp_path / "team.yaml", []):
        for name in ("team.yaml", "team.yml"):  # both have one checkpoint
            assert "another command is writing" in run_tune(tmp_path / name, 1).stderr


def test_a_typo_in_a_team_file_leaves_the_output_usable(tmp_path):
    team_path, out = tmp_path / "mine.yaml", tmp_path / "team.yaml"
    team_path.write_text("format: 1\ncoach: {lerning: false}\n")
    assert "did you mean 'learning'" in run_tune(out, 1, "--team", team_path).stderr
    team_path.write_text("format: 1\ncoach: {learning: false}\n")
    assert run_tune(out, 1, "--team", team_path).returncode == 0


def test_a_format_1_checkpoint_resumes_to_its_team_file(tmp_path, monkeypatch):
    shutil.copytree(FORMAT_1, tmp_path, dirs_exist_ok=True)
    out, space_path = tmp_path / "tuned.yaml", tmp_path / "space.yaml"
    metadata, _ = checkpoint.read_checkpoint(tmp_path / "tuned.tuning.json")
    space = read_space(space_path, load_team().config.tactics)
    assert [bounds[:3] for bounds in space.values()] == [(3, 13, 2), (0, 0.012, 0.002)]
    space = {name: TacticRange(*bounds) for name, bounds in metadata["space"].items()}
    config = search.SearchConfig(
        load_team_spec("formica"), [load_team_spec("block")], space, 4, 15, 0
    )
    with search.claim_search_outputs(out, []), pytest.raises(InputError, match="with other code"):
        search.tune_tactics(config, 1, out, ExecutorConfig(1), ignore_progress)

    same_code = config.build_metadata() | {"code": metadata["code"], "teams": metadata["teams"]}
    monkeypatch.setattr(search.SearchConfig, "build_metadata", lambda _: same_code)
    monkeypatch.setattr(fitness, "play_trial", None)
    result = search.tune_tactics(config, 1, out, ExecutorConfig(1), ignore_progress)
    assert result["tactics"] == yaml.safe_load((FORMAT_1 / "tuned.yaml").read_text())["tactics"]


def test_a_checkpoint_of_a_reordered_space_is_refused():
    path = FORMAT_1 / "tuned.tuning.json"
    metadata, history = checkpoint.read_checkpoint(path)
    assert checkpoint.load_history(path, metadata) == history
    with pytest.raises(InputError, match="with other space"):
        checkpoint.load_history(
            path, metadata | {"space": dict(reversed(metadata["space"].items()))}
        )


@pytest.mark.parametrize("history", [[[[0, 0, 0]]], [[[0, "x", 0]] * 4], [[[0, 0]] * 4], None])
def test_a_damaged_checkpoint_is_refused(tmp_path, history):
    path = tmp_path / "team.tuning.json"
    checkpoint.write_checkpoint(path, {"population": 4}, history)
    with pytest.raises(InputError, match="not a checkpoint"):
        checkpoint.read_checkpoint(path)


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ("romaing: [0, 1, 1]", "did you mean 'roaming'"),
        ("roaming: [5, 4, 1]", "high above low"),
        ("roaming: [4, 5, 0]", "positive step"),
        ("roaming: 3", "expected a list"),
        ("roaming: [4, 5]", "expected a list of 3"),
        ("", "at least 2 tactics"),
        ("roaming: [0, .inf, 1]", "expected a number"),
        ("elbow_room: [0, 9, 1]", "elbow_room: "),
        ("learned_worth: [0, 50, 1]", "learned_worth: expected a number from 0 to 1"),
    ],
)
def test_a_bad_space_is_refused(tmp_path, entry, cause):
    with pytest.raises(InputError, match=cause):
        parse_space(tmp_path, entry)


def test_a_space_reads_numbers_as_decimal(tmp_path):
    space = parse_space(tmp_path, "overlap: [\N{MINUS SIGN}2, 010, 1e-3]")
    assert space["overlap"][:3] == (-2, 10, 0.001)


def test_rounding_never_leaves_the_bounds():
    bounds = TacticRange(0.1234, 0.9996, 0.1, 0.5)
    assert [bounds.decode_value(steps) for steps in (-9, 4.9958, 9)] == [0.1234, 0.9996, 0.9996]


@pytest.mark.parametrize("steps", [-math.inf, math.inf])
def test_the_bounds_of_the_default_space_are_valid_tactics(steps):
    team = load_team()
    space = read_space(DEFAULT_SPACE_PATH, team.config.tactics)
    values = {name: bounds.decode_value(steps) for name, bounds in space.items()}
    tactics = team.with_tactics(values).config.tactics
    assert {name: getattr(tactics, name) for name in space} == values
