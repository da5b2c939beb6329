"""The policy slot: code that supplies or changes a player's action, without copying the step.

A policy is a `@first_class` function with the arguments of the step. To have state of its own, it
declares a record whose last field is an `AgentMemory`, as `agents.trainer` does.
"""

import numpy as np

from agents.game.command import Command
from agents.game.params import Params
from agents.game.percept import Percept
from agents.player.memory import MAX_POLICIES, PolicyStage, recall, view_memory
from agents.protocol.ffi import STEP_TYPE, Step, get_function_address, get_step
from learning.compiled import compiled
from learning.records import Array


def add_policy(
    memory: Array[np.uint8], policy: Step, stage: PolicyStage = PolicyStage.ACTION
) -> None:
    """Make the step call `policy` at `stage` of each cycle, after those that `memory` has."""
    addresses = np.asarray(view_memory(memory).policies[stage])
    if addresses.all():
        raise ValueError(f"memory already has {MAX_POLICIES} policies at the stage {stage.name}")
    addresses[np.count_nonzero(addresses)] = get_function_address(policy, STEP_TYPE)


@compiled
def run_policies(
    stage: PolicyStage,
    memory: Array[np.uint8],
    params: Array[Params],
    percepts: Array[Percept],
    commands: Array[Command],
) -> None:
    """Call the policies of `stage`, in the order in which they were added."""
    for address in recall(memory).policies[stage]:
        if address:
            get_step(address)(memory, params, percepts, commands)
