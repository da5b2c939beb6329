"""Small datasets whose correct rules are known."""

import itertools

import numpy as np

from learning.rules.dataset import Column, Dataset

# ruff: noqa: SIM905 (rows of words read better than lists)

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


def make_dataset(outcomes, **columns):
    """Columns of text are nominal; None is missing."""
    classes, labels = np.unique(np.array(outcomes, str), return_inverse=True)
    return Dataset(
        tuple(itertools.starmap(_make_column, columns.items())), labels, tuple(classes.tolist())
    )


def _make_column(name, cells):
    categories = sorted({str(cell) for cell in cells if isinstance(cell, str)})
    if not categories:
        return Column(name, np.array(cells, float))
    indices = [categories.index(cell) if cell else np.nan for cell in cells]
    return Column(name, np.array(indices, float), tuple(categories))


def make_weather_dataset():
    """Quinlan's fourteen Saturday mornings."""
    return make_dataset(
        "no no yes yes yes no yes no yes yes yes yes yes no".split(),
        outlook="sun sun cloud rain rain rain cloud sun sun rain sun cloud cloud rain".split(),
        temperature=[85, 80, 83, 70, 68, 65, 64, 72, 69, 75, 75, 72, 81, 71],
        humidity=[85, 90, 86, 96, 80, 70, 65, 95, 70, 80, 70, 90, 75, 91],
        windy=list("ftfffttfffttft"),
    )


def make_board_dataset(row_count, seed):
    """Random boards of x and o, by whether x has three in a line."""
    cells = np.random.default_rng(seed).choice(["x", "o"], (9, row_count), p=[0.45, 0.55])
    has_line = np.any([(cells[list(line)] == "x").all(axis=0) for line in LINES], axis=0)
    return make_dataset(
        has_line, **{f"square{index}": row.tolist() for index, row in enumerate(cells)}
    )
