"""The tactics to search. The optimiser measures each in initial steps from its starting value."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from agents.player.loaders.model_files import parse_tactic, read_tactic_entries
from agents.strategy.models.tactic_parameters import Tactics
from learning.yaml_files import read_yaml
from learning.yaml_values import YamlValue

FORMAT = 1
DEFAULT_SPACE_PATH = Path(__file__).with_name("space.yaml")
MIN_TACTIC_COUNT = 2  # CMA-ES does not support one dimension


class TacticRange(NamedTuple):
    """The bounds, initial step size and starting value of a tactic, in its own unit."""

    low: float
    high: float
    step: float
    start: float

    def decode_value(self, steps: float) -> float:
        """Return the value `steps` from `start`, to three digits, and from `low` to `high`."""
        rounded = float(f"{self.start + steps * self.step:.3g}")
        return min(max(rounded, self.low), self.high)


SearchSpace = dict[str, TacticRange]


def read_space(path: Path, start: Tactics) -> SearchSpace:
    """Read a search space, whose bounds must be valid values of their tactics."""
    tactics = YamlValue(read_yaml(path, FORMAT), str(path)).as_fields(["tactics"])["tactics"]
    space = {}
    for name, entry in read_tactic_entries(tactics).items():
        *bounds, step = entry.as_list(3, 3)
        low, high = (parse_tactic(name, bound.value, tactics.location) for bound in bounds)
        entry.require(low < high and step.as_number() > 0, "[low, high above low, positive step]")
        initial = float(np.clip(getattr(start, name), low, high))
        space[name] = TacticRange(low, high, step.as_number(), initial)
    tactics.require(len(space) >= MIN_TACTIC_COUNT, f"at least {MIN_TACTIC_COUNT} tactics")
    return space


def decode_tactics(space: SearchSpace, point: np.ndarray) -> dict[str, float]:
    """Return the value of each tactic at the optimiser's `point`."""
    return {name: space[name].decode_value(steps) for name, steps in zip(space, point, strict=True)}
