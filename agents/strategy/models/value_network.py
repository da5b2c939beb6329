"""The learned value: which side scores next, if the attackers get the ball at a given position.

Its input is what the planner has: the players' present positions, and the cycles until the ball
arrives. So the network has learned how far the players will have moved by then.
"""

import math
from enum import IntEnum, auto
from typing import Annotated

import numpy as np

from agents.game.geometry import Vec, clamp, get_distance
from agents.game.pitch import HALF_LENGTH, HALF_WIDTH, OUR_GOAL, TEAM_SIZE, THEIR_GOAL
from agents.world.world_model import WorldModel
from learning.compiled import compiled
from learning.records import Array, Record
from learning.scratch import allocate_scratch

HIDDEN_UNIT_COUNT = 16
CLOSING_SPEED = 0.6  # metres that a defender gains in each cycle before the ball arrives
MAX_CLOSING_CYCLES = 25
MAX_CLEARANCE = 10.0  # metres from a defender, beyond which the features do not change
MIN_CLEARANCE_FEATURE = -0.5
APPROACH_RANGE = 20.0  # metres from the goal over which APPROACH falls to 37%
GOAL_SIDE_RANGE = 5.0  # metres on each side of the ball within which a defender partly covers
MAX_GOALIE_DETOUR = 5.0  # metres


class ValueFeature(IntEnum):
    """The inputs, each scaled to about -1 to 1. Their lower-case names are keys of a value file."""

    GROUND = 0  # x
    WIDTH = auto()  # |y|
    GOALMOUTH = auto()  # rises steeply near their goal
    APPROACH = auto()  # rises gently
    PERIL = auto()  # rises near the attackers' own goal
    ROOM = auto()  # the distance from the nearest defender
    OPEN_ROAD = auto()  # the shortest detour that puts a defender on the path to goal
    COVER = auto()  # the number of defenders that are nearer to goal
    OPEN_GOAL = auto()  # the goalie's detour, if the goal is near
    WON = auto()  # the ball has just changed sides


VALUE_FEATURE_COUNT = len(ValueFeature)


class ValueNetwork(Record):
    """A network with one hidden layer of rectified linear units."""

    weights: Annotated[Array[Array[np.float32]], VALUE_FEATURE_COUNT, HIDDEN_UNIT_COUNT]
    biases: Annotated[Array[np.float32], HIDDEN_UNIT_COUNT]
    outputs: Annotated[Array[np.float32], HIDDEN_UNIT_COUNT]
    offset: float


class DefenderLayout(Record):
    """The positions of a team that defends the goal at +x."""

    count: int  # of outfield players
    goal_distances: Annotated[Array[float], TEAM_SIZE]  # metres
    positions: Annotated[Array[Vec], TEAM_SIZE]
    goalie_pos: Vec


class DefenderLayouts(Record):
    """Both teams as defenders."""

    opponents: DefenderLayout
    teammates: DefenderLayout  # mirrored


@compiled
def update_layouts(layouts: DefenderLayouts, world: WorldModel) -> None:
    """Fill `layouts` with the known players of `world`."""
    clear_layout(layouts.opponents)
    clear_layout(layouts.teammates)
    for index in range(TEAM_SIZE):
        teammate, opponent = world.teammates[index], world.opponents[index]
        if teammate.is_known:
            add_defender(layouts.teammates, -teammate.pos, teammate.goalie)
        if opponent.is_known:
            add_defender(layouts.opponents, opponent.pos, opponent.goalie)


@compiled
def clear_layout(layout: DefenderLayout) -> None:
    """Remove all outfield players, and put the goalie in the centre of the goal."""
    layout.count, layout.goalie_pos = 0, THEIR_GOAL


@compiled
def add_defender(layout: DefenderLayout, position: Vec, is_goalie: bool) -> None:
    """Add a player at `position`, in the attackers' frame."""
    if is_goalie:
        layout.goalie_pos = position
    else:
        layout.positions[layout.count] = position
        layout.goal_distances[layout.count] = get_distance(position, THEIR_GOAL)
        layout.count += 1


@compiled
def predict_value(
    network: ValueNetwork, layout: DefenderLayout, ball_pos: Vec, cycles: float, is_won: bool
) -> float:
    """Return the value, in goals, for the side that attacks `layout`."""
    features = allocate_scratch(np.float32, VALUE_FEATURE_COUNT)
    compute_value_features(layout, ball_pos, cycles, is_won, features)
    value = network.offset
    for unit in range(HIDDEN_UNIT_COUNT):
        activation = network.biases[unit]
        for index in range(VALUE_FEATURE_COUNT):
            activation += features[index] * network.weights[index][unit]
        value += float(network.outputs[unit] * max(activation, np.float32(0.0)))
    return value


@compiled
def compute_value_features(
    layout: DefenderLayout, ball_pos: Vec, cycles: float, is_won: bool, row: Array[np.float32]
) -> None:
    """Fill `row` for a ball that is at `ball_pos` after `cycles`, in play and in training."""
    goal_distance = get_distance(ball_pos, THEIR_GOAL)
    closing = CLOSING_SPEED * min(cycles, MAX_CLOSING_CYCLES)
    clearance, detour, cover = MAX_CLEARANCE, MAX_CLEARANCE, 0.0
    for index in range(layout.count):
        distance = get_distance(layout.positions[index], ball_pos)
        lead = goal_distance - layout.goal_distances[index]
        clearance = min(clearance, distance - closing)
        detour = min(detour, distance - lead - closing)
        cover += clamp(0.5 + (lead + closing) * (0.5 / GOAL_SIDE_RANGE), 0.0, 1.0)
    approach = math.exp(-goal_distance / APPROACH_RANGE)
    own_goal_proximity = max(0.0, 1.0 - get_distance(ball_pos, OUR_GOAL) / HALF_LENGTH)
    goalie_pos = layout.goalie_pos
    goalie_path = get_distance(goalie_pos, ball_pos) + get_distance(goalie_pos, THEIR_GOAL)
    goalie_detour = min(goalie_path - goal_distance, MAX_GOALIE_DETOUR)

    row[ValueFeature.GROUND] = np.float32(ball_pos.real / HALF_LENGTH)
    row[ValueFeature.WIDTH] = np.float32(abs(ball_pos.imag) / HALF_WIDTH)
    row[ValueFeature.GOALMOUTH] = np.float32((2.0 * approach) * (2.0 * approach))
    row[ValueFeature.APPROACH] = np.float32(2.0 * approach)
    row[ValueFeature.PERIL] = np.float32(own_goal_proximity**2)
    row[ValueFeature.ROOM] = np.float32(max(clearance / MAX_CLEARANCE, MIN_CLEARANCE_FEATURE))
    row[ValueFeature.OPEN_ROAD] = np.float32(max(detour / MAX_CLEARANCE, MIN_CLEARANCE_FEATURE))
    row[ValueFeature.COVER] = np.float32(math.sqrt(cover) / 2.0 - 1.0)
    row[ValueFeature.OPEN_GOAL] = np.float32(approach * goalie_detour)
    row[ValueFeature.WON] = np.float32(is_won)
