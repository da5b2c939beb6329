"""The learners as scikit-learn estimators.

They take arrays or data frames. NaN is missing, and a frame's columns of text or categories are
nominal. A `sample_weight` of 2 counts as two rows. Each classifier stores its rules in `rules_`.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import _check_sample_weight, check_is_fitted, validate_data

from learning.rules.c45 import convert_tree_to_rules, grow_tree, predict_with_tree
from learning.rules.dataset import Column, Dataset, FloatArray
from learning.rules.discretization import find_cuts
from learning.rules.miner import mine_rules
from learning.rules.original_miner import mine_original_rules
from learning.rules.readers.frames import conform_series, find_untyped_series, infer_series
from learning.rules.rulelist import RuleList
from learning.rules.scoring import match_rules
from learning.rules.settings import MinerSettings, PaperSettings, TreeSettings


class _TableEstimator(BaseEstimator):
    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.target_tags.required = True
        return tags

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn from the rows `X` and their classes `y`."""
        columns = {index: infer_series(cells) for index, cells in find_untyped_series(X).items()}
        self.categories_ = {i: c.categories for i, c in columns.items() if c.categories is not None}
        values, y = self._validate_table(X, columns, y=y)
        check_classification_targets(y)
        self.classes_, labels = np.unique(y, return_inverse=True)
        data = self._make_dataset(values, labels)
        if sample_weight is not None:
            data = data.apply_weights(_check_sample_weight(sample_weight, values, dtype=np.float64))
        self._fit_dataset(data)
        return self

    def _read_test_data(self, X: Any) -> Dataset:
        check_is_fitted(self)
        table = pd.DataFrame(X) if self.categories_ else X
        if isinstance(table, pd.DataFrame):
            validate_data(self, table, reset=False, skip_check_array=True)  # the column names
        series = find_untyped_series(table) | {i: table.iloc[:, i] for i in self.categories_}
        columns = {i: conform_series(cells, self.categories_.get(i)) for i, cells in series.items()}
        values = self._validate_table(table, columns, reset=False)
        return self._make_dataset(values, np.zeros(len(values), int))

    def _validate_table(self, X: Any, columns: dict[int, Column], **options: Any) -> Any:
        """Return `validate_data` of `X`, in which `columns` replace those at their indices."""
        table = X.copy(deep=False) if columns else X
        for index, column in columns.items():
            table.isetitem(index, column.values)
        dtypes = (np.float64, np.float32)
        return validate_data(self, table, dtype=dtypes, ensure_all_finite="allow-nan", **options)

    def _make_dataset(self, values: FloatArray, labels: Any) -> Dataset:
        names = getattr(self, "feature_names_in_", [f"x{i}" for i in range(values.shape[1])])
        categories = map(self.categories_.get, range(len(names)))
        columns = tuple(map(Column, names, values.T, categories, strict=True))
        return Dataset(columns, labels, tuple(map(str, self.classes_)))


class _RuleClassifier(ClassifierMixin, _TableEstimator):
    rules_: RuleList

    def predict_proba(self, X: Any) -> FloatArray:
        """Return probabilities by row and by class, in the order of `classes_`."""
        data = self._read_test_data(X)
        by_rule = [[rule.odds.get(name, 0) for name in data.classes] for rule in self.rules_.rules]
        rounded = np.array(by_rule)[match_rules(self.rules_, data)]
        return rounded / rounded.sum(axis=1, keepdims=True)

    def predict(self, X: Any) -> Any:
        """Return the most probable class of each row."""
        labels = self.predict_proba(X).argmax(axis=1)
        return self.classes_[labels]

    def _get_settings_and_seed(self) -> tuple[dict[str, Any], int]:
        settings = self.get_params()
        return settings, check_random_state(settings.pop("random_state")).randint(2**31)


@dataclass(repr=False, eq=False)
class AntMinerClassifier(_RuleClassifier):
    """The default Ant-Miner. The parameters are those of `MinerSettings`."""

    ants: int = MinerSettings.ants
    passes: int = MinerSettings.passes
    max_rules: int = MinerSettings.max_rules
    max_terms: int = MinerSettings.max_terms
    min_cases: int = MinerSettings.min_cases
    focus: Any = None
    top_weight: int = MinerSettings.top_weight
    random_state: Any = None
    secondary: Any = None
    max_addends: int = MinerSettings.max_addends
    max_sums: int = MinerSettings.max_sums
    max_pheromone: int = MinerSettings.max_pheromone

    def _fit_dataset(self, data: Dataset) -> None:
        settings, seed = self._get_settings_and_seed()
        for name in ("focus", "secondary"):
            settings[name] = None if settings[name] is None else str(settings[name])
        self.rules_ = mine_rules(data, MinerSettings(**settings), seed)


@dataclass(repr=False, eq=False)
class PaperAntMinerClassifier(_RuleClassifier):
    """The paper's Ant-Miner. It predicts each rule's class rates, since Q is no probability."""

    ants: int = PaperSettings.ants
    min_cases: int = PaperSettings.min_cases
    max_uncovered: int = PaperSettings.max_uncovered
    converge: int = PaperSettings.converge
    cuts: str = PaperSettings.cuts
    remove: str = PaperSettings.remove
    random_state: Any = None

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True  # the defaults are meant for thousands of rows
        return tags

    def _fit_dataset(self, data: Dataset) -> None:
        settings, seed = self._get_settings_and_seed()
        self.rules_ = mine_original_rules(data, PaperSettings(**settings, estimate="rate"), seed)


@dataclass(repr=False, eq=False)
class C45Classifier(_RuleClassifier):
    """C4.5. The parameters are those of `TreeSettings`."""

    confidence: float = TreeSettings.confidence
    min_cases: int = TreeSettings.min_cases

    def _fit_dataset(self, data: Dataset) -> None:
        self.tree_ = grow_tree(data, TreeSettings(**self.get_params()))
        self.rules_ = convert_tree_to_rules(self.tree_, data)

    def predict_proba(self, X: Any) -> FloatArray:
        """Return the probabilities of `tree_`, in which a missing value follows every branch."""
        data = self._read_test_data(X)
        return predict_with_tree(self.tree_, data)


@dataclass(repr=False, eq=False)
class C45Discretizer(OneToOneFeatureMixin, TransformerMixin, _TableEstimator):
    """Supervised discretisation by C4.5-Disc or, with `cuts="mdl"`, by the MDL rule."""

    cuts: str = PaperSettings.cuts

    def _fit_dataset(self, data: Dataset) -> None:
        method = PaperSettings(cuts=self.cuts).cuts  # validates it
        self.cuts_ = [find_cuts(column, data, method) for column in data.columns]

    def transform(self, X: Any) -> FloatArray:
        """Return each value's interval index from 0, or its index in `categories_`, or NaN."""
        columns = self._read_test_data(X).columns
        return np.column_stack(list(map(_assign_intervals, columns, self.cuts_, strict=True)))


def _assign_intervals(column: Column, cuts: list[float]) -> FloatArray:
    if column.categories is not None:
        return column.values
    return np.where(np.isnan(column.values), np.nan, np.searchsorted(cuts, column.values))
