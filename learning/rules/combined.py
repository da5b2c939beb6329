"""Combined attributes: weighted sums of columns, and minima of such sums, which a term can test."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Addend:
    """`weight * clamp(column, low, high)`. The column may be an earlier combined attribute."""

    column: str
    weight: float = 1.0
    low: float = -math.inf
    high: float = math.inf
    missing: float | None = None  # replaces a missing value; if None, the sum is missing too

    def compute_value(self, values: Mapping[str, Any]) -> Any:
        """Return the addend for `values`, which are numbers or arrays by column name."""
        value = np.asarray(values[self.column], float)
        if self.missing is not None:
            value = np.where(np.isnan(value), self.missing, value)
        return self.weight * np.clip(value, self.low, self.high)

    def __str__(self) -> str:
        text = self.column if self.missing is None else f"({self.column} ?? {self.missing:.12g})"
        if math.isfinite(self.low) and math.isfinite(self.high):
            text = f"clamp({text}, {self.low:.12g}, {self.high:.12g})"
        elif math.isfinite(self.low):
            text = f"max({text}, {self.low:.12g})"
        elif math.isfinite(self.high):
            text = f"min({text}, {self.high:.12g})"
        return text if self.weight == 1 else f"{self.weight:.12g} * {text}"


@dataclass(frozen=True)
class WeightedSum:
    """`bias` plus the `addends`. A column may occur in several, to form a piecewise linear term."""

    addends: tuple[Addend, ...]
    bias: float = 0.0

    def compute_value(self, values: Mapping[str, Any]) -> Any:
        """Return the sum for `values`, which are numbers or arrays by column name."""
        return sum((addend.compute_value(values) for addend in self.addends), self.bias)

    def __str__(self) -> str:
        text = f"{self.bias:.12g}" if self.bias or not self.addends else ""
        for addend in self.addends:
            if text and addend.weight < 0:
                text += f" - {str(addend).removeprefix('-')}"
            else:
                text += f" + {addend}" if text else str(addend)
        return text


@dataclass(frozen=True)
class CombinedAttribute:
    """The minimum of `sums`, or their soft minimum, -log(sum(exp(-x))). One sum is its own."""

    name: str
    sums: tuple[WeightedSum, ...]
    is_soft: bool = False

    @property
    def inputs(self) -> list[str]:
        """The columns and earlier combined attributes that it reads, in order of first use."""
        return list(dict.fromkeys(addend.column for part in self.sums for addend in part.addends))

    def compute_value(self, values: Mapping[str, Any]) -> Any:
        """Return a number or array, NaN where missing, from `values` of its `inputs`."""
        with np.errstate(invalid="ignore", over="ignore"):
            sums = np.array(np.broadcast_arrays(*(s.compute_value(values) for s in self.sums)))
            return -np.logaddexp.reduce(-sums) if self.is_soft else sums.min(axis=0)

    def format_formula(self) -> str:
        """Return the definition. `(x ?? 3)` is x, or 3 where x is missing."""
        if len(self.sums) == 1:
            return str(self.sums[0])
        return f"{'soft_min' if self.is_soft else 'min'}({', '.join(map(str, self.sums))})"

    def __str__(self) -> str:
        return f"{self.name} = {self.format_formula()}"


def compute_combined(
    combined: Iterable[CombinedAttribute], values: Mapping[str, Any]
) -> dict[str, Any]:
    """Return the value of each of `combined` by name, from numbers or arrays by column name."""
    known, results = dict(values), {}
    for attribute in combined:
        known[attribute.name] = results[attribute.name] = attribute.compute_value(known)
    return results


def select_combined(
    combined: Sequence[CombinedAttribute], names: Iterable[str]
) -> tuple[CombinedAttribute, ...]:
    """Return those of `combined` that are among `names`, and those that they depend on."""
    required = set(names)
    for attribute in reversed(combined):
        if attribute.name in required:
            required.update(attribute.inputs)
    return tuple(attribute for attribute in combined if attribute.name in required)
