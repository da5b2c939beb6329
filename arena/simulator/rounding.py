"""The rounding of the server's messages, so that both transports give identical percepts."""

import numpy as np

from learning.compiled import compiled

MIN_SIX_DIGIT_NUMBER = 1e5
MAX_SCALE = 1e15  # a magnitude below its inverse rounds to 0


@compiled
def quantize(value: float, steps_per_unit: float) -> float:
    """Round to a multiple of 1 / `steps_per_unit`: halves to even, and never to minus zero."""
    return np.rint(value * steps_per_unit) / steps_per_unit + 0.0


@compiled
def round_to_six_digits(value: float) -> float:
    """Round to the server's six significant digits."""
    return quantize(value, compute_six_digit_scale(abs(value))) if value != 0.0 else 0.0


@compiled
def compute_six_digit_scale(magnitude: float) -> float:
    """Return the power of ten, at least 1, that gives `magnitude` six digits before the point."""
    scale = 1.0
    while magnitude * scale < MIN_SIX_DIGIT_NUMBER and scale < MAX_SCALE:
        scale *= 10.0
    return scale


@compiled
def truncate_angle(angle: float) -> float:
    """Round toward zero, to whole degrees."""
    return float(int(angle))
