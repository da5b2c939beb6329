"""Formations: the role of each slot, and its home position for any position of the ball."""

from enum import IntEnum, auto
from typing import Annotated

import numpy as np

from agents.game.geometry import Vec, clamp
from agents.game.numbering import get_unum
from agents.game.pitch import HALF_LENGTH, HALF_WIDTH, TEAM_SIZE
from agents.strategy.models.triangulation import Triangulation, interpolate_home
from learning.compiled import compiled
from learning.records import Array, Record

COLUMN_COUNT, ROW_COUNT = 19, 13  # of the grid of ball positions on which tracks are evaluated
ROW_Y = np.linspace(-HALF_WIDTH, HALF_WIDTH, ROW_COUNT)
MAX_GRID_FRACTION = 0.99999  # keeps a ball on the far lines within the last cell
GOALIE_SLOT = 0


class Role(IntEnum):
    """In lower case, the `role` of a formation file."""

    GOALIE = 0
    CENTRE_BACK = auto()
    FULL_BACK = auto()
    HOLDER = auto()
    MIDFIELDER = auto()
    WINGER = auto()
    STRIKER = auto()


class FormationSlot(Record):
    """One position of a formation. A slot's index is that of its usual player."""

    role: Role
    kick_off: Vec


class HomeTrack(Record):
    """A slot's home as a function of the ball's position."""

    homes: Annotated[Array[Vec], COLUMN_COUNT]  # for the ball at y = 0
    toward: float  # metres of y per metre of the ball's y, on the slot's flank
    across: float  # and on the other flank


class FormationPhase(Record):
    """The homes in attack or in defence: `triangulation` if it has samples, else `tracks`."""

    tracks: Annotated[Array[HomeTrack], TEAM_SIZE]
    triangulation: Triangulation


class Formation(Record):
    """The content of a formation file."""

    slots: Annotated[Array[FormationSlot], TEAM_SIZE]
    shift: Annotated[Array[float], COLUMN_COUNT]  # the factor on the ball's y, for all tracks
    attack: FormationPhase
    defence: FormationPhase


class FormationState(Record):
    """The formation in this cycle. Arrays are indexed like `world.teammates`."""

    attack_weight: float  # moves between 0 and 1 when possession changes
    slots: Annotated[Array[int], TEAM_SIZE]
    roles: Annotated[Array[Role], TEAM_SIZE]
    homes: Annotated[Array[Vec], TEAM_SIZE]
    own_role: Role
    own_home: Vec


@compiled
def is_back(role: Role) -> bool:
    """Return whether `role` belongs to the defensive line."""
    return role == Role.CENTRE_BACK or role == Role.FULL_BACK


@compiled
def is_forward(role: Role) -> bool:
    """Return whether `role` belongs to the forward line."""
    return role == Role.WINGER or role == Role.STRIKER


@compiled
def is_ahead_of_backs(role: Role) -> bool:
    """Return whether `role` belongs to the midfield or the forward line."""
    return role != Role.GOALIE and not is_back(role)


@compiled
def compute_home(formation: Formation, slot: int, ball_pos: Vec, attack_weight: float) -> Vec:
    """Return the home of `slot`. `attack_weight` blends the phases: 0 is defence, 1 attack."""
    if formation.attack.triangulation.sample_count == 0:
        return _interpolate_tracks(formation, slot, ball_pos, attack_weight)
    attack = interpolate_home(formation.attack.triangulation, get_unum(slot), ball_pos)
    defence = interpolate_home(formation.defence.triangulation, get_unum(slot), ball_pos)
    return defence + (attack - defence) * attack_weight


@compiled
def _interpolate_tracks(formation: Formation, slot: int, ball: Vec, attack_weight: float) -> Vec:
    grid_x = clamp(0.5 + 0.5 * ball.real / HALF_LENGTH, 0.0, MAX_GRID_FRACTION) * (COLUMN_COUNT - 1)
    grid_y = clamp(0.5 + 0.5 * ball.imag / HALF_WIDTH, 0.0, MAX_GRID_FRACTION) * (ROW_COUNT - 1)
    home = 0j
    for column in range(int(grid_x), int(grid_x) + 2):
        for row in range(int(grid_y), int(grid_y) + 2):
            shift = ROW_Y[row] * formation.shift[column]
            attack = _evaluate_track(formation.attack.tracks[slot], column, shift)
            defence = _evaluate_track(formation.defence.tracks[slot], column, shift)
            weight = (1.0 - abs(grid_x - column)) * (1.0 - abs(grid_y - row))
            home += weight * (defence + (attack - defence) * attack_weight)
    return home


@compiled
def _evaluate_track(track: HomeTrack, column: int, shift: float) -> Vec:
    home = track.homes[column]
    factor = track.toward if shift * home.imag > 0.0 else track.across
    return complex(home.real, home.imag + shift * factor)
