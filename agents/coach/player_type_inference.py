"""Opponents' player types, which `see_global` omits, inferred from their `player_decay`."""

import numpy as np

from agents.game.advice import UNKNOWN_TYPE
from agents.game.geometry import cross, dot, get_length
from agents.game.percept import FullStatePlayer
from learning.compiled import compiled
from learning.records import Record

MIN_DISPLACEMENT = 0.3  # metres; the server's six digits are too few for a shorter one
MAX_CROSS_PRODUCT = 2e-4  # of displacement and velocity; a collision gives more
MIN_SAMPLES, MAX_SAMPLES = 5, 200
MAX_DECAY_ERROR = 3e-4
DECAY_MARGIN = 2e-5  # every other type's error must exceed twice the best one by this much


class DecayFit(Record):
    """A least-squares fit of velocity = `player_decay` * last displacement.

    The equation is exact, as the server adds noise before it moves a player, and decays afterwards.
    """

    type_change_count: int  # when the fit began
    sample_count: int
    product_sum: float
    square_sum: float


@compiled
def update_decay_fit(
    fit: DecayFit, type_change_count: int, before: FullStatePlayer, now: FullStatePlayer
) -> None:
    """Add one cycle's displacement to `fit`, or restart it if the player's type has changed."""
    if type_change_count != fit.type_change_count:
        fit.type_change_count, fit.sample_count = type_change_count, 0
        fit.product_sum = fit.square_sum = 0.0
    elif fit.sample_count < MAX_SAMPLES:
        displacement = now.pos - before.pos
        product = dot(displacement, now.vel)
        is_parallel = product > 0.0 and abs(cross(displacement, now.vel)) < MAX_CROSS_PRODUCT
        if is_parallel and get_length(displacement) > MIN_DISPLACEMENT:
            fit.sample_count += 1
            fit.product_sum += product
            fit.square_sum += dot(displacement, displacement)


def infer_types(fits: np.ndarray, decays: np.ndarray) -> np.ndarray:
    """Return for each DecayFit the only index of `decays` that matches it, or UNKNOWN_TYPE."""
    estimates = fits["product_sum"] / np.maximum(fits["square_sum"], MIN_DISPLACEMENT**2)
    errors = np.abs(estimates[:, None] - decays)
    min_errors = errors.min(axis=1)
    is_unique = (errors < 2.0 * min_errors[:, None] + DECAY_MARGIN).sum(axis=1) == 1
    is_known = (fits["sample_count"] >= MIN_SAMPLES) & (min_errors < MAX_DECAY_ERROR) & is_unique
    return np.where(is_known, errors.argmin(axis=1), UNKNOWN_TYPE)
