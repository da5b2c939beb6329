"""The settings of the three learners. The field names are those of `formica train --set`."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, fields
from numbers import Integral
from typing import Any, ClassVar

from learning.errors import InputError

MAX_RULES = 250  # the search stores a rule's index in a byte
MAX_TERMS = 8
MAX_ADDENDS = 256
MAX_SUMS = 16

RANGES = {  # any other integer must be positive
    "top_weight": (0, 100),
    "max_rules": (1, MAX_RULES),
    "max_terms": (1, MAX_TERMS),
    "max_addends": (0, MAX_ADDENDS),
    "max_sums": (1, MAX_SUMS),
    "max_uncovered": (0, math.inf),
}
CHOICES = {
    "cuts": ("c45", "mdl"),
    "remove": ("correct", "covered"),
    "estimate": ("quality", "rate"),
}


@dataclass(frozen=True)
class LearnerSettings:
    """The base class, which raises InputError for a value outside RANGES or CHOICES."""

    PRESET: ClassVar[str]

    def __post_init__(self) -> None:
        for field in fields(self):
            name, value = field.name, getattr(self, field.name)
            low, high = RANGES.get(name, (1, math.inf))
            is_in_range = isinstance(value, Integral) and low <= int(value) <= high
            if field.type is int and not is_in_range:
                limit = f"to {high}" if high < math.inf else "up"
                raise InputError(f"{name} must be an integer from {low} {limit}, not {value!r}")
            if name in CHOICES and value not in CHOICES[name]:
                raise InputError(f"{name} must be {' or '.join(CHOICES[name])}, not {value!r}")
            if name == "confidence" and not 0 < value <= 0.5:
                raise InputError(f"confidence must be above 0 and at most 0.5, not {value}")


@dataclass(frozen=True)
class MinerSettings(LearnerSettings):
    """The settings of the default Ant-Miner."""

    PRESET = "default"
    ants: int = 100  # per colony
    passes: int = 6  # each after the first replaces the weakest rules
    max_rules: int = 60  # including the default rule
    max_terms: int = 4
    min_cases: int = 3
    focus: str | None = None  # the class whose probability matters, if any
    top_weight: int = 8  # extra weight on its most probable rows, among which a planner chooses
    secondary: str | None = None  # a class that is nearly as good an outcome as `focus`
    max_addends: int = 64  # in all combined attributes together; 0 learns none
    max_sums: int = 6  # in the soft minimum of a class
    max_pheromone: int = 10  # the minimum is 1, so 1 turns the pheromone off

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.secondary is not None and self.secondary == self.focus:
            raise InputError(f"secondary must differ from the target class {self.focus!r}")


@dataclass(frozen=True)
class PaperSettings(LearnerSettings):
    """The settings of the paper's Ant-Miner."""

    PRESET = "paper"
    ants: int = 4000  # the maximum per rule
    min_cases: int = 110
    max_uncovered: int = 120
    converge: int = 15  # a colony stops at this many consecutive equal rules
    cuts: str = "c45"
    remove: str = "correct"  # the rows that a rule removes from training; or all "covered" ones
    estimate: str = "quality"  # Q as the probability of the rule's class; or each class's "rate"


@dataclass(frozen=True)
class TreeSettings(LearnerSettings):
    """The settings of C4.5."""

    PRESET = "c45"
    confidence: float = 0.25  # a lower value prunes more
    min_cases: int = 2


def parse_settings(preset: str, assignments: Sequence[str] = ()) -> LearnerSettings:
    """Return the settings of `preset`, changed by `assignments` of the form NAME=VALUE."""
    presets = {cls.PRESET: cls for cls in (MinerSettings, PaperSettings, TreeSettings)}
    if preset not in presets:
        raise InputError(f"no preset {preset!r}, only {', '.join(presets)}")
    types: dict[str, Any] = {field.name: field.type for field in fields(presets[preset])}
    values: dict[str, Any] = {}
    for name, _, text in (assignment.partition("=") for assignment in assignments):
        if name not in types:
            raise InputError(f"preset {preset} has no setting {name!r}, only {', '.join(types)}")
        try:
            values[name] = types[name](text) if types[name] in (int, float) else text
        except ValueError as error:
            raise InputError(f"{text!r} is not a valid value of {name}") from error
    return presets[preset](**values)
