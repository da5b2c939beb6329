"""Points and vectors are complex numbers: x is `.real`, y is `.imag`. Angles are in degrees."""

import math

from learning.compiled import compiled

Vec = complex
EPSILON = 1e-9  # keeps a length that is used as a divisor above zero


@compiled
def get_squared_length(vector: Vec) -> float:
    """Return the square of the length of `vector`."""
    return vector.real * vector.real + vector.imag * vector.imag


@compiled
def get_length(vector: Vec) -> float:
    """Return `abs(vector)`, several times faster because it has no overflow guard."""
    return math.sqrt(vector.real * vector.real + vector.imag * vector.imag)


@compiled
def get_distance(a: Vec, b: Vec) -> float:
    """Return the Euclidean distance."""
    return get_length(a - b)


@compiled
def get_heading(vector: Vec) -> float:
    """Return the angle of `vector` from +x, from -180 to 180."""
    return math.degrees(math.atan2(vector.imag, vector.real))


@compiled
def from_polar(length: float, angle: float) -> Vec:
    """Return the vector of `length` at `angle` from +x."""
    radians = math.radians(angle)
    return complex(length * math.cos(radians), length * math.sin(radians))


@compiled
def scale_to_length(vector: Vec, length: float) -> Vec:
    """Return `vector` scaled to `length`. A zero vector is taken to point along +x."""
    old_length = get_length(vector)
    return vector * (length / old_length) if old_length > 0.0 else complex(length, 0.0)


@compiled
def clamp_length(vector: Vec, max_length: float) -> Vec:
    """Return `vector`, shortened to `max_length` if it is longer."""
    return scale_to_length(vector, max_length) if get_length(vector) > max_length else vector


@compiled
def rotate_vector(vector: Vec, angle: float) -> Vec:
    """Return `vector` rotated by `angle`, from +x toward +y."""
    return vector * from_polar(1.0, angle)


@compiled
def dot(a: Vec, b: Vec) -> float:
    """Return the dot product."""
    return a.real * b.real + a.imag * b.imag


@compiled
def cross(a: Vec, b: Vec) -> float:
    """Return the cross product, which is positive if `b` is at a positive angle from `a`."""
    return a.real * b.imag - a.imag * b.real


@compiled
def wrap_angle(angle: float) -> float:
    """Return the equivalent angle in [-180, 180)."""
    return angle - 360.0 * math.floor((angle + 180.0) / 360.0)


@compiled
def clamp(value: float, low: float, high: float) -> float:
    """Return the number in [`low`, `high`] that is nearest to `value`."""
    return min(max(value, low), high)
