"""The pitch's sides, its dimensions in metres, and its landmarks."""

import numpy as np

from agents.game.geometry import Vec, clamp
from learning.compiled import compiled

TEAM_SIZE = 11

# A side is also the factor from the global frame to that team's frame, which attacks toward +x.
LEFT = 1
RIGHT = -1
NEITHER = 0
# A side times the observer's side is one of these.
OURS = LEFT
THEIRS = RIGHT

HALF_LENGTH = 52.5
HALF_WIDTH = 34.0
PENALTY_AREA_X = 36.0  # its front line
PENALTY_AREA_HALF_WIDTH = 20.16
GOAL_HALF_WIDTH = 7.01
RESTART_CLEARANCE = 9.15
FLAG_MARGIN = 5.0  # from the lines to the outer flags

THEIR_GOAL = complex(HALF_LENGTH, 0.0)
OUR_GOAL = -THEIR_GOAL


def _build_landmarks() -> dict[str, Vec]:
    ends, edges = {"l": -1, "r": 1}, {"t": -1, "b": 1}
    outer_x, outer_y = HALF_LENGTH + FLAG_MARGIN, HALF_WIDTH + FLAG_MARGIN
    landmarks = {"f c": 0j}
    for edge, y in edges.items():
        landmarks[f"f c {edge}"] = complex(0, y * HALF_WIDTH)
        landmarks[f"f {edge} 0"] = complex(0, y * outer_y)
    for end, x in ends.items():
        area_x = x * PENALTY_AREA_X
        landmarks[f"g {end}"] = complex(x * HALF_LENGTH, 0)
        landmarks[f"f p {end} c"] = complex(area_x, 0)
        landmarks[f"f {end} 0"] = complex(x * outer_x, 0)
        for edge, y in edges.items():
            landmarks[f"f {end} {edge}"] = complex(x * HALF_LENGTH, y * HALF_WIDTH)
            landmarks[f"f p {end} {edge}"] = complex(area_x, y * PENALTY_AREA_HALF_WIDTH)
            landmarks[f"f g {end} {edge}"] = complex(x * HALF_LENGTH, y * GOAL_HALF_WIDTH)
            for metres in range(10, 51, 10):
                landmarks[f"f {edge} {end} {metres}"] = complex(x * metres, y * outer_y)
            for metres in range(10, 31, 10):
                landmarks[f"f {end} {edge} {metres}"] = complex(x * outer_x, y * metres)
    return landmarks


# A landmark or line is identified by its index here. Positions and normals are in the global frame.
LANDMARK_NAMES = tuple(_build_landmarks())
LANDMARKS = np.array(list(_build_landmarks().values()))
LINE_NAMES = ("l l", "l r", "l t", "l b")
LINE_NORMALS = np.array([180.0, 0.0, -90.0, 90.0])


@compiled
def is_in_pitch(point: Vec, margin: float) -> bool:
    """Return whether `point` is more than `margin` inside the lines."""
    return abs(point.real) < HALF_LENGTH - margin and abs(point.imag) < HALF_WIDTH - margin


@compiled
def clamp_to_pitch(point: Vec, margin: float) -> Vec:
    """Return the nearest point that is at least `margin` inside the lines."""
    x, y = HALF_LENGTH - margin, HALF_WIDTH - margin
    return complex(clamp(point.real, -x, x), clamp(point.imag, -y, y))


@compiled
def is_in_our_penalty_area(point: Vec, margin: float) -> bool:
    """Return whether `point` is more than `margin` inside the area's front and side lines."""
    is_within_width = abs(point.imag) < PENALTY_AREA_HALF_WIDTH - margin
    return point.real < -PENALTY_AREA_X - margin and is_within_width


@compiled
def is_in_their_penalty_area(point: Vec, margin: float) -> bool:
    """Return `is_in_our_penalty_area` for the other end."""
    return is_in_our_penalty_area(-point, margin)
