"""Loading a formation of helios-base, or of another team that is built on librcsc."""

import itertools
import re
from collections.abc import Sequence
from enum import IntEnum
from pathlib import Path

import numpy as np

from agents.game.numbering import UNUMS
from agents.game.pitch import RESTART_CLEARANCE, TEAM_SIZE
from agents.player.loaders.delaunay import fill_triangulation
from agents.player.loaders.helios_parser import HeliosFile, read_helios_file
from agents.strategy.models.formation import Formation, Role, compute_home
from agents.strategy.models.triangulation import Triangulation, interpolate_home
from learning.errors import InputError
from learning.records import allocate_record


class _Line(IntEnum):
    """librcsc's role types."""

    DF = 0
    MF = 1
    FW = 2


DIRECTORY_FILES = ("offense-formation.conf", "defense-formation.conf", "before-kick-off.conf")
# Roles are inferred from the mean home over these ball positions, in attack and defence.
TYPICAL_BALLS = [complex(x, y) for x in (-20, 0, 20) for y in (-15, 0, 15)]
KICK_OFF_MARGIN = 1.0  # metres behind the halfway line or the centre circle

ROLES_BY_NAME = {role.name.lower().replace("_", ""): role for role in Role} | {
    "centerback": Role.CENTRE_BACK,
    "sweeper": Role.CENTRE_BACK,
    "sideback": Role.FULL_BACK,
    "defensivehalf": Role.HOLDER,
    "offensivehalf": Role.MIDFIELDER,
    "sidehalf": Role.MIDFIELDER,
    "sideforward": Role.WINGER,
    "centerforward": Role.STRIKER,
}
BACK_COUNTS = range(3, 7)
FORWARD_COUNTS = range(1, 5)
MIN_FLANK_Y = 10.0  # metres from the middle, for a full back or a winger
MIN_LINE_SIZES = {_Line.DF: 4, _Line.FW: 3}  # of a line that has players on the flanks
HOLDER_DEPTH = 1.0  # metres behind the mean x of the midfield


def fill_from_helios(formation: Formation, path: Path) -> None:
    """Fill `formation` from a directory with DIRECTORY_FILES, or from one file for all three."""
    if path.is_dir():
        attack, defence, kick_off = (_read_file(path / name) for name in DIRECTORY_FILES)
    else:
        attack = defence = kick_off = _read_file(path)
    fill_triangulation(formation.attack.triangulation, attack.positions)
    fill_triangulation(formation.defence.triangulation, defence.positions)
    homes = compute_typical_homes(formation)
    roles = [Role.GOALIE, *infer_roles(attack.role_names[1:], attack.role_types[1:], homes)]
    for slot, role, position in zip(formation.slots, roles, _list_kick_offs(kick_off), strict=True):
        slot.role, slot.kick_off = role, position


def compute_typical_homes(formation: Formation) -> np.ndarray:
    """Return each outfield player's mean home over TYPICAL_BALLS."""
    slots = range(1, TEAM_SIZE)
    homes = [[compute_home(formation, slot, ball, 0.5) for slot in slots] for ball in TYPICAL_BALLS]
    return np.array(homes).mean(axis=0)


def _read_file(path: Path) -> HeliosFile:
    file = read_helios_file(path)
    for unum, name in enumerate(file.role_names, start=1):
        role = _find_role_by_name(name)
        if role is not None and (role == Role.GOALIE) != (unum == 1):
            raise InputError(
                f"{path}: number {unum} is a {name!r}; number 1, and no other, must be the Goalie"
            )
    return file


def _list_kick_offs(file: HeliosFile) -> list[complex]:
    """Return the homes for a ball on the centre spot, moved back to where a kick-off allows."""
    triangulation = allocate_record(Triangulation)
    fill_triangulation(triangulation, file.positions)
    positions = []
    for unum in UNUMS:
        home = interpolate_home(triangulation, unum, 0j)
        max_x = -RESTART_CLEARANCE if abs(home.imag) < RESTART_CLEARANCE else 0.0
        positions.append(complex(min(home.real, max_x - KICK_OFF_MARGIN), home.imag))
    return positions


def _find_role_by_name(name: str) -> Role | None:
    """Return the role that `name` denotes, ignoring case and punctuation, or None."""
    return ROLES_BY_NAME.get(re.sub("[^a-z]", "", name.lower()))


def infer_roles(names: Sequence[str], types: Sequence[str], homes: np.ndarray) -> list[Role]:
    """Return the role of each outfield player, given its typical home as a complex number.

    A known name decides. Otherwise `types` give the line if they tell players apart, or else the
    x of `homes` does, and the position within the line gives the role.
    """
    lines = _cluster_lines(homes.real)
    if len(set(types) & set(_Line.__members__)) > 1:
        lines = np.array([_Line.__members__.get(*pair) for pair in zip(types, lines, strict=True)])
    return [
        _find_role_by_name(name) or _infer_role(_Line(line), home, homes[lines == line])
        for name, line, home in zip(names, lines, homes, strict=True)
    ]


def _cluster_lines(xs: np.ndarray) -> np.ndarray:
    """Return each player's line, in the partition of `xs` with the least variance within lines."""
    ranks = xs.argsort(kind="stable").argsort()
    partitions = [
        np.digitize(ranks, [back_count, len(xs) - forward_count])
        for back_count, forward_count in itertools.product(BACK_COUNTS, FORWARD_COUNTS)
        if back_count + forward_count < len(xs)
    ]
    return min(partitions, key=lambda lines: sum(_sum_squares(xs[lines == line]) for line in _Line))


def _sum_squares(values: np.ndarray) -> float:
    return float(values.var() * len(values))


def _infer_role(line: _Line, home: complex, line_homes: np.ndarray) -> Role:
    is_wide = abs(home.imag) >= MIN_FLANK_Y
    if line == _Line.MF:
        is_deep = home.real <= line_homes.real.mean() - HOLDER_DEPTH
        return Role.HOLDER if is_deep and not is_wide else Role.MIDFIELDER
    is_outermost = home.imag in (line_homes.imag.min(), line_homes.imag.max())
    is_on_flank = is_wide and is_outermost and len(line_homes) >= MIN_LINE_SIZES[line]
    if line == _Line.DF:
        return Role.FULL_BACK if is_on_flank else Role.CENTRE_BACK
    return Role.WINGER if is_on_flank else Role.STRIKER
