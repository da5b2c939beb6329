"""The passes that counterfactual collection plays from one decision of an exploring player."""

import math
import random
from typing import Annotated

from agents.game.modes import Mode
from agents.game.params import Params
from agents.player.memory import make_context
from agents.strategy.action import Action, ActionType, is_ball_action
from agents.strategy.state import SLOT_COUNT, CandidateSet
from agents.trainer.exploring_player import (
    NO_SLOT,
    ExploringPlayer,
    generate_random_passes,
    record_pass,
    sample_pass,
)
from agents.trainer.pass_samples import SampleBuffer
from learning.compiled import compiled
from learning.records import Array, Record

CONTENDER_COUNT = 3  # of the planner's candidates, besides a pass that it chose
RANDOM_DRAW_COUNT = 3  # of random passes, some of which are rejected as hopeless
MAX_ALTERNATIVES = 1 + CONTENDER_COUNT + RANDOM_DRAW_COUNT
VALUE_SCALE = 0.03  # goals behind the chosen action, at which a candidate's weight falls to 37%
NO_SLOT_WEIGHT = 0.1  # of drawing no candidate, so that few are drawn where all are far behind
MAX_KICKS = 2  # of a pass
NO_HOLDER = -1


class PassAlternatives(Record):
    """Passes from one decision. `sample_buffer` has their features, in the same order."""

    sample_buffer: SampleBuffer
    actions: Annotated[Array[Action], MAX_ALTERNATIVES]


@compiled
def draw_alternatives(
    explorers: Array[ExploringPlayer], params: Array[Params], results: Array[PassAlternatives]
) -> int:
    """Fill `results[0]`, and return the index of the player with the ball, or NO_HOLDER.

    It overwrites that player's candidates, so the game must be restored afterwards.
    """
    alternatives = results[0]
    alternatives.sample_buffer.count = 0
    for index, explorer in enumerate(explorers):
        if is_ball_action(explorer.player.mind.decision.action.aim):
            _add_contenders(explorer, alternatives)
            if explorer.player.mind.world.referee.mode == Mode.PLAY_ON:
                _add_random_passes(explorer, params[0], alternatives)
            return index
    return NO_HOLDER


@compiled
def force_pass(explorers: Array[ExploringPlayer], index: int, actions: Array[Action]) -> None:
    """Make player `index` play `actions[0]` from its next cycle, with a preparing touch at most."""
    explorer = explorers[index]
    explorer.pending_pass = actions[0]
    explorer.pending_end_cycle = explorer.player.mind.world.cycle + MAX_KICKS


@compiled
def _add_contenders(explorer: ExploringPlayer, alternatives: PassAlternatives) -> None:
    """Add the chosen pass, and those for which a small error would change the decision."""
    decision = explorer.player.mind.decision
    candidates = decision.planner.candidates
    if decision.action.aim == ActionType.PASS:
        _add_alternative(explorer, decision.action, False, alternatives)
    candidates.is_filled[decision.planner.chosen_slot] = False
    for _ in range(CONTENDER_COUNT):
        slot = _draw_contender(candidates, decision.action.expected_value)
        if slot != NO_SLOT:
            candidates.is_filled[slot] = False
            _add_alternative(explorer, candidates.actions[slot], True, alternatives)


@compiled
def _draw_contender(candidates: CandidateSet, chosen_value: float) -> int:
    """Return the slot of a pass, or NO_SLOT, in proportion to its weight."""
    chosen_slot, total_weight = NO_SLOT, NO_SLOT_WEIGHT
    for slot in range(SLOT_COUNT):
        candidate = candidates.actions[slot]
        if candidates.is_filled[slot] and candidate.aim == ActionType.PASS:
            weight = math.exp((candidate.expected_value - chosen_value) / VALUE_SCALE)
            total_weight += weight
            if random.random() * total_weight < weight:
                chosen_slot = slot
    return chosen_slot


@compiled
def _add_random_passes(
    explorer: ExploringPlayer, params: Params, alternatives: PassAlternatives
) -> None:
    """Add passes that the present rules may underrate, and so would never learn about."""
    planner = explorer.player.mind.decision.planner
    for _ in range(RANDOM_DRAW_COUNT):
        generate_random_passes(make_context(explorer.player, params.server), planner)
        slot = sample_pass(planner.candidates)
        if slot != NO_SLOT:
            _add_alternative(explorer, planner.candidates.actions[slot], True, alternatives)


@compiled
def _add_alternative(
    explorer: ExploringPlayer, action: Action, is_explored: bool, alternatives: PassAlternatives
) -> None:
    alternatives.actions[alternatives.sample_buffer.count] = action
    explorer.is_explored = is_explored
    record_pass(explorer, action, False, alternatives.sample_buffer)
