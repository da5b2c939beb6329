import numpy as np
import pytest

from arena.bench._synthetic_datasets import convert_to_quartiles, make_noisy_dataset
from learning.errors import InputError
from learning.rules.boosting import predict_baseline
from learning.rules.scoring import compute_auc, predict_rows
from learning.rules.settings import MinerSettings, PaperSettings, TreeSettings, parse_settings
from learning.rules.training import learn_rules
from tests.rules.datasets import make_board_dataset, make_dataset

ALL_LEARNERS = [MinerSettings(), PaperSettings(min_cases=3, max_uncovered=3), TreeSettings()]


def compute_coverage(terms, data):
    return np.all([data.get_column(term.column).satisfies(term) for term in terms], axis=0)


def compute_quality(covered, labels):
    positive = labels == np.bincount(labels[covered]).argmax()
    return covered[positive].mean() * (~covered[~positive]).mean()


@pytest.mark.parametrize("remove", ["correct", "covered"])
def test_the_papers_rules_have_their_quality_on_the_uncovered_rows(remove):
    data = convert_to_quartiles(make_noisy_dataset(1500, 12, seed=1)[0])
    *rules, default = learn_rules(data, PaperSettings(remove=remove)).rules
    assert len(rules) > 3 and not default.terms
    for rule in rules[:3]:
        covered = compute_coverage(rule.terms, data)
        assert covered.sum() >= PaperSettings.min_cases
        assert rule.odds == {
            rule.then: pytest.approx(compute_quality(covered, data.labels), abs=1e-4)
        }
        is_correct = data.labels == data.get_class_index(rule.then)
        data = data.take(~(covered & is_correct) if remove == "correct" else ~covered)


def test_the_papers_ants_prune_irrelevant_terms_and_stop_on_convergence():
    # No "o" is common enough for a term, so every ant builds the same rule of six terms.
    cells = np.random.default_rng(0).choice(["x", "o"], (6, 1000), p=[0.93, 0.07])
    columns = {f"c{index}": row.tolist() for index, row in enumerate(cells)}
    rules = learn_rules(
        make_dataset((cells[1] == "x") & (cells[4] == "x"), **columns), PaperSettings()
    )
    assert [str(rule) for rule in rules.rules] == ["IF c1 = x AND c4 = x THEN True", "ELSE False"]
    assert rules.rules[0].odds == {"True": 1}
    assert rules.about["ants"] == PaperSettings.converge


def test_the_default_finds_rules_whose_terms_are_weak_individually():
    rules = learn_rules(make_board_dataset(1500, seed=0), MinerSettings())
    scores = predict_rows(rules, make_board_dataset(1000, seed=1), "True").compute_scores()
    assert scores["accuracy"] > 0.98 and scores["calibration_error"] < 0.03


def test_the_default_ranks_like_boosted_trees_and_is_calibrated():
    data, _ = make_noisy_dataset(5000, 20, seed=21)
    test, _ = make_noisy_dataset(20_000, 20, seed=22)
    rules = learn_rules(data, MinerSettings(focus="Success"))
    predictions = predict_rows(rules, test, "Success")
    baseline_auc = compute_auc(predict_baseline(data, test, "Success", 0), predictions.is_target)
    scores = predictions.compute_scores()
    assert scores["auc"] > baseline_auc - 0.02 and scores["calibration_error"] < 0.03
    assert len(rules.rules) <= 60 and max(len(rule.terms) for rule in rules.rules) <= 4
    assert sum(rule.odds["Success"] > 0.8 for rule in rules.rules) >= 5
    assert sum(rule.support for rule in rules.rules) == len(data)
    assert [sum(rule.odds.values()) for rule in rules.rules] == pytest.approx(
        [1] * len(rules.rules), abs=1e-3
    )


@pytest.mark.parametrize(("max_rules", "max_terms"), [(1, 1), (2, 8), (5, 1)])
def test_the_default_respects_max_rules_and_max_terms(max_rules, max_terms):
    settings = MinerSettings(max_rules=max_rules, max_terms=max_terms)
    rules = learn_rules(make_noisy_dataset(600, 8, seed=0)[0], settings).rules
    assert len(rules) == max_rules
    assert max(len(rule.terms) for rule in rules) <= max_terms


@pytest.mark.parametrize("settings", ALL_LEARNERS)
def test_the_same_seed_gives_the_same_rules(settings):
    data, _ = make_noisy_dataset(300, 10, seed=0)
    assert learn_rules(data, settings, seed=5) == learn_rules(data, settings, seed=5)


@pytest.mark.parametrize("settings", ALL_LEARNERS)
def test_uninformative_columns_give_only_the_default_rule(settings):
    data = make_dataset(list("aab" * 10), same=[1] * 30, absent=[None] * 30, word=["w"] * 30)
    rules = learn_rules(data, settings)
    assert [str(rule) for rule in rules.rules] == ["ELSE a"]
    assert rules.about["constant_columns"] == ["same", "word"]


@pytest.mark.parametrize("settings", ALL_LEARNERS)
def test_infinities_and_an_identifier_column_are_tolerated(settings):
    x = [-np.inf, *range(598), np.inf]
    data = make_dataset([value > 300 for value in x], x=x, name=[f"n{row}" for row in range(600)])
    assert predict_rows(learn_rules(data, settings), data, "True").is_correct.mean() > 0.98


@pytest.mark.parametrize(
    ("preset", "assignment", "message"),
    [
        ("best", "ants=1", "no preset 'best'"),
        ("c45", "ants=1", "no setting 'ants'"),
        ("paper", "ants=many", "'many' is not a valid value of ants"),
        ("paper", "cuts=even", "c45 or mdl"),
        ("default", "max_terms=9", "from 1 to 8"),
        ("c45", "confidence=0", "above 0"),
    ],
)
def test_invalid_settings_are_rejected(preset, assignment, message):
    with pytest.raises(InputError, match=message):
        parse_settings(preset, [assignment])


@pytest.mark.parametrize("settings", [*ALL_LEARNERS, PaperSettings(50, 3, 3, cuts="mdl")])
def test_an_integer_weight_equals_repeated_rows(settings):
    data, _ = make_noisy_dataset(200, 8, seed=0)
    weights = np.random.default_rng(0).integers(0, 4, len(data))
    repeated = data.take(np.repeat(np.arange(len(data)), weights))
    assert learn_rules(data.apply_weights(weights), settings) == learn_rules(repeated, settings)


@pytest.mark.parametrize("category_count", [255, 256, 600])
def test_c45_splits_on_a_column_of_many_categories(category_count):
    codes = np.arange(category_count).repeat(4)
    data = make_dataset(codes % 2, code=[f"c{code}" for code in codes])
    assert predict_rows(learn_rules(data, TreeSettings()), data, "1").is_correct.all()


def test_c45_ignores_many_categories_of_noise():
    rng = np.random.default_rng(0)
    x = rng.random(2000)
    codes = [f"c{code}" for code in rng.integers(500, size=2000)]
    data = make_dataset((x > 0.5) ^ (rng.random(2000) < 0.25), x=x, code=codes)
    assert learn_rules(data, TreeSettings()).columns == ["x"]


def test_the_baseline_treats_nominal_columns_as_unordered():
    codes = np.arange(200).repeat(10)
    data = make_dataset(codes % 2, code=[f"c{code:03}" for code in codes])
    data = data.take(np.tile(np.arange(len(data)), 2))
    probabilities = predict_baseline(data, data, "1", seed=0)
    assert np.abs(probabilities - data.labels).max() < 0.05


def test_large_weights_are_scaled_down_to_the_sample_limit():
    data = make_dataset(list("ab"), x=[1, 2]).apply_weights(np.array([3e9, 1e9]))
    assert np.bincount(data.draw_sample(100, np.random.default_rng(0)).labels).tolist() == [75, 25]
