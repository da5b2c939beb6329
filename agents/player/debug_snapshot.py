"""What a player believed and chose, read from its memory. Points are in its team's frame."""

from typing import Annotated, NamedTuple

import numpy as np

from agents.game.geometry import Vec
from agents.game.pitch import TEAM_SIZE
from agents.player.memory import recall, view_memory
from agents.strategy.action import Action
from agents.strategy.state import SLOT_COUNT
from agents.world.world_model import MAX_CYCLES, PlayerObject
from learning.compiled import compiled
from learning.records import Array, Record


class ObjectEstimate(Record):
    """The believed position of a player or the ball."""

    pos: Vec
    age: int  # cycles; MAX_CYCLES for an unknown object


class DebugSnapshot(Record):
    """One cycle of one player, for replays."""

    ball: ObjectEstimate
    teammates: Annotated[Array[ObjectEstimate], TEAM_SIZE]
    opponents: Annotated[Array[ObjectEstimate], TEAM_SIZE]
    action: Action  # a pass's `rule` is an index into `Team.rules.rules`
    candidate_count: int  # 0 unless the planner ran in this cycle
    candidates: Annotated[Array[Action], SLOT_COUNT]


class PlayedPass(NamedTuple):
    """The passer's unum, and the fields of its `PassPrediction`."""

    unum: int
    time: int
    probability: float
    receiver: int
    rule_index: int


def get_played_passes(memory: Array[np.uint8]) -> list[PlayedPass]:
    """Return each pass that the player with `memory` has played."""
    mind = view_memory(memory).mind
    predictions = np.asarray(mind.predictions)[: mind.prediction_count].tolist()
    return [PlayedPass(int(mind.world.me.number), *prediction) for prediction in predictions]


def get_pass_predictions(memory: Array[np.uint8]) -> list[tuple[int, int, float]]:
    """Return the unum, time and predicted probability of each pass that the player has played."""
    return [(each.unum, each.time, each.probability) for each in get_played_passes(memory)]


@compiled
def fill_debug_snapshot(memory: Array[np.uint8], snapshot: DebugSnapshot) -> None:
    """Fill `snapshot` from a player's `memory`."""
    mind = recall(memory).mind
    world, planner = mind.world, mind.decision.planner
    snapshot.ball.pos, snapshot.ball.age = world.ball.pos, world.ball.age
    for index in range(TEAM_SIZE):
        _fill_estimate(world.teammates[index], snapshot.teammates[index])
        _fill_estimate(world.opponents[index], snapshot.opponents[index])
    snapshot.action, snapshot.candidate_count = mind.decision.action, 0
    for slot in range(SLOT_COUNT):
        if planner.cycle == world.cycle and planner.candidates.is_filled[slot]:
            snapshot.candidates[snapshot.candidate_count] = planner.candidates.actions[slot]
            snapshot.candidate_count += 1


@compiled
def _fill_estimate(player: PlayerObject, estimate: ObjectEstimate) -> None:
    estimate.pos, estimate.age = player.pos, player.age if player.is_known else MAX_CYCLES
