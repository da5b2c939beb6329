"""Training data as the learners see it: named columns of numbers, and a class for each row."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from learning.errors import InputError, suggest_nearest
from learning.rules.rule import Term

FloatArray = NDArray[np.floating[Any]]
IntArray = NDArray[np.integer[Any]]
BoolArray = NDArray[np.bool_]

MAX_TOTAL_WEIGHT = 1e15  # sums of integer weights are exact up to here


@dataclass(frozen=True)
class Column:
    """A numeric column, or a nominal one if it has `categories`."""

    name: str
    values: FloatArray  # NaN where missing; in a nominal column, indices into `categories`
    categories: tuple[str, ...] | None = None

    def take(self, rows: IntArray | BoolArray) -> Column:
        """Return the column with only `rows`, which are indices or a mask."""
        return Column(self.name, self.values[rows], self.categories)

    def map_categories(self, numbers: Sequence[float]) -> FloatArray:
        """Return the values of a nominal column as `numbers`, one for each category."""
        return np.array([*numbers, np.nan])[np.nan_to_num(self.values, nan=-1).astype(int)]

    def is_constant(self) -> bool:
        """Return whether the column has exactly one distinct value that is not missing."""
        return bool(np.fmin.reduce(self.values) == np.fmax.reduce(self.values))

    def satisfies(self, term: Term) -> BoolArray:
        """Return for each row whether `term` holds. Raise InputError if their types differ."""
        if term.value is None and self.categories is not None:
            with contextlib.suppress(ValueError):  # bounds also apply to numeric categories
                numbers = [float(category) for category in self.categories]
                return Column(self.name, self.map_categories(numbers)).satisfies(term)
        if (term.value is None) != (self.categories is None) and not np.isnan(self.values).all():
            expected = "numbers" if term.value is None else "text"
            raise InputError(f"column {self.name!r} should hold {expected}, as it did in training")
        if term.value is None:
            # A plain float would be rounded to the precision of the column.
            above, at_most = np.float64(term.above), np.float64(term.at_most)
            return (above < self.values) & (self.values <= at_most)
        if self.categories is None or term.value not in self.categories:
            return np.zeros(len(self.values), bool)
        return self.values == self.categories.index(term.value)


@dataclass(frozen=True)
class Dataset:
    """Labelled and optionally weighted rows."""

    columns: tuple[Column, ...]
    labels: IntArray  # indices into `classes`
    classes: tuple[str, ...]
    class_column: str = "class"
    unlabelled_count: int = 0  # rows of the file that were omitted because they have no class
    warnings: tuple[str, ...] = ()  # from the file's reader
    weights: FloatArray | None = None  # positive; a row of weight 2 counts as two rows

    def __len__(self) -> int:
        return len(self.labels)

    def get_column(self, name: str) -> Column:
        """Return the column `name`, or raise InputError."""
        for column in self.columns:
            if column.name == name:
                return column
        hint = suggest_nearest(name, [column.name for column in self.columns])
        raise InputError(f"the table has no column {name!r}{hint}")

    def get_class_index(self, name: str) -> int:
        """Return the label of the class `name`, or raise InputError."""
        if name not in self.classes:
            known = ", ".join(self.classes)
            raise InputError(f"column {self.class_column!r} has no class {name!r}, only {known}")
        return self.classes.index(name)

    def take(self, rows: IntArray | BoolArray) -> Dataset:
        """Return the dataset with only `rows`, which are indices or a mask."""
        columns = tuple(column.take(rows) for column in self.columns)
        weights = None if self.weights is None else self.weights[rows]
        return replace(self, columns=columns, labels=self.labels[rows], weights=weights)

    def get_weights(self) -> FloatArray:
        """Return the weight of each row, which is 1 in an unweighted dataset."""
        return np.ones(len(self)) if self.weights is None else self.weights

    def apply_weights(self, weights: FloatArray) -> Dataset:
        """Return the rows of positive weight, with `weights` scaled up to a mean of at least 1."""
        if not (weights.min() >= 0 and 0 < weights.sum() <= MAX_TOTAL_WEIGHT):
            raise InputError(
                "row weights must not be negative or all zero, and their sum must be at most "
                f"{MAX_TOTAL_WEIGHT:g}"
            )
        data = self if weights.all() else self.take(weights > 0)
        weights = weights[weights > 0].astype(float)
        weights /= min(1.0, float(weights.mean()))
        return replace(data, weights=None if (weights == 1).all() else weights)

    def repeat_indices(self, limit: int, rng: np.random.Generator) -> IntArray:
        """Return each row's index as often as its weight, scaled down to a total of `limit`.

        Fractions are rounded at random, without bias and without advancing `rng`.
        """
        if self.weights is None:
            return np.arange(len(self))
        [rounding_rng] = rng.spawn(1)
        order = rounding_rng.permutation(len(self))
        totals = self.weights[order].cumsum() * min(1.0, limit / float(self.weights.sum()))
        counts = np.diff((totals + rounding_rng.random()).astype(int), prepend=0)
        return np.sort(np.repeat(order, counts))

    def draw_sample(self, limit: int, rng: np.random.Generator) -> Dataset:
        """Return at most `limit` unweighted rows, drawn at random in proportion to weight."""
        if self.weights is not None:
            return replace(self, weights=None).take(self.repeat_indices(limit, rng))
        if len(self) <= limit:
            return self
        return self.take(np.sort(rng.choice(len(self), limit, replace=False)))

    def count_classes(self, groups: IntArray, group_count: int) -> FloatArray:
        """Return the total weight by group and class. `groups` has the group of each row."""
        class_count = len(self.classes)
        cells = groups.astype(np.intp) * class_count + self.labels
        counts = np.bincount(cells, self.get_weights(), group_count * class_count)
        return counts.astype(float).reshape(group_count, class_count)
