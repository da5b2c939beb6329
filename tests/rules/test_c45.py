import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from learning.rules.binning import find_quantile_cuts, make_binning, round_cut
from learning.rules.c45 import (
    convert_tree_to_rules,
    estimate_pessimistic_errors,
    grow_tree,
    predict_with_tree,
)
from learning.rules.dataset import Column
from learning.rules.discretization import find_cuts
from learning.rules.settings import TreeSettings
from tests.rules.datasets import make_dataset, make_weather_dataset

FINITE = st.floats(allow_nan=False, allow_infinity=False)


def test_the_weather_dataset_gives_the_textbook_tree():
    rules = convert_tree_to_rules(
        grow_tree(make_weather_dataset(), TreeSettings()), make_weather_dataset()
    )
    assert [(str(rule), rule.support) for rule in rules.rules] == [
        ("IF outlook = cloud THEN yes", 4),
        ("IF outlook = rain AND windy = f THEN yes", 3),
        ("IF outlook = rain AND windy = t THEN no", 2),
        ("IF outlook = sun AND humidity <= 80 THEN yes", 2),
        ("IF outlook = sun AND humidity > 80 THEN no", 3),
        ("ELSE yes", 0),
    ]


def test_a_missing_value_follows_every_branch():
    row = make_dataset(["no"], outlook=[None], humidity=[95], windy=["f"])
    probabilities = predict_with_tree(grow_tree(make_weather_dataset(), TreeSettings()), row)
    assert probabilities[0] == pytest.approx([5 / 14, 9 / 14])  # only the sunny branch predicts no


def test_training_rows_without_the_value_are_split_among_the_branches():
    data = make_dataset(list("a" * 6 + "b" * 3 + "aaa"), x=[1] * 6 + [2] * 3 + [None] * 3)
    low, high = grow_tree(data, TreeSettings()).branches.values()
    assert (low.counts.tolist(), high.counts.tolist()) == ([8, 0], [1, 3])


def test_a_leaf_without_errors_has_quinlans_error_limits():
    limits = [estimate_pessimistic_errors(weight, 0, 0.25) / weight for weight in (6, 9, 1)]
    assert limits == pytest.approx([0.206, 0.143, 0.750], abs=1e-3)


def test_only_mdl_keeps_a_cut_that_does_not_change_the_majority():
    rng = np.random.default_rng(0)
    x = rng.uniform(0, 3, 3000)
    data = make_dataset(
        rng.random(3000) < np.array([0.1, 0.7, 0.97])[x.astype(int)], x=x, z=rng.random(3000)
    )
    signal, noise = data.columns
    assert find_cuts(signal, data, "c45") == pytest.approx([1], abs=0.03)
    assert find_cuts(signal, data, "mdl") == pytest.approx([1, 2], abs=0.03)
    assert find_cuts(noise, data, "c45") == find_cuts(noise, data, "mdl") == []


@settings(derandomize=True, deadline=None)
@given(st.lists(FINITE, min_size=2, max_size=2, unique=True))
def test_a_round_cut_separates_its_two_values(pair):
    assert min(pair) <= round_cut(min(pair), max(pair)) < max(pair)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.floats(width=32), max_size=200))
def test_a_bin_contains_the_rows_that_satisfy_its_term(values):
    column = Column("x", np.array(values, np.float32))
    binning = make_binning(column, find_quantile_cuts(column.values))
    for number in range(1, len(binning) + 1):
        assert (
            column.satisfies(binning.make_term(number, number)) == (binning.assign_bins() == number)
        ).all()
