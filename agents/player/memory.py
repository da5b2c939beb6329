"""A player's memory: its own mutable state, and the address of its team's configuration."""

from enum import IntEnum, auto
from typing import Annotated

import numpy as np

from agents.game.command import Command
from agents.game.geometry import Vec
from agents.game.params import ServerParams
from agents.strategy.action import ActionType
from agents.strategy.models.coach_advice import AdviceState
from agents.strategy.models.field_evaluator import FieldEvaluator
from agents.strategy.models.formation import Formation, FormationState
from agents.strategy.models.pass_model import PassModel
from agents.strategy.models.tactic_parameters import Tactics
from agents.strategy.models.value_network import DefenderLayouts, ValueNetwork
from agents.strategy.state import DecisionContext, DecisionState
from agents.world.intercept_table import ReachModel
from agents.world.world_model import WorldModel
from learning.compiled import compiled
from learning.records import Array, Record, get_dtype
from learning.scratch import inlined
from learning.shared_records import get_shared_record, is_shared_record

MAX_FORMATIONS = 3
MAX_POLICIES = 4  # at each stage
MAX_PREDICTIONS = 256


class TeamConfig(Record):
    """What a team file sets. All of the team's players share one read-only copy."""

    tactics: Tactics
    formations: Annotated[Array[Formation], MAX_FORMATIONS]
    pass_model: PassModel
    network: ValueNetwork
    extension_callback: int  # the address that asks an extension for a decision, or 0
    extension_mask: int  # a bit for each DecisionType that the extension replaces


class PassPrediction(Record):
    """The success probability that the rules gave a pass that was played."""

    time: int
    probability: float
    receiver: int  # the unum of the intended one
    rule_index: int


class AgentState(Record):
    """All that a player carries between cycles, in the order in which a cycle writes it."""

    world: WorldModel
    reach_model: ReachModel
    layouts: DefenderLayouts
    coaching: AdviceState
    formation: FormationState
    decision: DecisionState
    last_command: Command
    prediction_count: int
    predictions: Annotated[Array[PassPrediction], MAX_PREDICTIONS]


class PolicyStage(IntEnum):
    """When the step calls a policy."""

    PERCEPT = 0  # before the world model is updated: it may change the percept
    ACTION = auto()  # after the built-in decision: it may change `mind.decision.action`
    COMMAND = auto()  # after the skills: it may change the command


class ActionRequest(Record):
    """Scratch space for the `Move` that an extension returns."""

    is_set: bool
    aim: ActionType
    target: Vec
    urgency: float
    receiver: int


class AgentMemory(Record):
    """The last bytes of a step's `memory`. Its addresses are valid in one process and its forks."""

    config_address: int
    policies: Annotated[Array[Array[int]], len(PolicyStage), MAX_POLICIES]  # addresses, or 0
    request: ActionRequest
    mind: AgentState


CONFIG_DTYPE, MEMORY_DTYPE = get_dtype(TeamConfig), get_dtype(AgentMemory)
MEMORY_SIZE = MEMORY_DTYPE.itemsize


def view_memory(memory: Array[np.uint8]) -> AgentMemory:
    """Return a writable view of the record in a player's `memory`."""
    return memory[-MEMORY_SIZE:].view(MEMORY_DTYPE)[0]


recall = compiled(view_memory)  # for compiled code; a caller in Python gets a copy


@compiled
def get_config(agent: AgentMemory) -> TeamConfig:
    """Return the configuration of `agent`'s team."""
    return get_shared_record(agent.config_address, CONFIG_DTYPE)


@inlined
def make_context(agent: AgentMemory, server: ServerParams) -> DecisionContext:
    """Return the inputs of a decision. It is inlined, as its result holds records."""
    mind, config = agent.mind, get_shared_record(agent.config_address, CONFIG_DTYPE)
    evaluator = FieldEvaluator(config.tactics, config.network, mind.layouts)
    return DecisionContext(
        server,
        config.tactics,
        config.pass_model,
        evaluator,
        mind.world,
        mind.reach_model,
        mind.coaching,
        mind.formation,
    )


def has_extension(memories: np.ndarray) -> bool:
    """Return whether any row of `memories` ends in a player's memory that has an extension."""
    if memories.shape[-1] < MEMORY_SIZE:
        return False
    rows = memories[:, -MEMORY_SIZE:].view(MEMORY_DTYPE)
    addresses = filter(is_shared_record, set(rows["config_address"].ravel().tolist()))
    return any(get_shared_record(each, CONFIG_DTYPE).extension_callback for each in addresses)
