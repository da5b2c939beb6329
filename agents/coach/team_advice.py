"""The opponents' lines, marking assignments and risk. Positions are one team's, in our frame."""

import itertools
from collections.abc import Sequence

import numpy as np

from agents.game.numbering import UNUMS
from agents.strategy.models.formation import Role
from learning.games.assignment import solve_assignment

LINE_COUNT = 3
MARKER_COUNT = 5
MARKER_PRIORITY = (
    *(Role.CENTRE_BACK, Role.FULL_BACK, Role.HOLDER, Role.MIDFIELDER),
    *(Role.WINGER, Role.STRIKER, Role.GOALIE),
)
MAX_MARK_DISTANCE = 20.0  # metres between the mean positions of a marker and its opponent
RISK_START_FRACTION = 0.6  # of normal time
DECISIVE_LEAD = 3  # goals that no change of tactics will undo


def split_into_lines(positions: np.ndarray, unums: list[int]) -> list[list[int]]:
    """Split their `unums` into defence, midfield and attack, with the least variance of x."""
    x_by_unum = dict(zip(UNUMS, positions.real.tolist(), strict=True))
    order, count = sorted(unums, key=lambda unum: -x_by_unum[unum]), len(unums)
    if count < LINE_COUNT:
        return [order, [], []]
    sums = [0.0, *itertools.accumulate(x_by_unum[unum] for unum in order)]

    def score_line(start: int, stop: int) -> float:  # its term of the between-line sum of squares
        return (sums[stop] - sums[start]) ** 2 / (stop - start)

    _, back, front = max(
        (score_line(0, back) + score_line(back, front) + score_line(front, count), back, front)
        for back, front in itertools.combinations(range(1, count), LINE_COUNT - 1)
    )
    return [order[:back], order[back:front], order[front:]]


def assign_marks(
    ours: np.ndarray, theirs: np.ndarray, forward_unums: list[int], roles: Sequence[Role]
) -> list[int]:
    """Return the unum that each of our players marks, or 0, by least squared distance."""
    by_priority = sorted(range(len(roles)), key=lambda index: MARKER_PRIORITY.index(roles[index]))
    markers, targets = by_priority[:MARKER_COUNT], forward_unums[-MARKER_COUNT:]
    distances = np.abs(theirs[[UNUMS.index(unum) for unum in targets], None] - ours[markers])
    marks = [0] * len(roles)
    for row, column in enumerate(solve_assignment(-(distances**2))):
        if distances[row, column] < MAX_MARK_DISTANCE:
            marks[markers[column]] = targets[row]
    return marks


def compute_risk(lead: int, elapsed_fraction: float) -> float:
    """Return a risk from -1, for a `lead` of one goal at the end, to 1, when behind."""
    if lead == 0 or abs(lead) >= DECISIVE_LEAD:
        return 0.0
    urgency = (elapsed_fraction - RISK_START_FRACTION) / (1.0 - RISK_START_FRACTION)
    urgency = min(max(urgency, 0.0), 1.0)
    return -urgency / lead if lead > 0 else min(1.0, -lead * urgency)
