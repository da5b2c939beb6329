"""Interpolation of home positions in a triangulation of sampled ball positions."""

from typing import Annotated

import numpy as np

from agents.game.geometry import Vec, cross
from agents.game.pitch import TEAM_SIZE
from learning.compiled import compiled
from learning.records import Array, Record

MAX_SAMPLES = 128  # as in librcsc
MAX_TRIANGLES = 2 * MAX_SAMPLES - 5
NO_TRIANGLE = 255
UNITS_PER_METRE = 100  # librcsc rounds coordinates to centimetres
BALL = 0  # the index of the ball in a sample; a player's is its unum


class Triangle(Record):
    """Three samples, and the adjacent triangles."""

    vertices: Annotated[Array[np.uint8], 3]  # sample indices, ordered for a positive area
    neighbours: Annotated[Array[np.uint8], 3]  # the triangle opposite each vertex, or NO_TRIANGLE


class Triangulation(Record):
    """The Delaunay triangulation of the samples' ball positions."""

    sample_count: int
    triangle_count: int
    # By sample, then BALL or unum. Whole units of 1 / UNITS_PER_METRE metres, which are exact.
    samples: Annotated[Array[Array[np.complex64]], MAX_SAMPLES, 1 + TEAM_SIZE]
    triangles: Annotated[Array[Triangle], MAX_TRIANGLES]


@compiled
def interpolate_home(triangulation: Triangulation, unum: int, ball: Vec) -> Vec:
    """Return the home of player `unum`, linear in `ball` within each triangle.

    Outside all triangles, return its position in the nearest sample, as librcsc does.
    """
    point = ball * UNITS_PER_METRE
    index = _find_triangle(triangulation, point)
    if index == NO_TRIANGLE:
        nearest_index = _find_nearest_sample(triangulation, point)
        return _get_position(triangulation, nearest_index, unum) / UNITS_PER_METRE
    triangle = triangulation.triangles[index]
    home, total_weight = 0j, 0.0
    for corner in range(3):
        weight = _compute_weight(triangulation, triangle, corner, point)
        home += weight * _get_position(triangulation, int(triangle.vertices[corner]), unum)
        total_weight += weight
    return home / (total_weight * UNITS_PER_METRE)


@compiled
def _find_triangle(triangulation: Triangulation, point: Vec) -> int:
    """Walk from triangle 0 toward `point`. In a Delaunay triangulation no triangle repeats."""
    index = 0
    for _ in range(triangulation.triangle_count):
        triangle = triangulation.triangles[index]
        for corner in range(3):
            if _compute_weight(triangulation, triangle, corner, point) < 0.0:
                index = int(triangle.neighbours[corner])
                break
        else:
            return index
        if index == NO_TRIANGLE:
            break
    return NO_TRIANGLE


@compiled
def _compute_weight(
    triangulation: Triangulation, triangle: Triangle, corner: int, point: Vec
) -> float:
    """Return twice the signed area between `point` and the edge opposite `corner`."""
    start = _get_position(triangulation, int(triangle.vertices[(corner + 1) % 3]), BALL)
    end = _get_position(triangulation, int(triangle.vertices[(corner + 2) % 3]), BALL)
    return cross(start - point, end - point)


@compiled
def _find_nearest_sample(triangulation: Triangulation, point: Vec) -> int:
    nearest_index, min_distance = 0, np.inf
    for index in range(triangulation.sample_count):
        distance = abs(_get_position(triangulation, index, BALL) - point)
        if distance < min_distance:
            nearest_index, min_distance = index, distance
    return nearest_index


@compiled
def _get_position(triangulation: Triangulation, sample_index: int, object_index: int) -> Vec:
    return np.complex128(triangulation.samples[sample_index][object_index])
