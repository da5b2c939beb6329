"""A Kalman filter on the position and the decaying velocity of the ball."""

from typing import Annotated, NamedTuple

from agents.game.geometry import Vec, dot
from learning.compiled import compiled
from learning.records import Array, Record

# The state is (x, y, vx, vy). A `part` is the offset of one pair in it.
POSITION = 0
VELOCITY = 2
STATE_SIZE = 4


class KalmanFilter(Record):
    """The state and its covariance."""

    state: Annotated[Array[float], STATE_SIZE]
    covariance: Annotated[Array[float], STATE_SIZE * STATE_SIZE]  # row-major
    gain: Annotated[Array[float], STATE_SIZE]  # scratch


class Observation(NamedTuple):
    """A measurement of one `part`, with its variances along and across the unit vector `axis`."""

    part: int
    value: Vec
    axis: Vec
    radial_variance: float
    lateral_variance: float


@compiled
def get_estimate(kalman: KalmanFilter, part: int) -> Vec:
    """Return the position or the velocity."""
    return complex(kalman.state[part], kalman.state[part + 1])


@compiled
def set_estimate(kalman: KalmanFilter, part: int, value: Vec) -> None:
    """Set the position or the velocity, and keep the covariance."""
    kalman.state[part], kalman.state[part + 1] = value.real, value.imag


@compiled
def reset_estimate(kalman: KalmanFilter, part: int, value: Vec, variance: float) -> None:
    """Set the position or the velocity, with `variance` and no correlations."""
    set_estimate(kalman, part, value)
    for row in range(part, part + 2):
        for column in range(STATE_SIZE):
            entry = variance if row == column else 0.0
            kalman.covariance[row * STATE_SIZE + column] = entry
            kalman.covariance[column * STATE_SIZE + row] = entry


@compiled
def predict_step(kalman: KalmanFilter, decay: float) -> None:
    """Advance one cycle: add the velocity to the position, then multiply it by `decay`."""
    covariance = kalman.covariance
    for pos in range(2):
        vel = VELOCITY + pos
        kalman.state[pos] += kalman.state[vel]
        kalman.state[vel] *= decay
        for other in range(STATE_SIZE):
            covariance[pos * STATE_SIZE + other] += covariance[vel * STATE_SIZE + other]
            covariance[vel * STATE_SIZE + other] *= decay
        for other in range(STATE_SIZE):
            covariance[other * STATE_SIZE + pos] += covariance[other * STATE_SIZE + vel]
            covariance[other * STATE_SIZE + vel] *= decay


@compiled
def add_accel_noise(kalman: KalmanFilter, variance: float, lag: float) -> None:
    """Add an unknown velocity change, which has changed the position by `lag` times as much."""
    for pos in range(2):
        vel = VELOCITY + pos
        kalman.covariance[pos * STATE_SIZE + pos] += variance * lag * lag
        kalman.covariance[pos * STATE_SIZE + vel] += variance * lag
        kalman.covariance[vel * STATE_SIZE + pos] += variance * lag
        kalman.covariance[vel * STATE_SIZE + vel] += variance


@compiled
def add_position_noise(kalman: KalmanFilter, variance: float) -> None:
    """Add an unknown change of the position alone."""
    for pos in range(2):
        kalman.covariance[pos * STATE_SIZE + pos] += variance


@compiled
def get_axis_variance(kalman: KalmanFilter, part: int, axis: Vec) -> float:
    """Return the variance of `part` along the unit vector `axis`."""
    first = part * STATE_SIZE + part
    xx, xy = kalman.covariance[first], kalman.covariance[first + 1]
    yy = kalman.covariance[first + STATE_SIZE + 1]
    return xx * axis.real * axis.real + (2.0 * xy * axis.real + yy * axis.imag) * axis.imag


@compiled
def compute_squared_error(kalman: KalmanFilter, observation: Observation) -> float:
    """Return the sum of the squared standard errors of `observation` on its two axes."""
    part, value, axis, radial_variance, lateral_variance = observation
    error = (value - get_estimate(kalman, part)) * axis.conjugate()
    radial_variance += get_axis_variance(kalman, part, axis)
    lateral_variance += get_axis_variance(kalman, part, axis * 1j)
    return error.real * error.real / radial_variance + error.imag * error.imag / lateral_variance


@compiled
def apply_observation(kalman: KalmanFilter, observation: Observation) -> None:
    """Correct the state by `observation`, one axis at a time."""
    part, value, axis, radial_variance, lateral_variance = observation
    _correct_axis(kalman, part, value, axis, radial_variance)
    _correct_axis(kalman, part, value, axis * 1j, lateral_variance)


@compiled
def _correct_axis(kalman: KalmanFilter, part: int, value: Vec, axis: Vec, variance: float) -> None:
    covariance, gain = kalman.covariance, kalman.gain
    weight = 1.0 / (get_axis_variance(kalman, part, axis) + variance)
    error = dot(value - get_estimate(kalman, part), axis)
    for row in range(STATE_SIZE):
        first = row * STATE_SIZE + part
        gain[row] = covariance[first] * axis.real + covariance[first + 1] * axis.imag
    for row in range(STATE_SIZE):
        kalman.state[row] += gain[row] * weight * error
        for column in range(STATE_SIZE):
            covariance[row * STATE_SIZE + column] -= gain[row] * gain[column] * weight
