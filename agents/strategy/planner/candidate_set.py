"""The planner's shortlist: the best candidate of each slot."""

import math

from agents.strategy.action import Action
from agents.strategy.models.tactic_parameters import Tactics
from agents.strategy.state import SLOT_COUNT, CandidateSet
from learning.compiled import compiled

CONTENDER_MARGIN = 0.045  # goals behind the best, which the look-ahead may still make up


@compiled
def clear_candidates(candidates: CandidateSet) -> None:
    """Empty every slot."""
    candidates.best_value = -math.inf
    for slot in range(SLOT_COUNT):
        candidates.is_filled[slot], candidates.actions[slot].expected_value = False, -math.inf


@compiled
def is_contender(candidates: CandidateSet, slot: int, max_value: float) -> bool:
    """Return whether an action of at most `max_value` goals could win, and so needs predicting."""
    is_near_best = max_value > candidates.best_value - CONTENDER_MARGIN
    return is_near_best and max_value > candidates.actions[slot].expected_value


@compiled
def add_candidate(candidates: CandidateSet, tactics: Tactics, slot: int, action: Action) -> None:
    """Set the expected value of `action`, and copy it to `slot` if it is the best there."""
    update_expected_value(tactics, action)
    if action.expected_value > candidates.actions[slot].expected_value:
        candidates.is_filled[slot], candidates.actions[slot] = True, action
        candidates.best_value = max(candidates.best_value, action.expected_value)


@compiled
def update_expected_value(tactics: Tactics, action: Action) -> None:
    """Set `action.expected_value` from its probability, duration, value and cost."""
    gain = action.odds * action.success_value * (1.0 - tactics.haste * action.cycles)
    action.expected_value = gain - (1.0 - action.odds) * action.failure_cost
