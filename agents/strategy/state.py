"""What decisions read, and what they keep between cycles.

These records are apart from the code that uses them, so that an edit to it recompiles little.
"""

from typing import Annotated, NamedTuple

from agents.game.geometry import Vec
from agents.game.params import ServerParams
from agents.game.pitch import TEAM_SIZE
from agents.strategy.action import Action
from agents.strategy.models.coach_advice import AdviceState
from agents.strategy.models.field_evaluator import FieldEvaluator
from agents.strategy.models.formation import FormationState
from agents.strategy.models.pass_model import PassFeatureBuffer, PassModel
from agents.strategy.models.tactic_parameters import Tactics
from agents.world.intercept_table import ReachModel
from agents.world.world_model import WorldModel
from learning.records import Array, Record

# The planner keeps the best candidate of each slot, so that those it looks ahead from differ.
# To add a slot, give it the present value of DRIBBLE_SLOTS, and increase that by 1.
HOLD_SLOT = 0
SHOT_SLOT = 1
CLEARANCE_SLOT = 2
ROLL_SLOT = 3  # a dribble without a kick
DRIBBLE_SLOTS = 4  # the first of one for each sector
DRIBBLE_SECTOR_COUNT = 6
SHORT_PASS_SLOTS = DRIBBLE_SLOTS + DRIBBLE_SECTOR_COUNT  # the first of one for each receiver
THROUGH_PASS_SLOTS = SHORT_PASS_SLOTS + TEAM_SIZE
SLOT_COUNT = THROUGH_PASS_SLOTS + TEAM_SIZE


class DecisionContext(NamedTuple):
    """References to the inputs of a decision, none of which it may write.

    A function that reads only one or two of them takes those instead.
    """

    server: ServerParams
    tactics: Tactics
    pass_model: PassModel
    evaluator: FieldEvaluator
    world: WorldModel
    reach_model: ReachModel
    coaching: AdviceState
    formation: FormationState


class CandidateSet(Record):
    """The best action of each slot."""

    actions: Annotated[Array[Action], SLOT_COUNT]
    is_filled: Annotated[Array[int], SLOT_COUNT]  # 1 or 0
    best_value: float  # the highest expected value before the look-ahead


class PlannerState(Record):
    """The latest plan, and the progress of the player's possession."""

    cycle: int  # of the plan
    candidates: CandidateSet
    chosen_slot: int
    touch_risk: float  # the probability that one more touch loses the ball
    present_value: float  # of having the ball where it is
    progress_value: float  # the highest position value to which the player has carried the ball
    last_progress_cycle: int
    pass_features: PassFeatureBuffer  # scratch, which an extension's `pass_odds` reads


class PositioningState(Record):
    """The choices off the ball that last for several cycles."""

    support_offset: Vec  # from the home position
    marked_index: int  # into `world.opponents`, or NO_PLAYER
    next_marking_cycle: int
    restart_wait_cycles: int  # for which the player has been ready to take a restart
    next_touch_cycle: int  # before which the taker of a restart leaves the ball to others


class DecisionState(Record):
    """All that decisions write."""

    action: Action  # that of the previous cycle, until a decision replaces it
    planner: PlannerState
    positioning: PositioningState
