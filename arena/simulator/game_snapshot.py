"""The state of a whole `Game`, saved and restored in place.

Arrays are copied. A coach's Python objects take milliseconds to copy and seldom change, so a
snapshot shares them, and the game calls `detach_coach` before the coach next computes.
"""

import copy
from dataclasses import dataclass
from typing import Any

import numpy as np

from arena.simulator.coach_limits import CoachLimits
from arena.simulator.copying import Memo, copy_views


@dataclass(frozen=True, repr=False, eq=False)
class GameSnapshot:
    """The result of `Game.take_snapshot`. It never changes, and restores only that game."""

    buffers: list[tuple[np.ndarray, np.ndarray]]  # the game's bytes, and their copy
    coach_limits: dict[int, CoachLimits]  # by side
    coach_attributes: dict[int, dict[str, Any]]  # by side


def detach_coach(coach: Any) -> None:
    """Give `coach` its own copy of each attribute that is not a view of its compiled memory."""
    attributes = {
        name: value
        for name, value in vars(coach).items()
        if not (
            isinstance(value, np.ndarray | np.void) and np.may_share_memory(value, coach.memory)
        )
    }
    memo: Memo = {}
    copy_views(attributes, memo)
    vars(coach).update(copy.deepcopy(attributes, memo))
