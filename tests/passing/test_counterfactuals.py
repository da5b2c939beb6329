"""Several passes of one decision, each played from the same snapshot."""

import numpy as np
import pytest

from agents.game.pass_outcome import KEPT_CLASSES
from agents.player.team import load_team
from agents.strategy.models.pass_features import PassFeature
from agents.trainer.scenario import COUNTERFACTUAL_SCENARIO
from arena.executors import ExecutorConfig
from arena.pass_training import collection
from arena.pass_training.collection_config import CollectionConfig
from arena.pass_training.counterfactuals import Batch, play_batch
from learning.errors import InputError
from tests.series.helpers import run_scheduler, run_worker

TRIAL_COUNT = 150


def collect(seed, count=TRIAL_COUNT):
    return play_batch(load_team(), [load_team("handset")], Batch(seed, count))


@pytest.fixture(scope="module", params=[0, 1], ids=["left", "right"])
def trials(request):
    return collect(request.param)


def test_a_decision_yields_several_passes_with_different_outcomes(trials):
    assert len(trials) == TRIAL_COUNT
    outcomes = [set(trials["outcome"][trials["time"] == time]) for time in set(trials["time"])]
    assert len(outcomes) < TRIAL_COUNT / 2
    assert sum(len(each) > 1 for each in outcomes) > len(outcomes) / 4


def test_the_labels_follow_the_features_on_either_side(trials):
    is_kept = np.isin(trials["outcome"], KEPT_CLASSES)
    margins = trials["features"][:, PassFeature.MARGIN]
    assert margins[is_kept].mean() > margins[~is_kept].mean() + 0.5
    assert (trials["outcome"][is_kept] == KEPT_CLASSES[0]).mean() > 0.5


def test_a_seed_repeats_its_trials():
    assert collect(2, 30)["features"].tobytes() == collect(2, 40)["features"][:30].tobytes()


def test_a_resumed_table_from_a_cluster_equals_a_local_one(tmp_path, monkeypatch):
    monkeypatch.setattr(collection, "BATCH_TRIALS", 10)

    def collect_table(name, count, executor):
        config = CollectionConfig(COUNTERFACTUAL_SCENARIO, executor=executor)
        collection.collect_table(tmp_path / name, config, count, 1, lambda _: None)
        return (tmp_path / name).read_bytes()

    expected = collect_table("local.csv", 35, ExecutorConfig(2))
    collect_table("resumed.csv", 10, ExecutorConfig(1))
    with run_scheduler(tmp_path) as (_, address), run_worker(tmp_path):
        assert collect_table("resumed.csv", 35, ExecutorConfig(scheduler=address)) == expected


def test_a_team_with_an_extension_is_refused(tmp_path):
    (tmp_path / "extension.py").write_text("def on_ball(player):\n    return None\n")
    (tmp_path / "team.yaml").write_text("format: 1\nextension: extension.py\n")
    with pytest.raises(InputError, match="has an extension"):
        CollectionConfig(COUNTERFACTUAL_SCENARIO, team=str(tmp_path / "team.yaml"))
