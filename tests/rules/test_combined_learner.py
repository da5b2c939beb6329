from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit

from learning.errors import InputError
from learning.rules.folds import assign_folds
from learning.rules.rulelist import RuleList
from learning.rules.scoring import add_combined_columns, match_rules
from learning.rules.settings import MinerSettings
from learning.rules.smoothing import augment_rows, correct_probabilities, smooth_labels
from learning.rules.training import learn_rules
from tests.rules.datasets import make_dataset

SETTINGS = MinerSettings(ants=20, passes=2, focus="Success")


def make_pass_dataset(row_count, seed):
    """Return passes that fail in two ways, and the true probabilities of keeping and diverting."""
    rng = np.random.default_rng(seed)
    margin, slack, speed, room, length, lead, gap, noise = rng.standard_normal((8, row_count))
    is_unseen = rng.random(row_count) < 0.2
    lane = expit(2 + 2 * margin + np.where(is_unseen, 1, slack.clip(-1, 1)) - speed)
    kept = lane * expit(2.5 + 2 * room - 1.5 * length)
    diverted = kept * expit(2 * lead - 1.5 * gap - 1)
    draw = rng.random(row_count)
    outcomes = np.select([draw < diverted, draw < kept], ["Diverted", "Success"], "Failure")
    slack = np.where(is_unseen, np.nan, slack)
    columns = {"margin": margin, "slack": slack, "speed": 1e9 + speed, "room": room / 1e4}
    data = make_dataset(outcomes, **columns, length=length, lead=lead, gap=gap, noise=noise)
    return data, kept, diverted


def predict_classes(rules, data, *names):
    by_rule = np.array([sum(rule.odds[name] for name in names) for rule in rules.rules])
    return by_rule[match_rules(rules, data)]


def compute_error(actual, expected):
    return np.abs(actual - expected).mean()


@pytest.fixture(scope="module")
def pass_rules():
    return learn_rules(make_pass_dataset(8000, 0)[0], replace(SETTINGS, secondary="Diverted"))


def test_each_cause_of_failure_gets_a_sum(pass_rules):
    inputs = {attribute.name: set(attribute.inputs) for attribute in pass_rules.combined}
    assert {"margin", "slack", "speed"} <= inputs["margin_score"]
    assert {"room", "length"} <= inputs["room_score"]
    assert {"margin_score", "room_score"} <= inputs["success_or_diverted_logit"]
    assert not any("noise" in names for names in inputs.values())


def test_the_rounded_log_odds_give_the_true_probabilities(pass_rules):
    test, kept, _ = make_pass_dataset(4000, 1)
    column = add_combined_columns(test, pass_rules.combined).get_column("success_or_diverted_logit")
    assert compute_error(expit(column.values), kept) < 0.025


def test_combined_attributes_halve_the_error_of_the_rules(pass_rules):
    test, kept, diverted = make_pass_dataset(4000, 1)
    settings = replace(SETTINGS, secondary="Diverted", max_addends=0)
    plain_rules = learn_rules(make_pass_dataset(8000, 0)[0], settings)
    assert not plain_rules.combined
    for names, expected in ((["Success", "Diverted"], kept), (["Diverted"], diverted)):
        plain_error = compute_error(predict_classes(plain_rules, test, *names), expected)
        assert compute_error(predict_classes(pass_rules, test, *names), expected) < plain_error / 2


def test_learned_definitions_survive_the_file(pass_rules, tmp_path):
    pass_rules.save(tmp_path / "rules.yaml")
    assert RuleList.load(tmp_path / "rules.yaml") == pass_rules


def test_the_trace_falls_and_ends_at_the_ant_count(pass_rules):
    ant_counts, costs = zip(*pass_rules.trace, strict=True)
    assert len(costs) <= 200 and list(ant_counts) == sorted(ant_counts)
    assert (ant_counts[0], ant_counts[-1]) == (0, pass_rules.about["ants"])
    assert costs[-1] == min(costs) < 0.7 * costs[0]


def test_limits_are_respected_and_names_avoid_columns():
    data, _, _ = make_pass_dataset(3000, 0)
    data = replace(
        data, columns=(*data.columns[:-1], replace(data.columns[-1], name="success_logit"))
    )
    rules = learn_rules(data, replace(SETTINGS, max_addends=3, max_sums=1))
    [attribute] = rules.combined
    assert (attribute.name, len(attribute.sums[0].addends)) == ("success_logit_2", 3)


def test_classes_without_a_focus_get_combined_attributes():
    rules = learn_rules(make_pass_dataset(3000, 0)[0], replace(SETTINGS, focus=None))
    assert sum(name.endswith("_logit") for name in rules.term_columns) == 2


@pytest.mark.parametrize("slope", [0, 3])
def test_nothing_is_combined_if_one_column_suffices(slope):
    rng = np.random.default_rng(0)
    x, y, z = rng.uniform(-1, 1, (3, 3000))
    outcomes = np.where(rng.random(3000) < expit(slope * x), "Success", "Failure")
    assert not learn_rules(make_dataset(outcomes, x=x, y=y, z=z), SETTINGS).combined


def test_extreme_values_and_separable_classes_are_tolerated():
    x, y, z = np.random.default_rng(0).standard_normal((3, 2000))
    outcomes = np.where(x + y > 0, "Success", "Failure")
    x[:3] *= np.inf
    rare = np.where(z > 3, z, np.nan)
    data = make_dataset(outcomes, x=x, y=y, huge=z * 1e300, tiny=z * 1e-300, rare=rare)
    rules = learn_rules(data, SETTINGS)
    assert compute_error(predict_classes(rules, data, "Success"), outcomes == "Success") < 0.03


@pytest.mark.parametrize(("focus", "message"), [(None, "needs a target"), ("Diverted", "differ")])
def test_an_invalid_secondary_class_is_rejected(focus, message):
    with pytest.raises(InputError, match=message):
        learn_rules(make_pass_dataset(50, 0)[0], MinerSettings(focus=focus, secondary="Diverted"))


def test_smoothed_labels_do_not_depend_on_the_rows_own_label():
    rng = np.random.default_rng(0)
    bins, labels = rng.integers(1, 60, (10, 600), np.uint8), rng.integers(2, size=600)
    probabilities = smooth_labels(bins, np.zeros(10, bool), labels, rng)
    assert abs(np.corrcoef(probabilities[:, 1], labels)[0, 1]) < 0.15  # in sample: above 0.8


def test_synthetic_rows_mix_real_rows_and_follow_their_pattern():
    rng = np.random.default_rng(0)
    bins = rng.integers(1, 21, (4, 200), np.uint8)
    all_bins, targets = augment_rows(bins, np.zeros(4, bool), (bins[0] > 10).astype(int), rng)
    assert all_bins.shape == (4, 1200) and np.unique(all_bins, axis=1).shape[1] > 700
    assert np.mean(targets.argmax(axis=1) == (all_bins[0] > 10)) > 0.98
    assert targets.sum(axis=1) == pytest.approx(1)


def test_trees_correct_an_interaction_that_the_log_odds_miss():
    rng = np.random.default_rng(0)
    bins = rng.integers(1, 9, (4, 4000), np.uint8)
    expected = np.where((bins[0] > 4) & (bins[1] > 4), 0.3, 0.8)
    outcomes = np.where(np.arange(4000) % 5, rng.random(4000) < expected, np.nan)
    actual = correct_probabilities(bins, np.zeros(4, bool), np.full(4000, 0.8), outcomes, rng)
    assert compute_error(actual, expected) < 0.05


def test_adjacent_rows_share_a_fold():
    folds = assign_folds(30_000, 3, np.random.default_rng(0)).reshape(-1, 30)
    assert (folds == folds[:, :1]).all()
    assert np.bincount(folds[:, 0]).tolist() == [334, 333, 333]
