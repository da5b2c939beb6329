"""The preparation of a table for the default Ant-Miner's ants."""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from learning.errors import InputError
from learning.rules.binning import BinArray, Binning, find_quantile_cuts, make_binning
from learning.rules.combined import CombinedAttribute
from learning.rules.combined_learner import Contrast, learn_combined
from learning.rules.dataset import BoolArray, Column, Dataset, FloatArray, IntArray
from learning.rules.folds import MIN_LARGE_ROWS
from learning.rules.scoring import add_combined_columns
from learning.rules.settings import MinerSettings
from learning.rules.smoothing import augment_rows, correct_probabilities, smooth_labels

MAX_SEARCH_ROWS = 50_000


class SearchProblem(NamedTuple):
    """What the ants fit: binned columns, including the combined attributes, and smoothed labels."""

    combined: tuple[CombinedAttribute, ...]
    binnings: list[Binning]
    bins: BinArray  # by column and row
    groups: IntArray  # by class; the search distinguishes only groups
    present_groups: IntArray  # those that have rows
    targets: FloatArray  # by row and present group
    row_weight: float = 1.0  # below 1 if synthetic rows were added


def prepare_search(
    data: Dataset, settings: MinerSettings, rng: np.random.Generator
) -> SearchProblem:
    """Learn the combined attributes of the unweighted `data`, and smooth its labels."""
    groups = _group_classes(data, settings)
    present_groups, labels = np.unique(groups[data.labels], return_inverse=True)
    binnings = _bin_columns(data.columns)
    if not binnings or len(present_groups) == 1:
        fractions = np.bincount(labels)[np.newaxis] / len(data)
        return SearchProblem((), [], np.zeros((0, 1), np.uint8), groups, present_groups, fractions)
    bins = [binning.assign_bins() for binning in binnings]
    columns = [binning.column for binning in binnings]
    by_contrast = learn_combined(data, list(zip(columns, bins, strict=True)), settings, rng)
    combined = tuple(chain.from_iterable(by_contrast.values()))
    extended = add_combined_columns(data, combined)
    added = _bin_columns(extended.columns[len(data.columns) :])
    binnings, all_bins = added + binnings, np.array([item.assign_bins() for item in added] + bins)
    is_nominal = np.array([binning.is_nominal for binning in binnings])
    if len(data) < MIN_LARGE_ROWS:
        all_bins, targets = augment_rows(all_bins, is_nominal, labels, rng)
    elif len(by_contrast) == len(present_groups) - 1:  # the log odds determine every probability
        by_class = _predict_classes(extended, by_contrast, all_bins, is_nominal, rng)
        targets = by_class[:, [groups.tolist().index(group) for group in present_groups]]
    else:
        targets = smooth_labels(all_bins, is_nominal, labels, rng)
    rows = np.sort(rng.permutation(len(targets))[:MAX_SEARCH_ROWS])
    search_bins, weight = all_bins.take(rows, axis=1), len(data) / len(targets)
    return SearchProblem(
        combined, binnings, search_bins, groups, present_groups, targets[rows], weight
    )


def _group_classes(data: Dataset, settings: MinerSettings) -> IntArray:
    """Return the group of each class. With a focus: the rest, any secondary class, the focus."""
    if settings.focus is None:
        if settings.secondary is not None:
            raise InputError(f"secondary={settings.secondary} needs a target class")
        return np.arange(len(data.classes))
    groups = np.zeros(len(data.classes), int)
    for name in (settings.secondary, settings.focus):
        if name is not None:
            groups[data.get_class_index(name)] = groups.max() + 1
    return groups


def _predict_classes(
    data: Dataset,
    by_contrast: Mapping[Contrast, Sequence[CombinedAttribute]],
    bins: BinArray,
    is_nominal: BoolArray,
    rng: np.random.Generator,
) -> FloatArray:
    """Return by row and class the probability of the class's group, from corrected log odds."""
    result = np.ones((len(data), len(data.classes)))
    for contrast, attributes in by_contrast.items():
        probabilities = expit(data.get_column(attributes[-1].name).values)
        outcomes = contrast.get_outcomes(data.labels)
        corrected = correct_probabilities(bins, is_nominal, probabilities, outcomes, rng)
        result[:, contrast.positive] *= corrected[:, np.newaxis]
        result[:, contrast.negative] *= 1 - corrected[:, np.newaxis]
    return result


def _bin_columns(columns: Sequence[Column]) -> list[Binning]:
    binnings = [make_binning(column, find_quantile_cuts(column.values)) for column in columns]
    return [binning for binning in binnings if len(binning) > 1]
