"""Payoff matrices estimated from play, one for each of several players who pool their rounds."""

import numpy as np

PRIOR_WEIGHT = 1.0  # rounds that the prior counts as in each cell of the team's matrix
TEAM_WEIGHT = 20.0  # rounds that the team's matrix counts as in each cell of a player's
PRIOR_VARIANCE = 4.0  # of one payoff: the maximum on a scale from 0 to 4
PRIOR_DEGREES_OF_FREEDOM = 3.0
MIN_ROUND_COUNT = 0.25  # that an empty cell counts as in its variance


class PayoffTable:
    """Counts, sums and sums of squares of payoffs, indexed [player, row action, column action]."""

    def __init__(self, prior: np.ndarray, player_count: int) -> None:
        self.prior = prior
        self.rounds = np.zeros((player_count, *prior.shape))
        self.totals = np.zeros_like(self.rounds)
        self.squares = np.zeros_like(self.rounds)

    def add_round(self, player: int, row: int, column: int, payoff: float) -> None:
        """Count one round of the player with the 0-based index `player`."""
        self.rounds[player, row, column] += 1.0
        self.totals[player, row, column] += payoff
        self.squares[player, row, column] += payoff * payoff

    def compute_team_matrix(self) -> np.ndarray:
        """Return the mean payoffs of all players, shrunk toward the prior."""
        totals = self.totals.sum(axis=0) + PRIOR_WEIGHT * self.prior
        return totals / (self.rounds.sum(axis=0) + PRIOR_WEIGHT)

    def compute_player_matrices(self) -> np.ndarray:
        """Return the mean payoffs of each player, shrunk toward the team's matrix."""
        totals = self.totals + TEAM_WEIGHT * self.compute_team_matrix()
        return totals / (self.rounds + TEAM_WEIGHT)

    def compute_variances(self) -> np.ndarray:
        """Return the squared standard error of each entry of `compute_player_matrices`."""
        pooled_rounds = self.rounds.sum(axis=0)
        counts = np.maximum(pooled_rounds, MIN_ROUND_COUNT)
        # Each row has its own variance, as some actions are riskier than others.
        residuals = (self.squares.sum(axis=0) - self.totals.sum(axis=0) ** 2 / counts).clip(0.0)
        degrees = (pooled_rounds - 1.0).clip(0.0).sum(axis=1, keepdims=True)
        variances = estimate_variance(residuals.sum(axis=1, keepdims=True), degrees)
        return variances * (1.0 / counts + self.rounds / (self.rounds + TEAM_WEIGHT) ** 2)


def estimate_variance(residual_sum: np.ndarray, degrees_of_freedom: np.ndarray | int) -> np.ndarray:
    """Return the variance of one payoff from a sum of squared residuals, shrunk to the prior."""
    prior_sum = PRIOR_DEGREES_OF_FREEDOM * PRIOR_VARIANCE
    return (residual_sum + prior_sum) / (degrees_of_freedom + PRIOR_DEGREES_OF_FREEDOM)
