"""`formica worth`: the samples, the fit and the file of the value network."""

import gzip
import json
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from agents.player.loaders.model_files import fill_network, save_network
from agents.player.team import load_team
from agents.strategy.models.value_network import (
    ValueFeature,
    ValueNetwork,
    compute_value_features,
    predict_value,
)
from arena.analysis.rcg import read_game
from arena.series.processes import FORMICA_COMMAND
from arena.value_training.samples import ValueSample, extract_samples
from arena.value_training.td_learning import DISCOUNT, compute_returns, fit_network, predict_values
from learning.records import allocate_record, get_dtype
from tests.player.scenario_builder import PlayerScenario
from tests.tuning.helpers import FORMAT_1, run_formica

LOG = Path(__file__).parents[1] / "analysis" / "logs" / "goal.rcg.gz"
LONG_LOG = Path(__file__).parents[1] / "simulator" / "recordings" / "noise.rcg.gz"


def test_touches_before_a_goal_are_credited_to_their_side():
    samples = extract_samples(read_game(LOG))
    (shot,) = np.flatnonzero(samples["goal"])
    returns = compute_returns(samples)[: shot + 1] * samples["side"][: shot + 1]
    assert abs(returns[-1]) == 1
    assert returns[-2] == pytest.approx(returns[-1] * DISCOUNT ** samples["elapsed_cycles"][shot])
    assert samples["features"][shot, ValueFeature.GROUND] > 0.5


def test_fitting_finds_the_feature_that_predicts_goals():
    rng = np.random.default_rng(0)
    samples = np.zeros(6000, get_dtype(ValueSample))
    samples["side"] = samples["is_terminal"] = samples["in_play"] = 1
    samples["features"] = rng.random(samples["features"].shape)
    probabilities = 0.8 * samples["features"][:, ValueFeature.ROOM]
    samples["goal"] = rng.random(len(samples)) < probabilities
    network = fit_network(samples, 0, lambda _: None)
    assert np.abs(predict_values(network, samples) - probabilities).mean() < 0.06


def test_play_and_training_predict_the_same_value_from_a_saved_network(tmp_path):
    scenario = PlayerScenario()
    scenario.decide(0, 0.6, {8: 20 + 5j})
    layout, sample = scenario.mind.layouts.opponents, np.zeros(1, get_dtype(ValueSample))
    in_play = predict_value(scenario.config.network, layout, 25 + 3j, 8.0, False)
    compute_value_features(layout, 25 + 3j, 8.0, False, sample["features"][0])
    save_network(scenario.config.network, {}, tmp_path / "worth.yaml")
    fill_network(network := allocate_record(ValueNetwork), tmp_path / "worth.yaml")
    assert predict_values(network, sample)[0] == pytest.approx(in_play, abs=1e-4)


def test_the_shipped_network_prefers_a_ball_behind_the_defence():
    def compute_value(line):
        scenario = PlayerScenario()
        defenders = {unum: complex(line, 8 * unum - 32) for unum in range(2, 7)}
        scenario.decide(0, 0.6, opponents={1: 51 + 0j} | defenders)
        layout = scenario.mind.layouts.opponents
        return predict_value(scenario.config.network, layout, 32 + 0j, 3.0, False)

    assert compute_value(20) > compute_value(36) > 0


def test_the_command_writes_a_file_that_a_team_can_use(tmp_path):
    command = [
        *FORMICA_COMMAND,
        "worth",
        "-n",
        "1",
        LOG,
        "--out",
        tmp_path / "worth.yaml",
        "--json",
    ]
    assert json.loads(subprocess.check_output(command))["positions"] > 500
    (tmp_path / "team.yaml").write_text("format: 1\nworth: worth.yaml\n")
    assert load_team(tmp_path / "team.yaml").fingerprint != load_team().fingerprint


def test_a_format_1_worth_file_loads_and_is_replaceable(tmp_path):
    out = shutil.copy(FORMAT_1 / "worth.yaml", tmp_path)
    fill_network(network := allocate_record(ValueNetwork), Path(out))
    assert np.all(network.outputs)
    assert run_formica("worth", "-n", 0, LONG_LOG, "--out", out).returncode == 0


def test_the_command_replaces_neither_a_team_file_nor_an_input(tmp_path):
    team_path = tmp_path / "team.yaml"
    worth_path = shutil.copy(FORMAT_1 / "worth.yaml", tmp_path)
    team_path.write_text("format: 1\nworth: worth.yaml\n")
    assert "is not a worth file" in run_formica("worth", "-n", 1, "--out", team_path).stderr
    result = run_formica("worth", "-n", 1, "--pool", team_path, "--out", worth_path)
    assert "is an input of this command" in result.stderr


def test_bad_logs_are_skipped_and_a_duplicate_is_never_held_out(tmp_path):
    for index in range(8):
        shutil.copy(LONG_LOG, tmp_path / f"copy{index}.rcg.gz")
    (tmp_path / "damaged.rcg.gz").write_bytes(gzip.compress(b"not a log"))
    (tmp_path / "frameless.rcg").write_text("ULG6\n")
    result = run_formica("worth", "-n", 0, tmp_path, "--out", tmp_path / "worth.yaml", "--json")
    summary = json.loads(result.stdout)
    skipped_names = [Path(entry["log"]).name for entry in summary["skipped"]]
    assert skipped_names == ["damaged.rcg.gz", "frameless.rcg"]
    assert summary["duplicates"] == 7
    assert summary["positions"] == len(extract_samples(read_game(LONG_LOG)))
    assert "held_out_explained" not in summary
