"""The probability that a pass succeeds, from the Ant-Miner rule list."""

from typing import Annotated, NamedTuple

from agents.game.geometry import Vec
from agents.strategy.models.pass_features import (
    FEATURE_NAMES,
    FIRST_VIEW_INDEX,
    compute_pass_features,
)
from agents.strategy.models.view_features import (
    POSITIONS_DTYPE,
    compute_view_features,
    fill_positions,
)
from agents.world.intercept_margin import BallTrajectory
from agents.world.intercept_table import PlayerMotionList, ReachModel
from agents.world.reach_model import PlayerMotion
from agents.world.world_model import WorldModel
from learning.callbacks import invoke_callback
from learning.compiled import compiled
from learning.records import Array, Record
from learning.rules.table import MAX_RULES, RuleTable, first_match
from learning.scratch import allocate_scratch


class PassModel(Record):
    """The rules, and an extension's override of them."""

    rules: RuleTable
    # By rule, the probabilities of KEPT_CLASSES and of ARRIVED_CLASSES.
    keep_probabilities: Annotated[Array[float], MAX_RULES]
    arrival_probabilities: Annotated[Array[float], MAX_RULES]
    diversion_fractions: Annotated[Array[float], MAX_RULES]  # of the passes that are kept
    uses_view_features: bool
    extension_callback: int  # the address of an extension's `pass_odds`, or 0


class PassFeatureBuffer(Record):
    """The features of one pass. All passes to one receiver share the view features."""

    row: Annotated[Array[float], len(FEATURE_NAMES)]
    view_cycle: int = -1  # with the next two, the cache key of the view features
    view_receiver_index: int
    view_start: Vec


class PassEstimate(NamedTuple):
    """What the rules say of one pass."""

    rule: int  # the index of the first that matches
    probability: float  # that the team keeps the ball
    diversion: float  # the probability that the ball, if kept, is received far from the target


@compiled
def predict_pass(
    pass_model: PassModel,
    world: WorldModel,
    model: ReachModel,
    opponents: PlayerMotionList,
    receiver: PlayerMotion,
    trajectory: BallTrajectory,
    features: PassFeatureBuffer,
) -> PassEstimate:
    """Fill `features`, and return the estimate of the rule that matches them."""
    compute_pass_features(world, model, opponents, receiver, trajectory, features.row)
    if pass_model.uses_view_features:
        update_view_features(world, model, opponents, receiver.index, trajectory.start, features)
    rule = first_match(pass_model.rules, features.row)
    probability = pass_model.keep_probabilities[rule]
    if pass_model.extension_callback:
        row_address = features.row.ctypes.data  # type: ignore[attr-defined]
        probability = invoke_callback(pass_model.extension_callback, row_address, probability)
    return PassEstimate(rule, probability, pass_model.diversion_fractions[rule])


@compiled
def update_view_features(
    world: WorldModel,
    model: ReachModel,
    opponents: PlayerMotionList,
    receiver_index: int,
    start: Vec,
    features: PassFeatureBuffer,
) -> None:
    """Set the 174 view features of a pass from `start`, by the passer's beliefs alone."""
    is_same_pair = features.view_receiver_index == receiver_index and features.view_start == start
    if is_same_pair and features.view_cycle == world.cycle:
        return
    features.view_cycle, features.view_start = world.cycle, start
    features.view_receiver_index = receiver_index
    passer_index, positions = model.self_motion.index, allocate_scratch(POSITIONS_DTYPE, 1)[0]
    fill_positions(model.teammates, opponents, passer_index, start, positions)
    row = features.row[FIRST_VIEW_INDEX:]
    compute_view_features(passer_index, positions, receiver_index, positions, row)
