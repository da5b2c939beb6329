"""Nash equilibria of two-player matrix games. Nashpy is too heavy for a playing process."""

import warnings

import nashpy
import numpy as np

TOLERANCE = 1e-8
Equilibrium = tuple[np.ndarray, np.ndarray]  # the action probabilities of row and column player


def find_pure_equilibria(row_payoffs: np.ndarray, column_payoffs: np.ndarray) -> list[list[int]]:
    """Return each [row, column] from which neither player gains by deviating."""
    is_best_row = row_payoffs == row_payoffs.max(axis=0, keepdims=True)
    is_best_column = column_payoffs == column_payoffs.max(axis=1, keepdims=True)
    return np.argwhere(is_best_row & is_best_column).tolist()


def find_equilibria(row_payoffs: np.ndarray, column_payoffs: np.ndarray) -> list[Equilibrium]:
    """Return the pure and mixed equilibria: all of them, unless the game is degenerate."""
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # of degeneracy
        return list(nashpy.Game(row_payoffs, column_payoffs).support_enumeration(tol=TOLERANCE))
