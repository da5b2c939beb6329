"""Delaunay triangulation of formation samples. A playing process cannot import SciPy's."""

import itertools

import numpy as np

from agents.strategy.models.triangulation import BALL, NO_TRIANGLE, UNITS_PER_METRE, Triangulation

type Point = tuple[int, int]
type Vertices = tuple[int, int, int]

# So far from any sample that removing this triangle leaves the whole convex hull.
OUTER_TRIANGLE = [(-(10**20), -(10**20)), (10**20, -(10**20)), (0, 10**20)]


def fill_triangulation(triangulation: Triangulation, positions: np.ndarray) -> None:
    """Store and triangulate complex `positions` in metres, indexed [sample, BALL or unum].

    The ball positions must differ after `quantize_positions`.
    """
    units = quantize_positions(positions)
    triangulation.samples[: len(units)] = units + 0j  # adding 0 turns -0.0 into 0.0
    balls = units[:, BALL]
    triangles = triangulate([(int(ball.real), int(ball.imag)) for ball in balls])
    triangles.sort(key=lambda vertices: abs(balls[list(vertices)].sum()))  # walks start centrally
    owners = {edge: index for index, each in enumerate(triangles) for edge in _list_edges(each)}
    for record, vertices in zip(triangulation.triangles, triangles, strict=False):
        record.vertices[:] = vertices
        record.neighbours[:] = [
            owners.get((end, start), NO_TRIANGLE) for start, end in _list_edges(vertices)
        ]
    triangulation.sample_count, triangulation.triangle_count = len(units), len(triangles)


def quantize_positions(positions: np.ndarray) -> np.ndarray:
    """Convert complex `positions` from metres to whole units of 1 / UNITS_PER_METRE metres."""
    return np.round(positions * UNITS_PER_METRE)


def triangulate(points: list[Point]) -> list[Vertices]:
    """Return the Delaunay triangles of distinct `points`, as indices ordered for a positive area.

    This is the Bowyer-Watson algorithm in exact integer arithmetic. Where four points are on one
    circle, the triangle of the three earliest is kept.
    """
    count = len(points)
    points = points + OUTER_TRIANGLE
    triangles = [(count, count + 1, count + 2)]
    for index, point in enumerate(points[:count]):
        cavity = {each for each in triangles if _is_in_circumcircle(point, each, points)}
        edges = set(itertools.chain.from_iterable(map(_list_edges, cavity)))
        triangles = [each for each in triangles if each not in cavity]
        triangles += [(start, end, index) for start, end in edges if (end, start) not in edges]
    return sorted(vertices for vertices in triangles if max(vertices) < count)


def _list_edges(vertices: Vertices) -> list[tuple[int, int]]:
    """Return the directed edge opposite each vertex."""
    first, second, third = vertices
    return [(second, third), (third, first), (first, second)]


def _is_in_circumcircle(point: Point, vertices: Vertices, points: list[Point]) -> bool:
    x, y = point
    (ax, ay), (bx, by), (cx, cy) = [(points[i][0] - x, points[i][1] - y) for i in vertices]
    determinant = (
        (ax * ax + ay * ay) * (bx * cy - by * cx)
        + (bx * bx + by * by) * (cx * ay - cy * ax)
        + (cx * cx + cy * cy) * (ax * by - ay * bx)
    )
    return determinant > 0
