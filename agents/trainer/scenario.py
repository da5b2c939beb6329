"""The scenarios of pass collection, and their random placements."""

import enum
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from agents.game.geometry import Vec
from agents.game.numbering import PLAYER_COUNT
from agents.game.pitch import HALF_LENGTH, HALF_WIDTH, LEFT, RIGHT, TEAM_SIZE
from agents.strategy.models.formation import Formation, Role, compute_home
from learning.compiled import compiled
from learning.errors import InputError
from learning.records import Array

# All in metres.
MIN_REGION, MAX_REGION = (10.0, 10.0), (2 * HALF_LENGTH, 2 * HALF_WIDTH)
BALL_DISTANCE = 0.5  # from the passer
MIN_CLEARANCE = 3.0  # between the ball and every other player
POSITION_NOISE = 3.0  # the standard deviation on each axis, about a home position
GOALIE_DEPTH = 3.0  # in front of the goal line
OFFSIDE_MARGIN = 1.0


class ScenarioType(enum.StrEnum):
    """The values of `--scenario`."""

    PAPER = "paper"  # a few players at random positions, and one direct pass
    TEAM = "team"  # full teams in formation, and a rally of quick passes
    MATCH = "match"  # the trainer only labels
    COUNTERFACTUAL = "counterfactual"  # no trainer: a match's decisions are replayed from snapshots


@dataclass(frozen=True)
class Scenario:
    """The team sizes and region of a collection. The defaults are the paper's scenario."""

    type: ScenarioType = ScenarioType.PAPER
    teammates: int = 3  # of the passer
    opponents: int = 4
    region: tuple[float, float] = (30.0, 20.0)  # length and width in metres, about the centre spot

    def __post_init__(self) -> None:
        if not (1 <= self.teammates < TEAM_SIZE and 1 <= self.opponents <= TEAM_SIZE):
            raise InputError("a scenario has 1 to 10 teammates and 1 to 11 opponents")
        if not np.array_equal(self.region, np.clip(self.region, MIN_REGION, MAX_REGION)):
            length, width = self.region
            raise InputError(f"the region must be from 10x10 to 105x68, not {length:g}x{width:g}")

    @property
    def team_sizes(self) -> dict[int, int]:
        """The number of players by side. The passer's team is LEFT."""
        return {LEFT: self.teammates + 1, RIGHT: self.opponents}


TEAM_SCENARIO = Scenario(ScenarioType.TEAM, TEAM_SIZE - 1, TEAM_SIZE, (85.0, 60.0))
MATCH_SCENARIO = Scenario(ScenarioType.MATCH, TEAM_SIZE - 1, TEAM_SIZE, TEAM_SCENARIO.region)
COUNTERFACTUAL_SCENARIO = replace(MATCH_SCENARIO, type=ScenarioType.COUNTERFACTUAL)
DEFAULT_SCENARIOS = {
    item.type: item for item in (Scenario(), TEAM_SCENARIO, MATCH_SCENARIO, COUNTERFACTUAL_SCENARIO)
}


class Placement(NamedTuple):
    """Global positions in metres and body angles in degrees, by player_index."""

    ball: Vec
    positions: np.ndarray
    bodies: np.ndarray


def draw_placement(
    scenario: Scenario, formations: Array[Formation], rng: np.random.Generator
) -> Placement:
    """Give the left team a random ball. Full teams stand near their homes, facing it."""
    if scenario.type == ScenarioType.PAPER:
        return _place_at_random(scenario, rng)
    ball = complex(_draw_positions(scenario, rng, 1)[0])
    positions = rng.normal(0.0, POSITION_NOISE, 2 * PLAYER_COUNT).view(complex)
    _add_homes(formations, ball, positions)
    attackers, defenders = positions[:TEAM_SIZE], positions[TEAM_SIZE:]
    offside_line = max(defenders.real[1:].max(), ball.real, 0.0)
    attackers.real = np.minimum(attackers.real, offside_line - OFFSIDE_MARGIN)
    holder_index = 1 + abs(attackers[1 : scenario.teammates + 1] - ball).argmin()  # not the goalie
    offsets = positions - ball
    offsets *= np.maximum(1.0, MIN_CLEARANCE / abs(offsets))
    offsets[holder_index] *= BALL_DISTANCE / abs(offsets[holder_index])
    return Placement(ball, ball + offsets, np.angle(-offsets, deg=True))


def _place_at_random(scenario: Scenario, rng: np.random.Generator) -> Placement:
    """Return the paper's placement: uniform in the region, with the ball at player_index 0."""
    positions = _draw_positions(scenario, rng, PLAYER_COUNT)
    clearance = MIN_CLEARANCE + BALL_DISTANCE
    while len(too_close := np.flatnonzero(abs(positions - positions[0]) < clearance)[1:]):
        positions[too_close] = _draw_positions(scenario, rng, len(too_close))
    bodies = rng.uniform(-180.0, 180.0, PLAYER_COUNT)
    ball = positions[0] + BALL_DISTANCE * np.exp(1j * np.radians(bodies[0]))
    return Placement(ball, positions, bodies)


def _draw_positions(scenario: Scenario, rng: np.random.Generator, count: int) -> np.ndarray:
    return ((rng.random((count, 2)) - 0.5) * scenario.region).view(complex)[:, 0]


@compiled
def _add_homes(formations: Array[Formation], ball: Vec, positions: np.ndarray) -> None:
    formation = formations[0]
    for index, slot in enumerate(formation.slots):
        if slot.role == Role.GOALIE:
            positions[index] = GOALIE_DEPTH - HALF_LENGTH
            positions[TEAM_SIZE + index] = HALF_LENGTH - GOALIE_DEPTH
        else:
            positions[index] += compute_home(formation, index, ball, 1.0)
            positions[TEAM_SIZE + index] -= compute_home(formation, index, -ball, 0.0)
