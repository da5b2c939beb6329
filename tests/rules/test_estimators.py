import numpy as np
import pandas as pd
import pytest
from sklearn.utils.estimator_checks import check_estimator

from learning.rules.estimators import (
    AntMinerClassifier,
    C45Classifier,
    C45Discretizer,
    PaperAntMinerClassifier,
)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize(
    "estimator",
    [
        AntMinerClassifier(),
        PaperAntMinerClassifier(),
        PaperAntMinerClassifier(ants=50, min_cases=3, max_uncovered=3, cuts="mdl"),
        C45Classifier(),
        C45Discretizer(),
    ],
    ids=repr,
)
def test_scikit_learns_checks_pass(estimator):
    results = check_estimator(estimator, on_fail=None)
    assert results
    assert [result for result in results if result["status"] == "failed"] == []


@pytest.mark.parametrize(
    "estimator",
    [AntMinerClassifier(random_state=0), PaperAntMinerClassifier(random_state=0), C45Classifier()],
    ids=repr,
)
def test_a_frames_text_is_nominal(estimator):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"foot": rng.choice(["left", "right"], 600), "x": rng.random(600)})
    estimator.fit(frame, np.where(frame.foot == "left", 7, 3))
    assert estimator.rules_.columns == ["foot"]
    test_frame = pd.DataFrame(
        {"foot": ["right", "left", "head", None], "x": [0.1, np.nan, 0.5, 0.5]}
    )
    assert estimator.predict(test_frame)[:2].tolist() == [3, 7]


def test_the_discretiser_returns_interval_indices_and_keeps_missing_values():
    x = np.arange(90.0).reshape(-1, 1)
    discretiser = C45Discretizer().fit(x, x.ravel() // 30)
    assert discretiser.cuts_ == [[29.5, 59.5]]
    np.testing.assert_equal(discretiser.transform([[29.5], [30], [np.nan]]), [[0], [1], [np.nan]])


def test_floats_in_an_object_column_are_numbers():
    x = np.random.default_rng(0).random(400)
    frame = pd.DataFrame({"x": x}, dtype=object)
    frame.loc[:1, "x"] = [None, "?"]
    estimator = C45Classifier().fit(frame[:200], x[:200] > 0.5)
    assert estimator.score(frame[200:], x[200:] > 0.5) > 0.97
    assert frame.x.dtype == object


@pytest.mark.parametrize("test_cells", [[7.0, 2.0, np.nan], ["7", "2"], pd.Categorical([7.0, 2.0])])
def test_categories_are_matched_by_value(test_cells):
    frame = pd.DataFrame({"unum": pd.Categorical([2, 7, 9] * 10)})
    estimator = C45Classifier().fit(frame, list("abc") * 10)
    assert estimator.predict(pd.DataFrame({"unum": test_cells}))[:2].tolist() == ["b", "a"]


def test_text_codes_and_missing_marks_in_a_frame_are_categories():
    frame = pd.DataFrame({"code": ["01", "1"] * 5, "region": ["NA", "EU"] * 5})
    assert C45Classifier().fit(frame, [0, 1] * 5).categories_ == {0: ("01", "1"), 1: ("EU", "NA")}


def test_text_in_a_numeric_column_is_rejected():
    estimator = C45Classifier().fit(pd.DataFrame({"x": [1, 2] * 5}), [0, 1] * 5)
    with pytest.raises(ValueError, match="'x' should hold numbers"):
        estimator.predict(pd.DataFrame({"x": ["far"]}))


@pytest.mark.parametrize("scale", [1, 0.37, 1e-4])
@pytest.mark.parametrize(
    "estimator",
    [
        AntMinerClassifier(random_state=0),
        PaperAntMinerClassifier(20, 5, 5, random_state=0),
        C45Classifier(),
    ],
    ids=repr,
)
def test_sample_weights_reverse_the_majority(estimator, scale):
    x = np.repeat([[0.0], [1.0]], 150, axis=0)
    is_minority = np.arange(300) % 3 == 0
    labels = (x[:, 0] == 1) ^ is_minority
    estimator.fit(x, labels, sample_weight=scale * np.where(is_minority, 8, 1))
    assert estimator.predict_proba([[0], [1]])[:, 1] == pytest.approx([0.8, 0.2], abs=0.05)
