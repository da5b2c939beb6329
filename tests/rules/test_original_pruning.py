import numpy as np
import pytest

from learning.rules.original_miner import build_term_set
from learning.rules.original_pruning import allocate_pruning_buffers, prune_rule
from tests.rules.datasets import make_dataset


def compute_quality(covered, labels):
    positive = labels == np.bincount(labels[covered]).argmax()
    return covered[positive].mean() * (~covered[~positive]).mean()


def prune_by_definition(path, is_satisfied, labels):
    quality = compute_quality(is_satisfied[path].all(axis=0), labels)
    while len(path) > 1:
        shorter = [is_satisfied[np.delete(path, index)].all(axis=0) for index in range(len(path))]
        qualities = [compute_quality(covered, labels) for covered in shorter]
        if max(qualities) < quality:
            break
        quality = max(qualities)
        path[qualities.index(quality)] = path[-1]
        path.pop()
    return path, pytest.approx(quality)


@pytest.mark.parametrize("length", [1, 2, 3, 7, 16, 37])
def test_pruning_equals_the_greedy_definition(length):
    rng = np.random.default_rng(length)
    is_satisfied = rng.random((40, 700)) < rng.choice([0.8, 0.99, 1], (40, 1))
    labels = np.where(is_satisfied[::4].all(axis=0), 0, rng.integers(3, size=700))
    data, bins = make_dataset(labels), list(is_satisfied.astype(np.uint8))
    terms = build_term_set(data, bins, np.argsort(labels), min_cases=1)
    buffers = allocate_pruning_buffers(terms, len(bins))
    for _ in range(10):
        path = rng.permutation(len(bins))[:length]
        expected = prune_by_definition(path.tolist(), is_satisfied, labels)
        pruned_length, quality = prune_rule(path, terms, buffers)
        assert (path[:pruned_length].tolist(), quality) == expected
