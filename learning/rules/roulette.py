"""Roulette-wheel selection, by which the ants of both colonies choose."""

import numpy as np

from learning.compiled import compiled
from learning.rules.dataset import FloatArray


@compiled
def draw_index(cumulative_weights: FloatArray, rng: np.random.Generator) -> int:
    """Draw an index with a probability proportional to its weight."""
    threshold = rng.random() * cumulative_weights[-1]
    low, size = 0, len(cumulative_weights)
    while size > 1:  # a binary search without unpredictable branches
        half = size >> 1
        low += half * (cumulative_weights[np.uint64(low + half - 1)] <= threshold)
        size -= half
    return low
