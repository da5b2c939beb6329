"""Seeds, progress and the protection of the files of `collect` and `retrain`."""

import json
import resource
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from agents.game.extension_scope import ExtensionError
from agents.strategy.models.pass_features import PASS_FEATURE_NAMES
from agents.trainer.scenario import (
    COUNTERFACTUAL_SCENARIO,
    DEFAULT_SCENARIOS,
    MATCH_SCENARIO,
    TEAM_SCENARIO,
    ScenarioType,
)
from arena.pass_training import retraining
from arena.pass_training.collection import collect_batch, collect_table
from arena.pass_training.collection_config import CollectionConfig
from arena.pass_training.retraining import TrialCounts, exclude_trials, retrain_rules
from arena.pass_training.trial_table import read_trials
from arena.series.server import Kind as ServerKind
from learning.errors import InputError
from learning.rules.rulelist import RuleList
from tests.series.helpers import needs_rcssserver
from tests.tuning.helpers import ignore_progress, run_formica

SERVERS = [ServerKind.EMBEDDED, pytest.param(ServerKind.RCSSSERVER, marks=needs_rcssserver)]

MATCHES = [CollectionConfig(MATCH_SCENARIO)]


def test_runs_without_a_seed_differ_and_the_recorded_seed_repeats_one(tmp_path):
    first, second, repeated = (tmp_path / f"{name}.csv" for name in "abc")
    summary = json.loads(run_formica("collect", "-n", 10, "--out", first, "--json").stdout)
    collect_table(second, CollectionConfig(), 10, None, ignore_progress)
    collect_table(repeated, CollectionConfig(), 10, summary["seed"], ignore_progress)
    assert len(exclude_trials(read_trials(second).trials, read_trials(first).trials)) == 10
    assert repeated.read_bytes() == first.read_bytes()


def test_resuming_with_another_seed_is_refused(tmp_path):
    collect_table(tmp_path / "trials.csv", CollectionConfig(), 3, 7, ignore_progress)
    with pytest.raises(InputError, match="--seed 7, not 8"):
        collect_table(tmp_path / "trials.csv", CollectionConfig(), 6, 8, ignore_progress)


@pytest.mark.parametrize("server", SERVERS)
@pytest.mark.parametrize("scenario_type", [ScenarioType.PAPER, ScenarioType.MATCH])
def test_progress_advances_by_one_trial(tmp_path, server, scenario_type):
    counts = []
    collect_table(
        tmp_path / "trials.csv",
        CollectionConfig(DEFAULT_SCENARIOS[scenario_type], server),
        6,
        1,
        counts.append,
    )
    assert counts == list(range(7))


@pytest.mark.parametrize("server", SERVERS)
def test_no_trial_counts_after_an_extension_raised(tmp_path, server):
    (tmp_path / "broken.py").write_text("def support(player):\n    return 1 / 0\n")
    (tmp_path / "team.yaml").write_text("format: 1\nextension: broken.py\n")
    config = CollectionConfig(TEAM_SCENARIO, server, str(tmp_path / "team.yaml"))
    with pytest.raises(ExtensionError, match="ZeroDivisionError"):
        collect_table(tmp_path / "trials.csv", config, 5, 1, ignore_progress)
    assert not (tmp_path / "trials.csv").exists()


def test_a_team_file_that_changes_during_a_collection_is_refused(tmp_path):
    team = tmp_path / "team.yaml"
    team.write_text("format: 1\n")
    config = CollectionConfig(TEAM_SCENARIO, team=str(team))
    team.write_text("format: 1\nrules: margin\n")
    with pytest.raises(InputError, match="has changed"):
        collect_batch(replace(config, exploration=0.0), 5, 1)


@pytest.mark.parametrize("setting", ["formaton: 4-4-2", "coach: {lerning: false}"])
def test_an_error_in_a_team_file_writes_nothing(tmp_path, setting):
    (tmp_path / "team.yaml").write_text(f"format: 1\n{setting}\n")
    arguments = "--scenario", "team", "--team", "team.yaml", "-n", 5
    result = run_formica("collect", *arguments, cwd=tmp_path)
    assert result.returncode == 1 and "did you mean" in result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["team.yaml"]


def test_a_second_collection_into_one_file_is_refused(tmp_path):
    path = tmp_path / "trials.csv"

    def start_second_collection(_):
        with pytest.raises(InputError, match="another command is writing"):
            collect_table(path, CollectionConfig(), 9, 2, ignore_progress)

    collect_table(path, CollectionConfig(), 2, 1, start_second_collection)
    assert len(read_trials(path).trials) == 2


@pytest.mark.parametrize("name", ["trials.csv", "trials.parquet"])
def test_a_failed_write_gives_one_line_and_keeps_the_table(tmp_path, name):
    path = tmp_path / name
    collect_table(path, CollectionConfig(), 3, 1, ignore_progress)
    content = path.read_bytes()

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(content), len(content)))

    result = run_formica("collect", "-n", 40, "--out", path, preexec_fn=limit_file_size)
    [error] = (line for line in result.stderr.splitlines() if not line.startswith("Trials"))
    assert result.returncode == 1 and "cannot be written" in error
    assert list(tmp_path.iterdir()) == [path] and path.read_bytes() == content


@pytest.mark.parametrize(
    ("name", "cause"), [("team.yaml", "an input"), ("other.yaml", "not a rule")]
)
def test_retrain_does_not_replace_a_team_file(tmp_path, name, cause):
    for file_name in ("team.yaml", name):
        (tmp_path / file_name).write_text("format: 1\n")
    result = run_formica("retrain", "--team", "team.yaml", "--out", name, cwd=tmp_path)
    assert result.returncode == 1 and cause in result.stderr
    assert (tmp_path / name).read_text() == "format: 1\n"


def test_a_table_that_lacks_a_feature_is_refused_with_its_name(tmp_path):
    path, name = tmp_path / "trials.csv", PASS_FEATURE_NAMES[-1]
    collect_table(path, CollectionConfig(), 3, 1, ignore_progress)
    pd.read_csv(path).drop(columns=name).to_csv(path, index=False)
    content = path.read_bytes()
    with pytest.raises(InputError, match=f"trials.csv: .*'{name}': collect into a new file"):
        collect_table(path, CollectionConfig(), 6, 1, ignore_progress)
    assert path.read_bytes() == content


def test_retrain_refuses_a_non_table_file_before_it_collects(tmp_path):
    foreign = tmp_path / "held_out_1.parquet"
    foreign.write_text("notes")
    config, counts = CollectionConfig(COUNTERFACTUAL_SCENARIO), TrialCounts(100, 0, 10)
    with pytest.raises(InputError, match="not a table of trials"):
        retrain_rules(
            config, MATCHES, counts, tmp_path / "rules.yaml", tmp_path, None, ignore_progress
        )
    assert list(tmp_path.iterdir()) == [foreign]


def test_retrain_records_a_fresh_seed_and_resumes_with_it(tmp_path, monkeypatch):
    monkeypatch.setattr(retraining, "ROUND_COUNT", 1)
    config, counts, out = (
        CollectionConfig(COUNTERFACTUAL_SCENARIO),
        TrialCounts(100, 0, 0),
        tmp_path / "r.yaml",
    )
    first, other, resumed = (
        retrain_rules(config, MATCHES, counts, out, tmp_path / name, None, ignore_progress)["seed"]
        for name in "aba"
    )
    assert other != first == resumed == RuleList.load(out).about["seed"]


def test_training_rows_are_excluded_from_held_out_trials():
    trials = collect_batch(CollectionConfig(), 10, 1)
    remaining = exclude_trials(trials[4:], trials[:7])
    np.testing.assert_array_equal(remaining["features"], trials[7:]["features"])
