"""The model behind learned combined attributes, and its fit by damped Gauss-Newton steps.

The log odds of a class are the soft minimum of a few sums, so each sum can describe one way to
fail. A sum adds ramps: functions of one column that rise from 0 at `low` to 1 at `high`.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from learning.rules.dataset import BoolArray, FloatArray

RAMP_DTYPE = np.dtype(
    [
        ("sum_index", int),
        ("column", int),
        ("height", float),  # the weight of the ramp, in log odds
        ("low", float),  # like `high`, in the units of `RampData.columns`
        ("high", float),
        ("missing", float),  # the value of the ramp, 0 to 1, where the column is missing
    ]
)
HEIGHT_PRECISION = 0.1  # of a Gaussian prior, which keeps heights finite on separable classes
BIAS_PRECISION = 0.01  # keeps the information matrix regular if a sum explains no row
MIN_RAMP_WIDTH = 0.03  # narrower ramps fit noise
INITIAL_DAMPING = 1e-3  # relative to the diagonal of the information matrix
DAMPING_FACTOR = 5.0
MAX_DAMPING = 100.0
MIN_INFORMATION = 1.0  # added to the diagonal that is damped, for parameters that no row informs
MIN_LOG_SHARE = -20.0  # products of smaller shares are subnormal numbers, which are slow
MIN_STEP_GAIN = 0.5  # nats


class RampData(NamedTuple):
    """The rows to fit."""

    columns: Sequence[FloatArray]  # scaled to about 0 to 1; NaN where missing
    is_positive: BoolArray
    weights: FloatArray  # 0 in the rows that are held out


class RampModel(NamedTuple):
    """The bias of each sum, and the ramps of all sums."""

    biases: FloatArray
    ramps: np.ndarray  # of RAMP_DTYPE


class RampFit(NamedTuple):
    """A model and its evaluation on each row."""

    model: RampModel
    ramp_values: FloatArray  # by ramp and row
    shares: FloatArray  # by sum and row, the derivative of the log odds by that sum
    residuals: FloatArray  # by row, the weighted derivative of the log likelihood by the log odds
    variances: FloatArray  # by row, the weighted Fisher information of the log odds
    row_losses: FloatArray  # unweighted
    loss: float  # the weighted log loss plus the prior on the heights, in nats


def compute_ramp_values(ramps: np.ndarray, data: RampData) -> FloatArray:
    """Return the value of each ramp in each row, from 0 to 1."""
    values = np.empty((len(ramps), len(data.weights)), np.float32)
    for ramp, row in zip(ramps, values, strict=True):
        np.subtract(data.columns[ramp["column"]], float(ramp["low"]), out=row)
        row *= float(1 / (ramp["high"] - ramp["low"]))
        row.clip(0, 1, out=row)
        np.copyto(row, ramp["missing"], where=np.isnan(row))
    return values


def evaluate_model(model: RampModel, data: RampData) -> RampFit:
    """Return the predictions and the loss of `model`."""
    ramps, values = model.ramps, compute_ramp_values(model.ramps, data)
    heights = np.zeros((len(model.biases), len(ramps)), np.float32)
    heights[ramps["sum_index"], np.arange(len(ramps))] = ramps["height"]
    sums = heights @ values + model.biases.astype(np.float32)[:, np.newaxis]
    minimum = sums.min(axis=0)
    shares = np.exp(np.maximum(minimum - sums, MIN_LOG_SHARE))
    log_odds = minimum - np.log(shares.sum(axis=0))
    shares /= shares.sum(axis=0)
    probabilities = expit(log_odds)
    margins = np.where(data.is_positive, log_odds, -log_odds)
    row_losses = np.log1p(np.exp(-np.abs(margins))) - np.minimum(margins, 0)
    loss = (row_losses * data.weights).sum(dtype=float)
    loss += HEIGHT_PRECISION / 2 * (ramps["height"] ** 2).sum()
    residuals = data.weights * (data.is_positive - probabilities)
    variances = data.weights * probabilities * (1 - probabilities)
    return RampFit(model, values, shares, residuals, variances, row_losses, float(loss))


def build_normal_equations(
    fit: RampFit, data: RampData, with_bounds: bool = False
) -> tuple[FloatArray, FloatArray]:
    """Return the information matrix and the gradient of the log posterior.

    The parameters are the biases, the heights and, if `with_bounds`, the lows and the highs.
    """
    ramps, sum_count, ramp_count = fit.model.ramps, len(fit.shares), len(fit.model.ramps)
    parameter_count = sum_count + ramp_count * (3 if with_bounds else 1)
    jacobian = np.empty((parameter_count, len(data.weights)), np.float32)
    jacobian[:sum_count] = fit.shares
    for index, (ramp, values) in enumerate(zip(ramps, fit.ramp_values, strict=True)):
        share, rows = fit.shares[ramp["sum_index"]], jacobian[sum_count + index :: ramp_count]
        np.multiply(share, values, out=rows[0])
        if with_bounds:
            column, low, high = (
                data.columns[ramp["column"]],
                float(ramp["low"]),
                float(ramp["high"]),
            )
            slopes = (
                share * ((low < column) & (column < high)) * float(ramp["height"] / (high - low))
            )
            np.multiply(slopes, values - 1, out=rows[1])
            np.multiply(slopes, -values, out=rows[2])
    gradient = (jacobian @ fit.residuals).astype(float)
    jacobian *= np.sqrt(fit.variances)
    information = (jacobian @ jacobian.T).astype(float)
    information[np.diag_indices(sum_count)] += BIAS_PRECISION
    heights = np.arange(sum_count, sum_count + ramp_count)
    information[heights, heights] += HEIGHT_PRECISION
    gradient[heights] -= HEIGHT_PRECISION * ramps["height"]
    return information, gradient


def optimize_model(
    model: RampModel, data: RampData, step_count: int, with_bounds: bool = True
) -> RampFit:
    """Return `model` after at most `step_count` Levenberg-Marquardt steps."""
    fit, damping = evaluate_model(model, data), INITIAL_DAMPING
    for _ in range(step_count):
        information, gradient = build_normal_equations(fit, data, with_bounds)
        if with_bounds:
            _freeze_bounds(fit.model, information, gradient)
        diagonal, previous_loss = np.diag(information.diagonal() + MIN_INFORMATION), fit.loss
        while fit.loss == previous_loss and damping < MAX_DAMPING:
            step = np.linalg.solve(information + damping * diagonal, gradient)
            changed = evaluate_model(apply_step(fit.model, step), data)
            if changed.loss < fit.loss:
                fit, damping = changed, damping / DAMPING_FACTOR
            else:
                damping *= DAMPING_FACTOR
        if previous_loss - fit.loss < MIN_STEP_GAIN:
            break
    return fit


def _freeze_bounds(model: RampModel, information: FloatArray, gradient: FloatArray) -> None:
    """Remove from the equations each bound that is at its limit and would move beyond it."""
    lows, highs = model.ramps["low"], model.ramps["high"]
    first = len(model.biases) + len(lows)
    low_gradient, high_gradient = gradient[first:].reshape(2, -1)
    is_narrowest = np.isclose(highs - lows, MIN_RAMP_WIDTH) & (low_gradient > high_gradient)
    is_frozen = [(lows <= 0) & (low_gradient < 0), (highs >= 1) & (high_gradient > 0)]
    frozen = first + np.flatnonzero(np.array(is_frozen) | is_narrowest)
    information[frozen] = information[:, frozen] = gradient[frozen] = 0


def apply_step(model: RampModel, step: FloatArray) -> RampModel:
    """Return `model` plus `step`, whose order is that of `build_normal_equations`."""
    ramps, sum_count = model.ramps.copy(), len(model.biases)
    if len(ramps):
        changes = step[sum_count:].reshape(-1, len(ramps))
        for name, change in zip(("height", "low", "high"), changes, strict=False):
            ramps[name] += change
    ramps["low"] = ramps["low"].clip(0, 1 - MIN_RAMP_WIDTH)
    ramps["high"] = ramps["high"].clip(ramps["low"] + MIN_RAMP_WIDTH, 1)
    return RampModel(model.biases + step[:sum_count], ramps)
