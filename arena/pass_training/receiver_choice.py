"""Whole matches in which a rule list chooses the receiver of each pass, as in the paper."""

import copy
from dataclasses import dataclass
from typing import Any, override

from agents.player.cycle import step
from agents.protocol.ffi import Step
from agents.trainer import receiver_policy
from agents.trainer.scenario import MATCH_SCENARIO, Scenario
from agents.trainer.trainer import Trainer
from arena.pass_training.collection_config import CollectionConfig


@dataclass(frozen=True)
class ReceiverChoiceConfig(CollectionConfig):
    """`rules` choose only the receivers, which are random without them. The team keeps its own."""

    scenario: Scenario = MATCH_SCENARIO
    is_forced: bool = True  # otherwise a player passes only where `rules` predict Success

    @override
    def create_agents(self, trial_count: int, seed: int) -> tuple[Step, Any, Trainer]:
        team = self.load_team()
        trainer = Trainer(self.scenario, copy.copy(team.config.formations), trial_count, seed)
        memory = receiver_policy.create_memory(team, self.rules, self.is_forced, seed)
        return step, memory, trainer
