"""The assignment problem. SciPy solves it too, but a playing process may not import SciPy."""

import math

import numpy as np

NO_INDEX = -1


def solve_assignment(values: np.ndarray) -> list[int]:
    """Return a distinct column for each row, maximising the sum of `values` (Hungarian method)."""
    row_count, column_count = values.shape
    if row_count > column_count:
        raise ValueError(f"values has more rows ({row_count}) than columns ({column_count})")
    costs = (-values).tolist()
    prices, owners = [0.0] * column_count, [NO_INDEX] * column_count
    for row in range(row_count):
        _assign_row(row, costs, prices, owners)
    return [owners.index(row) for row in range(row_count)]


def _assign_row(row: int, costs: list[list[float]], prices: list[float], owners: list[int]) -> None:
    """Add `row` to `owners` along the shortest augmenting path to an unassigned column."""
    unvisited, visited = list(range(len(prices))), []
    distances = [math.inf] * len(prices)
    previous = [NO_INDEX] * len(prices)  # the column whose owner would move to this one
    moved_row, column, path_cost = row, NO_INDEX, 0.0
    while moved_row != NO_INDEX:
        for other in unvisited:
            if (total := path_cost + costs[moved_row][other] + prices[other]) < distances[other]:
                distances[other], previous[other] = total, column
        column = min(unvisited, key=distances.__getitem__)
        unvisited.remove(column)
        visited.append(column)
        moved_row = owners[column]
        path_cost = distances[column] - costs[moved_row][column] - prices[column]
    for other in visited:
        prices[other] += distances[column] - distances[other]
    while column != NO_INDEX:
        owners[column] = row if previous[column] == NO_INDEX else owners[previous[column]]
        column = previous[column]
