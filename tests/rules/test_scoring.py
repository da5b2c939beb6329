import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from learning.rules.scoring import compute_auc, compute_calibration, compute_calibration_error
from learning.rules.training import split_folds
from tests.rules.datasets import make_dataset


def test_auc_agrees_with_scikit_learn_on_tied_probabilities():
    rng = np.random.default_rng(0)
    probabilities = rng.random(500).round(1)
    is_target = rng.random(500) < probabilities
    assert compute_auc(probabilities, is_target) == pytest.approx(
        roc_auc_score(is_target, probabilities)
    )
    assert compute_auc(probabilities, np.ones(500, bool)) is None


def test_calibration_error_weights_each_bin_by_its_rows():
    bins = compute_calibration(
        np.array([0.25, 0.25, 0.25, 1.0]), np.array([True, False, False, False])
    )
    assert [(item.low, item.rows) for item in bins] == [(0.2, 3), (0.9, 1)]
    assert compute_calibration_error(bins) == pytest.approx((3 * (1 / 3 - 0.25) + 1) / 4)


def test_folds_are_stratified_disjoint_and_seeded():
    data = make_dataset(np.random.default_rng(0).permutation([0] * 70 + [1] * 30), row=range(100))
    folds = list(split_folds(data, 10, seed=1))
    for training, test in folds:
        assert np.bincount(test.labels).tolist() == [7, 3]
        assert sorted([*training.columns[0].values, *test.columns[0].values]) == list(range(100))
    assert len({row for _, test in folds for row in test.columns[0].values}) == 100
    _, other_test = next(split_folds(data, 10, seed=2))
    assert (other_test.columns[0].values != folds[0][1].columns[0].values).any()
