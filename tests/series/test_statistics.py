import numpy as np
import pytest
from scipy import stats

from arena.series.statistics import (
    SequentialTest,
    Verdict,
    compute_mean_interval,
    compute_proportion_interval,
)

PAIR_COUNT = 300  # the default cap of 600 matches


def run_sequential_test(differences: np.ndarray) -> SequentialTest:
    test = SequentialTest(len(differences))
    for difference in differences.tolist():
        test.add_difference(difference)
        if test.is_finished:
            break
    return test


def draw_differences(
    series_count: int, goals: float, gain: float = 0.0, pair_count: int = PAIR_COUNT
) -> np.ndarray:
    """Two variants against one opponent, with Poisson goals."""
    rates = np.array([goals + gain, goals, goals, goals]).reshape(4, 1, 1)
    scores = np.random.default_rng(1).poisson(rates, (4, series_count, pair_count))
    return (scores[0] - scores[1]) - (scores[2] - scores[3])


def compute_verdict_rate(differences: np.ndarray) -> float:
    return float(
        np.mean([run_sequential_test(row).verdict != Verdict.UNDECIDED for row in differences])
    )


def test_the_false_positive_rate_is_alpha():
    assert 0.042 < compute_verdict_rate(draw_differences(10_000, goals=2.5)) < 0.056


@pytest.mark.parametrize(
    ("goals", "pair_count"), [(0.1, 50), (2.5, 1), (2.5, 3), (2.5, 10), (9.0, 30)]
)
def test_few_goals_or_matches_do_not_raise_the_false_positive_rate(goals, pair_count):
    assert compute_verdict_rate(draw_differences(4000, goals, pair_count=pair_count)) < 0.058


@pytest.mark.parametrize(("gain", "verdict"), [(1.0, Verdict.BETTER), (-1.0, Verdict.WORSE)])
def test_a_clear_difference_is_found_long_before_the_cap(gain, verdict):
    tests = [run_sequential_test(row) for row in draw_differences(500, goals=2.5, gain=gain)]
    assert np.mean([test.verdict == verdict for test in tests]) > 0.98
    assert np.median([test.pair_count for test in tests]) < PAIR_COUNT / 3


def test_the_interval_covers_the_true_gain_despite_early_stopping():
    tests = [run_sequential_test(row) for row in draw_differences(2000, goals=2.5, gain=0.5)]
    intervals = [test.compute_interval() for test in tests]
    assert np.mean([low <= 0.5 <= high for low, high in intervals]) > 0.94
    for test, (low, high) in zip(tests, intervals, strict=True):
        assert (low <= 0 <= high) == (test.verdict == Verdict.UNDECIDED)


def test_nothing_but_draws_is_undecided():
    test = run_sequential_test(np.zeros(20))
    assert (test.verdict, test.pair_count) == (Verdict.UNDECIDED, 20)


def test_intervals_agree_with_scipy():
    differences = [3, -1, 0, 2, 2, 5]
    assert compute_mean_interval(differences) == pytest.approx(
        stats.ttest_1samp(differences, 0).confidence_interval()
    )
    for wins in (0, 7, 20):
        assert compute_proportion_interval(wins, 20) == pytest.approx(
            stats.binomtest(wins, 20).proportion_ci()
        )


def test_no_spread_gives_no_interval():
    assert compute_mean_interval([4]) is None
    assert compute_mean_interval([0, 0, 0]) is None
