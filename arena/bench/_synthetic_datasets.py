"""Synthetic datasets with known probabilities, for tests and benchmarks."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet
from scipy.special import expit

from learning.rules.dataset import Column, Dataset, FloatArray

CLASSES = ("Success", "Failure", "Miss")
CAUSES = ("margin", "second_margin", "distance", "age", "speed", "crowd", "room")


def make_noisy_dataset(row_count: int, column_count: int, seed: int) -> tuple[Dataset, FloatArray]:
    """Return a dataset that resembles pass data, and each row's true probability of Success.

    The CAUSES determine it smoothly. A third of the other columns are noisy copies of them, and
    the rest are pure noise; both have missing values.
    """
    rng = np.random.default_rng(seed)
    causes = rng.standard_normal((len(CAUSES), row_count))
    margin, second_margin, distance, age, speed, crowd, room = causes
    min_margin = np.minimum(margin, second_margin + 0.8)
    safe = expit(1.4 + 2.0 * min_margin * np.exp(-0.25 * age) - 0.5 * distance - 0.5 * crowd)
    lost = expit(-3.0 + 0.8 * speed + 0.5 * distance - 0.9 * np.minimum(room, 0))
    success = safe * (1 - lost)
    draw = rng.random(row_count)
    labels = (draw > success).astype(np.int64) + (draw > success + 1 - safe)
    columns = [Column(name, values) for name, values in zip(CAUSES, causes, strict=True)]
    for index in range(len(CAUSES), column_count):
        signal = causes[index % len(CAUSES)] if index % 3 == 0 else 0
        values = rng.standard_normal(row_count) + signal
        values = values.round(2 if index % 2 else 0)  # measures and counts
        values[rng.random(row_count) < 0.1] = np.nan
        columns.append(Column(f"other_{index}", values))
    return Dataset(tuple(columns), labels, CLASSES, "outcome"), success


def convert_to_quartiles(data: Dataset) -> Dataset:
    """Return `data` with every column nominal, so that two miners have the same terms."""
    columns = []
    for column in data.columns:
        cuts = np.nanquantile(column.values, [0.25, 0.5, 0.75])
        bins = np.where(np.isnan(column.values), np.nan, np.searchsorted(cuts, column.values))
        columns.append(Column(column.name, bins, ("q1", "q2", "q3", "q4")))
    return replace(data, columns=tuple(columns))


def write_numeric_dataset(data: Dataset, path: Path) -> None:
    """Write a dataset that has no nominal column, as CSV or Parquet."""
    cells = {column.name: pa.array(column.values) for column in data.columns}
    table = pa.table(cells | {data.class_column: pa.array(data.classes).take(data.labels)})
    (pyarrow.csv.write_csv if path.suffix == ".csv" else pyarrow.parquet.write_table)(table, path)
