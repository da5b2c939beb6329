"""The folds within a training table, on which the default Ant-Miner validates its models."""

import numpy as np

from learning.rules.dataset import IntArray

MAX_BLOCK_COUNT = 1000
MIN_LARGE_ROWS = 2000  # a smaller table gets synthetic rows, and no combined attributes


def assign_folds(row_count: int, fold_count: int, rng: np.random.Generator) -> IntArray:
    """Return the fold of each row. Adjacent rows are often related, so a block shares a fold."""
    block_count = min(row_count, MAX_BLOCK_COUNT)
    blocks = np.arange(row_count) * block_count // row_count
    return rng.permutation(block_count)[blocks] % fold_count
