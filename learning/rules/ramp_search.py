"""Stepwise selection of the sums and ramps of a `RampModel`."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from learning.rules.dataset import IntArray
from learning.rules.ramp_candidates import RampCandidates
from learning.rules.ramp_model import (
    BIAS_PRECISION,
    RAMP_DTYPE,
    RampData,
    RampFit,
    RampModel,
    apply_step,
    build_normal_equations,
    evaluate_model,
    optimize_model,
)

RAMP_COST = 6.0  # nats: about the gain of the best of a thousand useless candidates
RAMPS_PER_ROUND = 6
EXCHANGE_ROUND_COUNT = 6  # beyond the rounds that are needed to reach `max_ramps`
MAX_FAILED_ROUNDS = 3  # consecutive ones, before the search stops
MIN_ROUND_GAIN = 1.0  # nats
STEP_COUNT = 4  # of the optimiser, after ramps are added
NEW_SUM_STEP_COUNT = 8  # likewise after a sum is added
REMOVAL_STEP_COUNT = 2
NEW_SUM_SHARES = (0.02, 0.1)  # the range of the fraction of negative rows that a new sum explains
NEW_SUM_RAMP_COUNT = 3
SPLIT_FRACTION = 0.5  # of a height, by which it differs in the two copies of a sum
MIN_SUM_ROWS = 5.0  # the negative rows that a sum must explain


class RampSearch(NamedTuple):
    """Grows a model in rounds that add ramps or a sum, optimise, and remove the weakest ramps."""

    data: RampData
    candidates: RampCandidates
    max_sums: int
    max_ramps: int
    rng: np.random.Generator

    def iterate_fits(self) -> Iterator[RampFit]:
        """Yield the best model of one ramp, and then the model after each round."""
        fit = optimize_model(RampModel(np.zeros(1), np.zeros(0, RAMP_DTYPE)), self.data, STEP_COUNT)
        fit = optimize_model(self._add_ramps(fit, np.arange(1), 1), self.data, NEW_SUM_STEP_COUNT)
        yield fit
        failure_count = 0
        for _ in range(self.max_ramps // RAMPS_PER_ROUND + EXCHANGE_ROUND_COUNT):
            required_cost = _compute_cost(fit) - MIN_ROUND_GAIN
            fit = self._run_round(fit)
            failure_count = 0 if _compute_cost(fit) < required_cost else failure_count + 1
            if failure_count == MAX_FAILED_ROUNDS:
                return
            yield fit

    def _run_round(self, fit: RampFit) -> RampFit:
        extended = self._add_ramps(fit, np.arange(len(fit.shares)), RAMPS_PER_ROUND)
        fit = min(fit, self._refine_model(extended, STEP_COUNT), key=_compute_cost)
        for propose_sum in (self._add_sum, self._split_sum):
            if len(fit.shares) < self.max_sums and len(fit.model.ramps):
                changed = self._refine_model(propose_sum(fit), NEW_SUM_STEP_COUNT)
                fit = min(fit, changed, key=_compute_cost)
        return fit

    def _refine_model(self, model: RampModel, step_count: int) -> RampFit:
        return self._remove_sums(self._remove_ramps(optimize_model(model, self.data, step_count)))

    def _add_sum(self, fit: RampFit) -> RampModel:
        """Add a sum that starts constant, so that its ramps describe the failures of good rows."""
        negative_rate = np.average(~self.data.is_positive, weights=self.data.weights)
        bias = -math.log(self.rng.uniform(*NEW_SUM_SHARES) * negative_rate)
        extended = evaluate_model(
            fit.model._replace(biases=np.append(fit.model.biases, bias)), self.data
        )
        return self._add_ramps(extended, np.array([len(fit.shares)]), NEW_SUM_RAMP_COUNT, 0.0)

    def _split_sum(self, fit: RampFit) -> RampModel:
        """Replace a sum by two copies whose heights differ at random, at about the same loss."""
        ramps = fit.model.ramps.copy()
        index = self.rng.choice(ramps["sum_index"])
        is_member = ramps["sum_index"] == index
        copies = ramps[is_member]
        changes = copies["height"] * SPLIT_FRACTION * self.rng.choice([-1, 1], len(copies))
        ramps["height"][is_member] += changes
        copies["height"] -= changes
        copies["sum_index"] = len(fit.shares)
        row_weights = fit.shares[index] * fit.variances
        mean_change = changes @ np.average(fit.ramp_values[is_member], 1, row_weights)
        biases = np.append(fit.model.biases, fit.model.biases[index])
        biases[[index, -1]] += math.log(2) + np.array([-mean_change, mean_change])
        return RampModel(biases, np.concatenate([ramps, copies]))

    def _add_ramps(
        self, fit: RampFit, sum_indices: IntArray, count: int, min_gain: float = RAMP_COST
    ) -> RampModel:
        """Return the model with up to `count` more ramps, of height 0, by forward selection."""
        biases, ramps = fit.model
        pool = np.concatenate([ramps, self.candidates.make_shortlist(fit, sum_indices)])
        extended = evaluate_model(RampModel(biases, pool), self.data)
        information, gradient = build_normal_equations(extended, self.data)
        kept_count = len(biases) + len(ramps)
        selected: list[int] = []
        while len(selected) < kept_count + count:
            gains = gradient**2 / (2 * information.diagonal().clip(BIAS_PRECISION))
            index = len(selected) if len(selected) < kept_count else int(gains.argmax())
            if len(selected) >= kept_count and gains[index] <= min_gain:
                break
            selected.append(index)
            factors = information[index] / max(information[index, index], BIAS_PRECISION)
            gradient -= factors * gradient[index]  # Gaussian elimination of that parameter
            information -= np.outer(factors, information[index])
            gradient[selected] = 0
        return RampModel(biases, pool[np.array(selected[len(biases) :], int) - len(biases)])

    def _remove_ramps(self, fit: RampFit) -> RampFit:
        """Remove the ramps that gain less than RAMP_COST, and the weakest beyond `max_ramps`."""
        covariance = np.linalg.inv(build_normal_equations(fit, self.data)[0])
        model, sum_count = fit.model, len(fit.model.biases)
        while len(model.ramps):
            losses = model.ramps["height"] ** 2 / (2 * covariance.diagonal()[sum_count:])
            weakest = int(losses.argmin())
            if losses[weakest] >= RAMP_COST and len(model.ramps) <= self.max_ramps:
                break
            index = sum_count + weakest
            factors = covariance[index] / covariance[index, index]
            biases, ramps = apply_step(model, -factors * model.ramps["height"][weakest])
            model = RampModel(biases, np.delete(ramps, weakest))
            covariance -= np.outer(factors, covariance[index])
            covariance = np.delete(np.delete(covariance, index, axis=0), index, axis=1)
        if model is fit.model:
            return fit
        return optimize_model(model, self.data, REMOVAL_STEP_COUNT, with_bounds=False)

    def _remove_sums(self, fit: RampFit) -> RampFit:
        """Remove the sums that explain fewer than MIN_SUM_ROWS negative rows."""
        row_counts = fit.shares @ (self.data.weights * ~self.data.is_positive)
        is_kept = row_counts >= min(MIN_SUM_ROWS, row_counts.max())
        if is_kept.all():
            return fit
        ramps = fit.model.ramps[is_kept[fit.model.ramps["sum_index"]]]
        ramps["sum_index"] = (is_kept.cumsum() - 1)[ramps["sum_index"]]
        return evaluate_model(RampModel(fit.model.biases[is_kept], ramps), self.data)


def _compute_cost(fit: RampFit) -> float:
    return fit.loss + RAMP_COST * len(fit.model.ramps)
