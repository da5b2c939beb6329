"""Supervised cuts for one numeric column: C4.5-Disc, and Fayyad and Irani's MDL rule."""

import math
from dataclasses import replace

import numpy as np

from learning.rules.binning import round_cut
from learning.rules.c45 import grow_tree
from learning.rules.dataset import Column, Dataset, FloatArray
from learning.rules.settings import TreeSettings
from learning.rules.splits import SortedRows, compute_information, find_best_cut


def find_cuts(column: Column, data: Dataset, method: str) -> list[float]:
    """Return the ascending cuts of `column` by `method`, "c45" or "mdl". A nominal one has none."""
    if column.categories is not None:
        return []
    return _find_mdl_cuts(column, data) if method == "mdl" else _find_c45_cuts(column, data)


def _find_c45_cuts(column: Column, data: Dataset) -> list[float]:
    """Return the thresholds of a pruned C4.5 tree on `column` alone."""
    column_data = replace(data, columns=(column,)).take(column.values > -np.inf)
    terms = grow_tree(column_data, TreeSettings()).iterate_terms() if len(column_data) else ()
    return sorted({term.at_most for term in terms} - {math.inf})


def _find_mdl_cuts(column: Column, data: Dataset) -> list[float]:
    """Cut wherever that shortens the description of the labels, even if the majority stays."""
    values, labels = column.values.astype(float), data.labels.astype(np.int64)
    known_rows = np.flatnonzero(values > -np.inf)
    weights = data.get_weights()
    cuts, pending = [], [known_rows[np.argsort(values[known_rows])]]
    while pending:
        order = pending.pop()
        counts = np.bincount(labels[order], weights[order], len(data.classes)).astype(float)
        cut, bits, _ = find_best_cut(SortedRows(order, values, labels, weights, counts), 1.0)
        below = np.bincount(labels[order[:cut]], weights[order[:cut]], len(counts)).astype(float)
        if cut and bits > _compute_cut_cost(counts, below):
            cuts.append(round_cut(*values[order[cut - 1 : cut + 1]].tolist()))
            pending += [order[:cut], order[cut:]]
    return sorted(cuts)


def _compute_cut_cost(counts: FloatArray, below: FloatArray) -> float:
    """Return the bits needed to encode a cut, given the class `counts` and those `below` it."""
    below_bits, above_bits, uncut_bits = (
        float(np.count_nonzero(part) * compute_information(part) / part.sum())
        for part in (below, counts - below, counts)
    )
    cut_bits = math.log2(counts.sum() - 1) + math.log2(3 ** int(np.count_nonzero(counts)) - 2)
    return cut_bits + below_bits + above_bits - uncut_bits
