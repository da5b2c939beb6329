"""Reading a formation from YAML. docs/teams.md describes the format."""

from pathlib import Path

import numpy as np

from agents.game.numbering import UNUMS
from agents.game.pitch import HALF_LENGTH
from agents.strategy.models.formation import COLUMN_COUNT, Formation, HomeTrack, Role
from learning.yaml_files import read_yaml
from learning.yaml_values import YamlValue

FORMATION_FORMAT = 1
LISTED_X = np.linspace(-HALF_LENGTH, HALF_LENGTH, 7)  # the ball's x for each number of a list
COLUMN_X = np.linspace(-HALF_LENGTH, HALF_LENGTH, COLUMN_COUNT)
ROLES = {role.name.lower(): role for role in Role if role != Role.GOALIE}
OUTFIELD_UNUMS = UNUMS[1:]
X_RANGE, Y_RANGE = (-60, 60), (-45, 45)  # metres: the pitch and a margin
FACTOR_RANGE = (-5, 5)


def fill_formation(formation: Formation, path: Path) -> None:
    """Fill `formation` from the YAML file `path`."""
    document = YamlValue(read_yaml(path, FORMATION_FORMAT), str(path))
    fields = document.as_fields(required=["shift", "posts"])
    formation.shift[:] = _parse_columns(fields["shift"], FACTOR_RANGE)
    all_unums = []
    for entry in fields["posts"].as_list():
        slot = entry.as_fields(required=["role", "shirts", "kick_off", "attack", "defence"])
        unums = [unum.as_integer(2, UNUMS[-1]) for unum in slot["shirts"].as_list(1, 2)]
        # Of a pair, the first plays the mirror image, at negative y.
        for unum, y_sign in zip(reversed(unums), (1, -1), strict=False):
            index = UNUMS.index(unum)
            formation.slots[index].role = slot["role"].as_choice(ROLES)
            formation.slots[index].kick_off = _parse_kick_off(slot["kick_off"], y_sign)
            _fill_track(formation.attack.tracks[index], slot["attack"], y_sign)
            _fill_track(formation.defence.tracks[index], slot["defence"], y_sign)
        all_unums += unums
    if sorted(all_unums) != list(OUTFIELD_UNUMS):
        document.raise_error(f"expected each of the shirts 2 to 11 once, not {sorted(all_unums)}")


def _parse_kick_off(point: YamlValue, y_sign: int) -> complex:
    x, y = point.as_list(2, 2)
    x.require(x.as_number(*X_RANGE) < 0, "a negative x, in our half")
    return complex(x.as_number(), y_sign * y.as_number(*Y_RANGE))


def _fill_track(track: HomeTrack, entry: YamlValue, y_sign: int) -> None:
    fields = entry.as_fields(required=["x", "y", "toward", "across"])
    xs, ys = _parse_columns(fields["x"], X_RANGE), _parse_columns(fields["y"], Y_RANGE)
    track.homes[:] = xs + 1j * y_sign * ys
    track.toward = fields["toward"].as_number(*FACTOR_RANGE)
    track.across = fields["across"].as_number(*FACTOR_RANGE)


def _parse_columns(numbers: YamlValue, limits: tuple[float, float]) -> np.ndarray:
    """Interpolate a list with one number for each of LISTED_X at each of COLUMN_X."""
    return np.interp(COLUMN_X, LISTED_X, numbers.as_array(LISTED_X.shape, *limits))
