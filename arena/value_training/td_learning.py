"""Fits the value network to the next goal by temporal-difference learning."""

import warnings
from collections.abc import Callable

import numpy as np
lazy from sklearn.exceptions import ConvergenceWarning
lazy from sklearn.neural_network import MLPRegressor

from agents.strategy.models.value_network import HIDDEN_UNIT_COUNT, ValueNetwork
from learning.compiled import compiled
from learning.records import allocate_record

DISCOUNT = 0.996  # per cycle
TRACE_DECAY = 0.9  # lambda: the weight of the observed return against the network's prediction
ROUND_COUNT = 12  # each recomputes the targets
EPOCHS_PER_ROUND = 8
BATCH_SIZE = 512
LEARNING_RATES = np.geomspace(4e-3, 2e-4, ROUND_COUNT)


def fit_network(samples: np.ndarray, seed: int, progress: Callable[[int], None]) -> ValueNetwork:
    """Return a network fitted to the `samples` in play. `progress` counts the rounds."""
    in_play = samples["in_play"]
    features = samples["features"][in_play]
    model = MLPRegressor(hidden_layer_sizes=[HIDDEN_UNIT_COUNT], warm_start=True, random_state=seed)
    model.set_params(batch_size=min(BATCH_SIZE, len(features)), max_iter=EPOCHS_PER_ROUND)
    model.set_params(n_iter_no_change=ROUND_COUNT * EPOCHS_PER_ROUND)  # the targets keep changing
    network, targets = allocate_record(ValueNetwork), compute_returns(samples)
    for round_number, rate in enumerate(LEARNING_RATES, start=1):
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            model.set_params(learning_rate_init=rate).fit(features, targets[in_play])
        network.weights[:], network.outputs[:] = model.coefs_[0], model.coefs_[1][:, 0]
        network.biases[:], (network.offset,) = model.intercepts_
        _fill_lambda_returns(samples, predict_values(network, samples), TRACE_DECAY, targets)
        progress(round_number)
    return network


def predict_values(network: ValueNetwork, samples: np.ndarray) -> np.ndarray:
    """Return `predict_value` for all `samples` at once, in goals."""
    activations = samples["features"] @ np.asarray(network.weights) + np.asarray(network.biases)
    return activations.clip(0.0) @ np.asarray(network.outputs, float) + network.offset


def compute_returns(samples: np.ndarray) -> np.ndarray:
    """Return the discounted next goal, from -1 to 1, for the side of each sample."""
    returns = np.zeros(len(samples))
    _fill_lambda_returns(samples, returns, 1.0, returns)
    return returns


def compute_explained_variance(network: ValueNetwork, samples: np.ndarray) -> float | None:
    """Return the R² of `network` for the returns in play, or None if those are constant."""
    returns = compute_returns(samples)[samples["in_play"]]
    if len(np.unique(returns)) <= 1:
        return None
    errors = returns - predict_values(network, samples)[samples["in_play"]]
    return float(1.0 - np.mean(errors**2) / returns.var())


@compiled
def _fill_lambda_returns(
    samples: np.ndarray, predictions: np.ndarray, trace_decay: float, returns: np.ndarray
) -> None:
    for index in range(len(samples) - 1, -1, -1):
        sample = samples[index]
        returns[index] = sample.goal
        if not sample.is_terminal:
            later = samples[index + 1]
            weight = trace_decay if later.in_play else 1.0
            future = weight * returns[index + 1] + (1.0 - weight) * predictions[index + 1]
            returns[index] = sample.side * later.side * DISCOUNT**later.elapsed_cycles * future
