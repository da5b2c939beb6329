"""Learning the combined attributes that the default Ant-Miner offers its ants."""

import math
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from learning.rules.binning import BinArray
from learning.rules.combined import Addend, CombinedAttribute, WeightedSum
from learning.rules.dataset import BoolArray, Column, Dataset, FloatArray, IntArray
from learning.rules.folds import MIN_LARGE_ROWS, assign_folds
from learning.rules.ramp_candidates import RampCandidates
from learning.rules.ramp_model import RampData, RampFit, RampModel, optimize_model
from learning.rules.ramp_search import RampSearch
from learning.rules.settings import MinerSettings

MIN_CLASS_ROWS = 200  # on each side; with fewer, the held-out rows cannot tell whether a sum helps
VALIDATION_FOLD_COUNT = 8  # one fold is held out
MIN_VALIDATION_SCORE = 2.0  # standard errors by which the model must beat the best single column
SECOND_FRACTION = 0.25  # of `max_addends` and `max_sums`, for the second contrast
FINAL_STEP_COUNT = 6
RANGE_QUANTILES = (0.001, 0.999)  # a ramp does not extend to the outliers beyond these
MAX_SCALED_VALUE = 1e3  # outliers are clipped to fit single precision
WEIGHT_DIGITS = 3  # significant ones
BOUND_DIGITS = 2  # significant digits of a ramp's width, to which its bounds are rounded
BIAS_DECIMALS = 3


class ScaledColumn(NamedTuple):
    """A numeric column, of which `low` to `high` is scaled to 0 to 1."""

    column: Column
    bins: BinArray
    low: float
    high: float

    def scale_values(self, rows: BoolArray) -> FloatArray:
        """Return the scaled values of `rows`, in single precision."""
        with np.errstate(over="ignore"):
            values = (self.column.values[rows].astype(float) - self.low) / (self.high - self.low)
        return values.clip(-MAX_SCALED_VALUE, MAX_SCALED_VALUE).astype(np.float32)

    def round_ramp(self, low: float, high: float) -> tuple[float, float]:
        """Return the scaled bounds of a ramp as round numbers in the column's own units."""
        low, high = (self.low + bound * (self.high - self.low) for bound in (low, high))
        decimals = BOUND_DIGITS - 1 - math.floor(math.log10(high - low))
        return round(low, decimals) + 0.0, round(high, decimals) + 0.0  # no negative zero


class Contrast(NamedTuple):
    """A binary question: is a row's class among `positive` or among `negative`?"""

    name: str
    positive: tuple[int, ...]  # labels
    negative: tuple[int, ...]

    def get_outcomes(self, labels: IntArray) -> FloatArray:
        """Return for each of `labels` 1 if it is positive, 0 if it is negative, or else NaN."""
        return np.select(
            [np.isin(labels, self.positive), np.isin(labels, self.negative)], [1, 0], np.nan
        )


def learn_combined(
    data: Dataset,
    binned_columns: Sequence[tuple[Column, BinArray]],
    settings: MinerSettings,
    rng: np.random.Generator,
) -> dict[Contrast, list[CombinedAttribute]]:
    """Return for at most two contrasts some sums, and then the log odds that they give."""
    if len(data) < MIN_LARGE_ROWS or not settings.max_addends:
        return {}
    columns = [scaled for pair in binned_columns if (scaled := _scale_column(*pair))]
    contrasts = _choose_contrasts(data, settings)
    fractions = (1 - SECOND_FRACTION, SECOND_FRACTION) if len(contrasts) > 1 else (1.0,)
    is_held_out = assign_folds(len(data), VALIDATION_FOLD_COUNT, rng) == 0
    used_names = {data.class_column, *(column.name for column in data.columns)}
    combined = {}
    for contrast, fraction in zip(contrasts, fractions, strict=True):
        outcomes = contrast.get_outcomes(data.labels)
        rows = ~np.isnan(outcomes)
        is_positive = outcomes[rows] == 1
        limits = math.ceil(fraction * settings.max_sums), int(fraction * settings.max_addends)
        if not columns or np.bincount(is_positive, minlength=2).min() < MIN_CLASS_ROWS:
            continue
        if fit := _fit_model(columns, rows, is_positive, is_held_out[rows], limits, rng):
            combined[contrast] = _name_sums(fit, columns, contrast.name, used_names)
    return combined


def _choose_contrasts(data: Dataset, settings: MinerSettings) -> list[Contrast]:
    """Return the contrasts of `focus` and `secondary`, or else of the most frequent classes."""
    if settings.focus is None:
        ranked = tuple(np.argsort(-np.bincount(data.labels), kind="stable").tolist())
        ranks = range(min(2, len(ranked) - 1))
        return [Contrast(data.classes[ranked[i]], (ranked[i],), ranked[i + 1 :]) for i in ranks]
    focus = data.get_class_index(settings.focus)
    secondary = () if settings.secondary is None else (data.get_class_index(settings.secondary),)
    rest = tuple(label for label in range(len(data.classes)) if label not in (focus, *secondary))
    if not secondary or not rest:
        return [Contrast(settings.focus, (focus,), secondary + rest)]
    return [
        Contrast(f"{settings.focus}_or_{settings.secondary}", (focus, *secondary), rest),
        Contrast(f"{settings.focus}_vs_{settings.secondary}", (focus,), secondary),
    ]


def _scale_column(column: Column, bins: BinArray) -> ScaledColumn | None:
    values = column.values[np.isfinite(column.values)]
    if column.categories is not None or not len(values):
        return None
    low, high = np.quantile(values, RANGE_QUANTILES, method="nearest").tolist()
    is_resolved = high - low > max(abs(low), abs(high), 1e-100) * 1e-9
    return ScaledColumn(column, bins, low, high) if is_resolved and high - low < 1e100 else None


def _fit_model(
    columns: Sequence[ScaledColumn],
    rows: BoolArray,
    is_positive: BoolArray,
    is_held_out: BoolArray,
    limits: tuple[int, int],
    rng: np.random.Generator,
) -> RampFit | None:
    """Return the model of least held-out loss, refitted to all rows, if it beats one column."""
    scaled = [column.scale_values(rows) for column in columns]
    data = RampData(scaled, is_positive, (~is_held_out).astype(np.float32))
    candidates = RampCandidates(data, [column.bins[rows] for column in columns])
    search = RampSearch(data, candidates, *limits, rng)
    rounds = [(fit.row_losses[is_held_out], fit.model) for fit in search.iterate_fits()]
    losses, model = min(rounds, key=lambda item: item[0].sum())
    gains = rounds[0][0] - losses
    if len(model.ramps) < 2 or gains.sum() <= MIN_VALIDATION_SCORE * np.linalg.norm(gains):
        return None
    data = data._replace(weights=np.ones_like(data.weights))
    model = optimize_model(model, data, FINAL_STEP_COUNT).model
    return optimize_model(_round_bounds(model, columns), data, FINAL_STEP_COUNT, with_bounds=False)


def _round_bounds(model: RampModel, columns: Sequence[ScaledColumn]) -> RampModel:
    ramps = model.ramps.copy()
    for ramp in ramps:
        column = columns[ramp["column"]]
        bounds = np.array(column.round_ramp(float(ramp["low"]), float(ramp["high"])))
        ramp["low"], ramp["high"] = (bounds - column.low) / (column.high - column.low)
    return RampModel(model.biases, ramps)


def _name_sums(
    fit: RampFit, columns: Sequence[ScaledColumn], contrast_name: str, used_names: set[str]
) -> list[CombinedAttribute]:
    """Return each sum, named after its most influential column, and then their soft minimum."""
    ramps = fit.model.ramps
    influences = np.abs(ramps["height"]) * fit.ramp_values.std(axis=1)
    sums = []
    for index in np.argsort(-(fit.shares @ fit.variances)):
        members = np.flatnonzero(ramps["sum_index"] == index)
        members = members[np.argsort(-influences[members])]
        sums.append(_convert_sum(float(fit.model.biases[index]), ramps[members], columns))
    name = _claim_name(f"{contrast_name.lower()}_logit", used_names)
    constants = [part for part in sums if not part.addends]
    if len(sums) - len(constants) == 1:  # a name for that sum would order the rows the same way
        return [CombinedAttribute(name, tuple(sums), is_soft=bool(constants))]
    scores = [
        CombinedAttribute(_claim_name(f"{part.addends[0].column}_score", used_names), (part,))
        for part in sums
        if part.addends
    ]
    operands = [WeightedSum((Addend(score.name),)) for score in scores] + constants
    return [*scores, CombinedAttribute(name, tuple(operands), is_soft=True)]


def _convert_sum(bias: float, ramps: np.ndarray, columns: Sequence[ScaledColumn]) -> WeightedSum:
    addends = []
    for ramp in ramps:
        scaled = columns[ramp["column"]]
        low, high = scaled.round_ramp(float(ramp["low"]), float(ramp["high"]))
        weight = float(f"{ramp['height'] / (high - low):.{WEIGHT_DIGITS}g}")
        has_missing = np.isnan(scaled.column.values).any()
        missing = float(f"{low + ramp['missing'] * (high - low):.12g}") if has_missing else None
        addends.append(Addend(scaled.column.name, weight, low, high, missing))
        bias -= weight * low
    return WeightedSum(tuple(addends), round(bias, BIAS_DECIMALS))


def _claim_name(stem: str, used_names: set[str]) -> str:
    """Return `stem`, numbered if it is among `used_names`, and add the result to them."""
    names = (stem if number == 1 else f"{stem}_{number}" for number in count(1))
    name = next(name for name in names if name not in used_names)
    used_names.add(name)
    return name
