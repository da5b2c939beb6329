"""Detection of training rows in a test table.

Equal rows also occur by chance where a table has few possible rows. Removing those would bias the
scores, so equal rows count as copies only if chance does not explain them.
"""

import math
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
lazy import pandas as pd

from learning.errors import InputError
from learning.rules.dataset import BoolArray, Column, Dataset, IntArray
from learning.rules.readers.schema import conform_column
from learning.rules.readers.table_reader import read_test_table

MAX_Z_SCORE = 3.0
RUN_LENGTH = 32  # this many consecutive equal rows are a copy in any table
MIN_RUN_CHANGES = RUN_LENGTH / 3  # with fewer between adjacent rows, a run may result from sorting
MIN_CONTINUOUS_ROWS = 20
MIN_CONTINUOUS_COLUMNS = 2


def read_held_out_table(path: Path, training: Dataset, decimal: str | None) -> Dataset:
    """Return `read_test_table` without copies of `training` rows. Its warnings name `path`."""
    data = read_test_table(path, training, decimal)
    is_equal, is_copy = find_overlap(training, data)
    if is_copy.all():
        raise InputError(
            f"{path}: all {len(data)} rows are also training rows, so none is held out; "
            "test on other rows, or use --cv"
        )
    counts = {
        "rows have no class, and were not scored": data.unlabelled_count,
        "rows are also training rows, and were not scored": is_copy.sum(),
        "rows equal a training row, as chance explains, and were scored": sum(is_equal & ~is_copy),
    }
    total = len(data) + data.unlabelled_count
    warnings = [*data.warnings, *(f"{n} of {total} {text}" for text, n in counts.items() if n)]
    return replace(data.take(~is_copy), warnings=tuple(f"{path}: {text}" for text in warnings))


def find_overlap(training: Dataset, test: Dataset) -> tuple[BoolArray, BoolArray]:
    """Return which rows of `test` equal a row of `training`, and which of those are copies.

    `test` must conform to the schema of `training`.
    """
    names = [column.name for column in training.columns if len(pd.unique(column.values)) > 1]
    training_hashes = _hash_rows(training, names, training.classes)
    test_hashes = _hash_rows(test, names, training.classes)
    is_equal = np.isin(test_hashes, training_hashes)
    is_permutation = np.array_equal(np.sort(training_hashes), np.sort(test_hashes))
    probability = _estimate_match_probability(training, training_hashes)
    # The count of equal rows is binomial, and `probability` has a sampling error of its own.
    variance = probability * (1 - probability) * (1 / len(test) + 2 / len(training))
    if is_permutation or is_equal.mean() > probability + MAX_Z_SCORE * math.sqrt(variance):
        return is_equal, is_equal
    return is_equal, is_equal & _find_copied_runs(training_hashes, test_hashes)


def _hash_rows(data: Dataset, names: list[str], classes: tuple[str, ...]) -> IntArray:
    """Hash in single precision, so that a table equals its copy in another file format."""
    labels = conform_column(Column("", data.labels.astype(float), data.classes), classes)
    hashes = np.zeros(len(data), np.uint64)
    for column in (labels, *map(data.get_column, names)):
        with np.errstate(over="ignore"):
            values = column.values.astype(np.float32) + 0  # no negative zero
        values[np.isnan(values)] = np.nan  # one bit pattern
        hashes = pd.util.hash_array(hashes) + values.view(np.uint32)
    return pd.util.hash_array(hashes)


def _estimate_match_probability(training: Dataset, hashes: IntArray) -> float:
    """Return the Good-Turing probability that an independent row equals a training row."""
    _, first_rows, groups = np.unique(hashes, return_index=True, return_inverse=True)
    if _is_continuous(training, first_rows):
        return 0.0  # even if the training table repeats its own rows
    counts = np.bincount(groups, training.get_weights())
    return min(1.0, float(counts[counts >= 2].sum() / counts.sum()))


def _is_continuous(data: Dataset, distinct_rows: IntArray) -> bool:
    """Return whether several columns hold fractions that differ in most of `distinct_rows`."""
    columns = (column.values[distinct_rows] for column in data.columns)
    continuous_count = sum(
        len(pd.unique(values[values != np.round(values)])) > len(distinct_rows) / 2
        for values in columns
    )
    return len(distinct_rows) >= MIN_CONTINUOUS_ROWS and continuous_count >= MIN_CONTINUOUS_COLUMNS


def _find_copied_runs(training_hashes: IntArray, test_hashes: IntArray) -> BoolArray:
    """Flag the test rows in runs that occur exactly once in training, and are not sorted."""
    if min(len(training_hashes), len(test_hashes)) < RUN_LENGTH:
        return np.zeros(len(test_hashes), bool)
    factors = pd.util.hash_array(np.arange(1, RUN_LENGTH + 1)) | np.uint64(1)
    training_runs = sliding_window_view(training_hashes, RUN_LENGTH) @ factors
    runs, counts = np.unique(training_runs, return_counts=True)
    is_shared = np.isin(sliding_window_view(test_hashes, RUN_LENGTH) @ factors, runs[counts == 1])
    change_counts = sliding_window_view(np.diff(test_hashes) != 0, RUN_LENGTH - 1).sum(axis=1)
    return np.convolve(is_shared & (change_counts >= MIN_RUN_CHANGES), np.ones(RUN_LENGTH)) > 0
