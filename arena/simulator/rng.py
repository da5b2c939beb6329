"""A match's own random generator, so that a seed gives the same match in any process."""

import math

import numpy as np

from agents.game.geometry import Vec, from_polar
from learning.compiled import compiled
from learning.records import Record

MANTISSA_BITS = 53
MANTISSA_RANGE = 2**MANTISSA_BITS


class RandomState(Record):
    """The state of Blackman and Vigna's xoroshiro128+."""

    low: np.uint64
    high: np.uint64
    spare_normal: float  # normals are generated in pairs; 0 if there is none


def seed_rng(rng: RandomState, seed: np.random.SeedSequence) -> None:
    """Set the state of `rng` from `seed`."""
    rng.low, rng.high = seed.generate_state(2, np.uint64)


@compiled
def draw_uniform(rng: RandomState) -> float:
    """Return a number in [0, 1)."""
    low, mixed = rng.low, rng.low ^ rng.high
    # Adding only the top bits cannot overflow, of which NumPy would warn when nothing is compiled.
    total = int(low >> (64 - MANTISSA_BITS)) + int(rng.high >> (64 - MANTISSA_BITS))
    rng.low = (low << 24 | low >> 40) ^ mixed ^ (mixed << 16)
    rng.high = mixed << 37 | mixed >> 27
    return (total % MANTISSA_RANGE) / MANTISSA_RANGE


@compiled
def draw_bernoulli(rng: RandomState, probability: float) -> bool:
    """Return True with `probability`. Outside (0, 1) it consumes no random number."""
    return probability >= 1.0 or (probability > 0.0 and draw_uniform(rng) < probability)


@compiled
def draw_symmetric(rng: RandomState, bound: float) -> float:
    """Return a uniform number in [-bound, bound)."""
    return bound * (2.0 * draw_uniform(rng) - 1.0)


@compiled
def draw_noise_vector(rng: RandomState, max_length: float) -> Vec:
    """Return the server's noise: uniform in direction and in length, so denser near zero."""
    return from_polar(max_length * draw_uniform(rng), draw_symmetric(rng, 180.0))


@compiled
def draw_normal(rng: RandomState) -> float:
    """Return a standard normal number, by Marsaglia's polar method."""
    spare = rng.spare_normal
    if spare != 0.0:
        rng.spare_normal = 0.0
        return spare
    while True:
        x, y = draw_symmetric(rng, 1.0), draw_symmetric(rng, 1.0)
        square = x * x + y * y
        if 0.0 < square < 1.0:
            scale = math.sqrt(-2.0 * math.log(square) / square)
            rng.spare_normal = y * scale
            return x * scale
