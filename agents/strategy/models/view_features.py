"""The paper's 174 attributes: 87 from the passer's view of the players, 87 from the receiver's.

The paper does not list them, so this is a reconstruction. docs/passing.md defines each.
"""

import math
from typing import Annotated

from agents.game.geometry import Vec, get_heading, get_length
from agents.game.numbering import PLAYER_COUNT
from agents.game.pitch import TEAM_SIZE
from agents.world.intercept_table import PlayerMotionList
from learning.compiled import compiled
from learning.records import Array, Record, get_dtype

WINDOW_DEPTHS = (4.0, 8.0, 12.0)  # metres nearer or farther than the other end of the pass
WINDOW_ANGLES = (4.0, 8.0, 12.0, 24.0, 45.0)  # degrees to either side of that end
UNKNOWN_POSITION = complex(math.nan, math.nan)

# A view is a ranking of the teammates, one of the opponents, and the counts of each window.
DISTANCE, ANGLE, RANK_SIZE = 0, 1, 2
TEAMMATES, OPPONENTS, BOTH_TEAMS, WINDOW_SIZE = 0, 1, 2, 3
FIRST_OPPONENT = RANK_SIZE * (TEAM_SIZE - 1)
FIRST_WINDOW = FIRST_OPPONENT + RANK_SIZE * TEAM_SIZE
VIEW_SIZE = FIRST_WINDOW + WINDOW_SIZE * len(WINDOW_DEPTHS) * len(WINDOW_ANGLES)


def _list_view_names(observer: str, teammates: list[str]) -> list[str]:
    players = teammates + [f"opponent{rank}" for rank in range(1, TEAM_SIZE + 1)]
    names = [f"{player}_{measure}" for player in players for measure in ("distance", "angle")]
    names += [
        f"{counted}_{depth:.0f}m_{angle:.0f}deg"
        for depth in WINDOW_DEPTHS
        for angle in WINDOW_ANGLES
        for counted in ("mates", "opponents", "players")
    ]
    return [f"from_{observer}_{name}" for name in names]


_TEAMMATE_NAMES = [f"mate{rank}" for rank in range(1, TEAM_SIZE)]
VIEW_FEATURE_NAMES = (
    *_list_view_names("passer", ["receiver", *_TEAMMATE_NAMES[:-1]]),
    *_list_view_names("receiver", _TEAMMATE_NAMES),
)


class PlayerPositions(Record):
    """One player's estimate of every position: its own team first, each team by unum."""

    positions: Annotated[Array[Vec], PLAYER_COUNT]


POSITIONS_DTYPE = get_dtype(PlayerPositions)


@compiled
def fill_positions(
    teammates: PlayerMotionList,
    opponents: PlayerMotionList,
    own_index: int,
    own_pos: Vec,
    estimate: PlayerPositions,
) -> None:
    """Fill `estimate`, with UNKNOWN_POSITION for a player that is in neither list."""
    for index in range(PLAYER_COUNT):
        estimate.positions[index] = UNKNOWN_POSITION
    for teammate in teammates.motions[: teammates.count]:
        estimate.positions[teammate.index] = teammate.pos
    for opponent in opponents.motions[: opponents.count]:
        estimate.positions[TEAM_SIZE + opponent.index] = opponent.pos
    estimate.positions[own_index] = own_pos


@compiled
def compute_view_features(
    passer_index: int,
    by_passer: PlayerPositions,
    receiver_index: int,
    by_receiver: PlayerPositions,
    row: Array[float],
) -> None:
    """Fill `row` with the 174 features, in play and in training. An unknown one is NaN."""
    _compute_view(by_passer.positions, passer_index, receiver_index, ANGLE, row[:VIEW_SIZE])
    _compute_view(by_receiver.positions, receiver_index, passer_index, DISTANCE, row[VIEW_SIZE:])
    # The receiver ranks first, and its angle from the line of the pass would always be 0.
    line = by_passer.positions[receiver_index] - by_passer.positions[passer_index]
    row[ANGLE] = abs(get_heading(line))


@compiled
def _compute_view(
    positions: Array[Vec], observer_index: int, end_index: int, sort_key: int, row: Array[float]
) -> None:
    line = positions[end_index] - positions[observer_index]
    length = get_length(line)
    for index in range(VIEW_SIZE):
        row[index] = math.nan if index < FIRST_WINDOW or math.isnan(length) else 0.0
    for index in range(PLAYER_COUNT):
        offset = positions[index] - positions[observer_index]
        distance = get_length(offset)
        if index == observer_index or math.isnan(distance + length):
            continue
        angle = 0.0 if index == end_index else abs(get_heading(offset * line.conjugate()))
        team = TEAMMATES if index < TEAM_SIZE else OPPONENTS
        ranking = row[:FIRST_OPPONENT] if team == TEAMMATES else row[FIRST_OPPONENT:FIRST_WINDOW]
        _insert_sorted(ranking, sort_key, distance, angle)
        _count_in_windows(row[FIRST_WINDOW:], team, abs(distance - length), angle)


@compiled
def _insert_sorted(ranking: Array[float], sort_key: int, distance: float, angle: float) -> None:
    key, index = angle if sort_key == ANGLE else distance, 0
    while not math.isnan(ranking[index]):
        index += RANK_SIZE
    while index > 0 and ranking[index - RANK_SIZE + sort_key] > key:
        ranking[index + DISTANCE] = ranking[index - RANK_SIZE + DISTANCE]
        ranking[index + ANGLE] = ranking[index - RANK_SIZE + ANGLE]
        index -= RANK_SIZE
    ranking[index + DISTANCE], ranking[index + ANGLE] = distance, angle


@compiled
def _count_in_windows(windows: Array[float], team: int, depth: float, angle: float) -> None:
    if depth > WINDOW_DEPTHS[-1] or angle > WINDOW_ANGLES[-1]:
        return
    index = 0
    for max_depth in WINDOW_DEPTHS:
        for max_angle in WINDOW_ANGLES:
            is_inside = depth <= max_depth and angle <= max_angle
            windows[index + team] += is_inside
            windows[index + BOTH_TEAMS] += is_inside
            index += WINDOW_SIZE
