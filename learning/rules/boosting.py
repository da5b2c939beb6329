"""Gradient-boosted trees: the default miner's label smoothing, and the baseline for rules."""

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

from learning.rules.binning import make_binning
from learning.rules.dataset import BoolArray, Column, Dataset, FloatArray, IntArray

MIN_EARLY_STOPPING_ROWS = 2000  # early stopping holds out a tenth of the rows
MIN_EARLY_STOPPING_CLASS_ROWS = 20  # so that this tenth contains the rarest class
MIN_DEEP_TREE_ROWS = 30_000


def make_correcting_trees(
    is_nominal: BoolArray, row_count: int, rng: np.random.Generator
) -> HistGradientBoostingRegressor:
    """Return unfitted trees for the residuals of a model that already explains most of a class."""
    return HistGradientBoostingRegressor(
        max_depth=6 if row_count >= MIN_DEEP_TREE_ROWS else 3,
        min_samples_leaf=40,
        l2_regularization=30,
        max_iter=100,
        learning_rate=0.15,
        max_features=0.3,
        categorical_features=is_nominal,
        early_stopping=True,
        n_iter_no_change=5,
        random_state=int(rng.integers(2**31)),
    )


def make_smoothing_trees(
    is_nominal: BoolArray, labels: IntArray, rng: np.random.Generator
) -> HistGradientBoostingClassifier:
    """Return unfitted shallow trees, regularised for the number of `labels`."""
    row_count = len(labels)
    is_small = row_count < MIN_EARLY_STOPPING_ROWS
    return HistGradientBoostingClassifier(
        max_depth=4 if is_small else 6 if row_count >= MIN_DEEP_TREE_ROWS else 3,
        min_samples_leaf=min(row_count // 25 + 1, 5) if is_small else 40,
        l2_regularization=min(row_count / 15, 10) if is_small else 30,
        max_iter=300 if _can_stop_early(labels) else 60,
        learning_rate=0.12,
        max_features=0.3,
        categorical_features=is_nominal,
        early_stopping=_can_stop_early(labels),
        random_state=int(rng.integers(2**31)),
    )


def predict_baseline(training: Dataset, held_out: Dataset, target: str, seed: int) -> FloatArray:
    """Return the probability of `target` in each row of `held_out`, by trees on the raw columns."""
    columns = [column for column in training.columns if not np.isnan(column.values).all()]
    is_target = training.labels == training.get_class_index(target)
    trees = HistGradientBoostingClassifier(
        max_iter=500,
        learning_rate=0.07,
        max_leaf_nodes=31 if len(training) >= MIN_DEEP_TREE_ROWS else 8,
        categorical_features=np.array([column.categories is not None for column in columns]),
        early_stopping=_can_stop_early(is_target.astype(int)),
        random_state=seed,
    )
    values = [_encode_column(column, column) for column in columns]
    trees.fit(np.array(values).T, is_target, sample_weight=training.weights)
    values = [_encode_column(held_out.get_column(column.name), column) for column in columns]
    return trees.predict_proba(np.array(values).T)[:, 1]


def _can_stop_early(labels: IntArray) -> bool:
    class_rows = int(np.bincount(labels).min())
    return len(labels) >= MIN_EARLY_STOPPING_ROWS and class_rows >= MIN_EARLY_STOPPING_CLASS_ROWS


def _encode_column(column: Column, training: Column) -> FloatArray:
    """Return the values of `column`, coded by the most frequent categories of `training`."""
    if training.categories is None or column.categories is None:
        return column.values
    frequent = make_binning(training, ()).categories
    codes = {training.categories[index]: code for code, index in enumerate(frequent)}
    return column.map_categories([codes.get(category, np.nan) for category in column.categories])
