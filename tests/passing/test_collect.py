"""Pass collection and the paper's reproduction."""

import json
import shutil
from dataclasses import replace

import numpy as np
import pytest

from agents.game.pass_outcome import ARRIVED_CLASSES, PassClass
from agents.strategy.models.pass_features import FEATURE_NAMES
from agents.strategy.models.view_features import VIEW_FEATURE_NAMES
from agents.trainer.scenario import MATCH_SCENARIO, TEAM_SCENARIO, Scenario, ScenarioType
from arena.pass_training import collection
from arena.pass_training.collection import collect_batch, collect_table
from arena.pass_training.collection_config import CollectionConfig
from arena.pass_training.reproduction import evaluate_forced_passes
from arena.pass_training.reproduction_format import format_tables
from arena.series.server import Kind as ServerKind
from learning.errors import InputError
from learning.rules.readers.table_reader import read_table
from learning.rules.rulelist import RuleList
from learning.rules.scoring import compute_auc
from tests.tuning.helpers import ignore_progress, run_formica

RALLIES = CollectionConfig(TEAM_SCENARIO)


def get_feature(trials, name):
    return trials["features"][:, FEATURE_NAMES.index(name)]


def is_success(trials):
    return np.isin(trials["outcome"], ARRIVED_CLASSES)


def check_paper_trials(trials):
    assert 0.35 < is_success(trials).mean() < 0.67
    assert compute_auc(get_feature(trials, "margin"), is_success(trials)) > 0.8
    # Four against four leaves 56 of the 174 view features without a player.
    assert np.isnan(trials["features"]).all(axis=0).sum() == 56
    # Passer and receiver measure their distance independently, so the values differ slightly.
    distances = [get_feature(trials, f"from_receiver_mate{rank}_distance") for rank in (1, 2, 3)]
    errors = np.fmin.reduce(abs(distances - get_feature(trials, "from_passer_receiver_distance")))
    assert np.isnan(errors).mean() < 0.03 and 0.005 < np.nanmedian(errors) < 0.5


def test_the_papers_scenario():
    trials = collect_batch(CollectionConfig(), 400, seed=1)
    assert set(trials["outcome"]) == {PassClass.SUCCESS, PassClass.FAILURE, PassClass.MISS}
    check_paper_trials(trials)


@pytest.mark.skipif(not shutil.which("rcssserver"), reason="rcssserver is not on PATH")
def test_the_papers_scenario_on_rcssserver():
    trials = collect_batch(CollectionConfig(server=ServerKind.RCSSSERVER), 120, seed=1)
    assert len(trials) == 120
    check_paper_trials(trials)


def test_sizes_and_region_are_settings():
    trials = collect_batch(
        CollectionConfig(Scenario(ScenarioType.PAPER, 1, 2, (12.0, 10.0))), 50, seed=1
    )
    assert get_feature(trials, "length").max() < 17
    assert np.isnan(get_feature(trials, "from_passer_mate1_distance")).all()
    assert not np.isnan(get_feature(trials, "from_passer_opponent2_distance")).all()
    assert np.isnan(get_feature(trials, "from_passer_opponent3_distance")).all()


def test_rallies_cover_all_pass_types_and_probabilities():
    trials = collect_batch(RALLIES, 250, seed=1)
    runs = get_feature(trials, "receiver_run")
    assert min(np.histogram(runs, [0, 0.1, 4, 30])[0]) > 10
    assert (trials["probability"] < 0.5).sum() > 10 and (trials["probability"] > 0.85).sum() > 50
    assert compute_auc(trials["probability"], is_success(trials)) > 0.7


def test_a_match_is_explored_only_if_asked():
    matches = CollectionConfig(MATCH_SCENARIO)
    assert not collect_batch(replace(matches, exploration=0.0), 30, seed=1)["is_explored"].any()
    assert collect_batch(replace(matches, exploration=0.8), 30, seed=1)["is_explored"].any()


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_an_interrupted_collection_resumes_to_the_same_table(tmp_path, monkeypatch, suffix):
    monkeypatch.setattr(collection, "BATCH_TRIALS", 20)
    uninterrupted, resumed = tmp_path / f"uninterrupted.{suffix}", tmp_path / f"resumed.{suffix}"

    def interrupt(count):
        if count == 45:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        collect_table(resumed, CollectionConfig(), 50, 1, interrupt)
    assert len(read_table(resumed)) == 40
    collect_table(uninterrupted, CollectionConfig(), 50, 1, ignore_progress)
    collect_table(resumed, CollectionConfig(), 50, None, ignore_progress)
    assert len(read_table(resumed)) == 50 and resumed.read_bytes() == uninterrupted.read_bytes()


def test_an_incompatible_file_is_not_modified(tmp_path):
    table, other = tmp_path / "ours.csv", tmp_path / "other.csv"
    collect_table(table, CollectionConfig(), 5, 1, ignore_progress)
    other.write_text("a,b\n1,yes\n")
    before = table.read_bytes(), other.read_bytes()
    for path, config, row_count, cause in [
        (table, CollectionConfig(Scenario(opponents=5)), 9, "other settings"),
        (table, CollectionConfig(), 3, "already holds 5"),
        (other, CollectionConfig(), 9, "not a table of"),
    ]:
        with pytest.raises(InputError, match=cause):
            collect_table(path, config, row_count, 1, ignore_progress)
    assert (table.read_bytes(), other.read_bytes()) == before


def test_collect_then_train_then_pass_by_the_rules(tmp_path):
    table, rules = tmp_path / "trials.csv", tmp_path / "rules.yaml"
    summary = json.loads(run_formica("collect", "-n", 600, "--out", table, "--json").stdout)
    assert summary["trials"] == len(table.read_text().splitlines()) - 1 == 600
    assert run_formica("train", table, "--out", rules, "--set", "max_rules=8").returncode == 0
    chosen = collect_batch(CollectionConfig(rules=RuleList.load(rules)), 300, seed=5)
    assert is_success(chosen).mean() > summary["success"] + 0.1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--region", "wide"], "expected metres"),
        (["--region", "nanx20"], "from 10x10"),
        (["--teammates", "11"], "1 to 10 teammates"),
        (["--scenario", "match", "--opponents", "5"], "full teams"),
        (["--scenario", "counterfactual", "--server", "rcssserver"], "embedded server"),
        (["--scenario", "counterfactual", "--explore", "0.5"], "takes no"),
        (["--jobs", "2"], "are for --scenario counterfactual"),
    ],
)
def test_bad_settings_get_one_line(tmp_path, arguments, cause):
    result = run_formica("collect", "--out", tmp_path / "trials.csv", *arguments)
    assert result.returncode == 1 and cause in result.stderr and result.stderr.count("\n") == 1


def test_the_reproduction_lists_every_trial_beside_the_papers():
    table1, learned = evaluate_forced_passes(
        CollectionConfig(), VIEW_FEATURE_NAMES, 400, 1, ignore_progress
    )
    for name in learned:
        assert sum(entry["passes"] for entry in table1[name]["bands"]) == 400
    assert table1["default"]["success"] > table1["random"]["success"]
    results = {"server": "embedded", "attributes": 174, "table1": table1, "table2": {}}
    assert "4622  72.3" in "\n".join(format_tables(results))
