"""Out-of-fold probabilities, which replace the noisy labels for the default Ant-Miner's ants."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler

from learning.rules.binning import MISSING_BIN, BinArray
from learning.rules.boosting import make_correcting_trees, make_smoothing_trees
from learning.rules.dataset import BoolArray, FloatArray, IntArray
from learning.rules.folds import MIN_LARGE_ROWS, assign_folds

SMALL_FOLD_COUNT = 5
LARGE_FOLD_COUNT = 3  # from MIN_LARGE_ROWS rows
UNLABELLED = -1
MIN_PROBABILITY = 1e-3
MAX_STEP_FRACTION = 0.9  # of the distance from a probability to 0 or to 1
SYNTHETIC_ROWS_PER_ROW = 5
MAX_SYNTHETIC_ROWS = 5000
CROSSOVER_PROBABILITY = 0.25  # that a cell of a synthetic row comes from another row
LABEL_WEIGHT = 0.4  # in the target of a real row of a small table, where models miss exact rules


class Fold(NamedTuple):
    """The bins as scikit-learn takes them, without the columns that no training row has."""

    training_rows: BoolArray
    held_out_rows: BoolArray
    training_values: FloatArray
    held_out_values: FloatArray
    is_nominal: BoolArray


def smooth_labels(
    bins: BinArray, is_nominal: BoolArray, labels: IntArray, rng: np.random.Generator
) -> FloatArray:
    """Return probabilities by row and label, each from models that were not fitted to that row.

    Rows whose label is UNLABELLED must be last. They get the mean of all folds' models.
    """
    is_labelled = labels != UNLABELLED
    is_small = is_labelled.sum() < MIN_LARGE_ROWS
    sums = np.zeros((2 if is_small else 1, len(labels), labels.max() + 1))  # by model
    folds = np.full(len(labels), UNLABELLED)
    folds[is_labelled] = _draw_folds(int(is_labelled.sum()), rng)
    for fold in _iterate_folds(bins, is_nominal, folds, is_labelled):
        present, training_labels = np.unique(labels[fold.training_rows], return_inverse=True)
        cells = np.flatnonzero(fold.held_out_rows)[:, np.newaxis], present
        if len(present) == 1 or not len(fold.is_nominal):
            sums[:, *cells] += np.bincount(training_labels) / len(training_labels)
            continue
        trees = make_smoothing_trees(fold.is_nominal, training_labels, rng)
        for model, model_sums in zip(
            (trees, _make_linear_model(fold.is_nominal)), sums, strict=False
        ):
            model.fit(fold.training_values, training_labels)
            model_sums[cells] += model.predict_proba(fold.held_out_values)
    by_model = sums / sums.sum(axis=2, keepdims=True)
    cells = np.flatnonzero(is_labelled), labels[is_labelled]
    choices = by_model[0], by_model.mean(axis=0)  # the linear model counts only if it helps
    return max(choices, key=lambda choice: np.log(choice[cells] + MIN_PROBABILITY).sum())


def augment_rows(
    bins: BinArray, is_nominal: BoolArray, labels: IntArray, rng: np.random.Generator
) -> tuple[BinArray, FloatArray]:
    """Return the bins and smoothed labels of a small table's rows, and then of synthetic rows.

    Those show the ants what the models predict between the real rows.
    """
    order = np.lexsort([*bins, labels])  # so that the order of the rows does not matter
    bins, labels = bins[:, order], labels[order]
    count = min(SYNTHETIC_ROWS_PER_ROW * len(labels), MAX_SYNTHETIC_ROWS)
    parents = bins[:, np.resize(rng.permutation(len(labels)), count)]
    donors = bins[:, rng.integers(len(labels), size=count)]
    synthetic = np.where(rng.random(parents.shape) < CROSSOVER_PROBABILITY, donors, parents)
    all_bins = np.hstack([bins, synthetic])
    targets = smooth_labels(all_bins, is_nominal, np.append(labels, [UNLABELLED] * count), rng)
    targets[: len(labels)] *= 1 - LABEL_WEIGHT
    targets[np.arange(len(labels)), labels] += LABEL_WEIGHT
    return all_bins, targets


def correct_probabilities(
    bins: BinArray,
    is_nominal: BoolArray,
    probabilities: FloatArray,
    outcomes: FloatArray,
    rng: np.random.Generator,
) -> FloatArray:
    """Return `probabilities` plus their errors, as predicted by trees not fitted to that row.

    `outcomes` are 1 or 0, or NaN in rows not to fit. The trees take a Newton step in the log odds.
    """
    probabilities = probabilities.clip(MIN_PROBABILITY, 1 - MIN_PROBABILITY)
    variances = probabilities * (1 - probabilities)
    residuals, steps = (outcomes - probabilities) / variances, np.zeros(len(outcomes))
    folds = _draw_folds(len(outcomes), rng)
    for fold in _iterate_folds(bins, is_nominal, folds, ~np.isnan(outcomes)):
        rows = fold.training_rows
        trees = make_correcting_trees(fold.is_nominal, len(outcomes), rng)
        trees.fit(fold.training_values, residuals[rows], sample_weight=variances[rows])
        steps[fold.held_out_rows] = trees.predict(fold.held_out_values)
    limits = -MAX_STEP_FRACTION * probabilities, MAX_STEP_FRACTION * (1 - probabilities)
    return probabilities + (variances * steps).clip(*limits)


def _make_linear_model(is_nominal: BoolArray) -> Any:
    """Return a logistic regression, whose numeric inputs vary as much as a balanced indicator."""
    halving = FunctionTransformer(lambda values: values / 2)
    numeric = make_pipeline(SimpleImputer(strategy="median"), StandardScaler(), halving)
    nominal = OneHotEncoder(handle_unknown="ignore")
    encoder = make_column_transformer((nominal, is_nominal), (numeric, ~is_nominal))
    return make_pipeline(encoder, LogisticRegression(max_iter=1000))


def _draw_folds(row_count: int, rng: np.random.Generator) -> IntArray:
    fold_count = LARGE_FOLD_COUNT if row_count >= MIN_LARGE_ROWS else SMALL_FOLD_COUNT
    return assign_folds(row_count, fold_count, rng)


def _iterate_folds(
    bins: BinArray, is_nominal: BoolArray, folds: IntArray, is_labelled: BoolArray
) -> Iterator[Fold]:
    for fold in range(folds.max() + 1):
        rows = is_labelled & (folds != fold), np.isin(folds, (fold, UNLABELLED))
        if rows[0].any():
            is_known = bins[:, rows[0]].max(axis=1) != MISSING_BIN
            training, held_out = (_decode_bins(bins[is_known][:, mask]) for mask in rows)
            yield Fold(*rows, training, held_out, is_nominal[is_known])


def _decode_bins(bins: BinArray) -> FloatArray:
    return np.where(bins.T == MISSING_BIN, np.float32("nan"), bins.T)
