"""The settings that determine a collection's passes, and the agents that they describe."""

import copy
import zlib
from dataclasses import dataclass
from typing import Any

from agents.player.cycle import step
from agents.player.team import DEFAULT_TEAM, Team, load_team
from agents.protocol.ffi import Step
from agents.trainer import exploring_player, scenario_player
from agents.trainer.scenario import (
    COUNTERFACTUAL_SCENARIO,
    DEFAULT_SCENARIOS,
    TEAM_SCENARIO,
    Scenario,
    ScenarioType,
)
from agents.trainer.trainer import Trainer
from arena.executors import ExecutorConfig
from arena.series.models import compute_source_digest
from arena.series.server import Kind as ServerKind
from arena.series.server import ServerAddress
from arena.series.team_specs import TeamSpec, get_team
from arena.simulator.options import Options, read_options
from learning.errors import InputError
from learning.rules.rulelist import RuleList

SERVER_CONFIG = "pass_collection"
DEFAULT_EXPLORATION = {ScenarioType.TEAM: 0.5, ScenarioType.MATCH: 0.2}
MATCH_OPTIONS = (
    "include=fast",
    "server::coach_w_referee=true",
    "server::connect_wait=1000000",
    "server::kick_off_wait=60",
    "server::synch_micro_sleep=300",
    "server::game_logging=false",
    "server::text_logging=false",
)
LOCAL_EXECUTOR = ExecutorConfig()
DIGEST_LIMIT = 10**6  # few enough digits for a spreadsheet to preserve


@dataclass(frozen=True)
class CollectionConfig:
    """What to collect, and on which server. An invalid combination raises InputError."""

    scenario: Scenario = DEFAULT_SCENARIOS[ScenarioType.PAPER]
    server: ServerKind = ServerKind.EMBEDDED
    team: str = DEFAULT_TEAM
    opponent: TeamSpec | None = None  # a start command; None is self-play
    rules: RuleList | None = None  # replace the team's, or the paper's random choice
    exploration: float | None = None  # the probability that a chosen pass is replaced
    open_network: bool = False
    external_server: ServerAddress | None = None  # one that the user has started
    team_fingerprint: str = ""  # of `team` at construction; `replace` keeps it
    pool: tuple[TeamSpec, ...] = ()  # the opponents of counterfactual play, besides the team itself
    executor: ExecutorConfig = LOCAL_EXECUTOR  # of counterfactual play

    def __post_init__(self) -> None:
        is_paper = self.scenario.type == ScenarioType.PAPER
        is_match = self.scenario.type == ScenarioType.MATCH
        if self.scenario.type == ScenarioType.COUNTERFACTUAL:
            self._check_counterfactual()
        elif self.pool or self.executor != LOCAL_EXECUTOR:
            raise InputError("--pool, --jobs and --scheduler are for --scenario counterfactual")
        if self.opponent and not self.opponent.command:
            raise InputError("--opponent takes a start command; without one the team plays itself")
        if self.opponent and (is_paper or self.server == ServerKind.EMBEDDED):
            raise InputError("--opponent needs --server rcssserver, and --scenario team or match")
        if is_paper and self.exploration is not None:
            raise InputError("--explore is for --scenario team or match")
        if (self.opponent or is_match) and self.scenario.team_sizes != TEAM_SCENARIO.team_sizes:
            raise InputError("a match, or a start command, needs full teams")
        if is_match and self.scenario != DEFAULT_SCENARIOS[ScenarioType.MATCH]:
            raise InputError("a match has no --region")
        if is_match and self.external_server:
            raise InputError("--scenario match starts a server for each match: omit -h and -p")
        if not self.team_fingerprint:
            object.__setattr__(self, "team_fingerprint", load_team(self.team).fingerprint)

    def _check_counterfactual(self) -> None:
        if any(team.extension for team in (load_team(self.team), *map(get_team, self.pool))):
            raise InputError("counterfactual play cannot rewind a team that has an extension")
        if self.server != ServerKind.EMBEDDED or self.opponent:
            raise InputError(
                "--scenario counterfactual needs the embedded server, and --pool teams"
            )
        if self.scenario != COUNTERFACTUAL_SCENARIO or self.exploration is not None:
            options = "--teammates, --opponents, --region or --explore"
            raise InputError(f"--scenario counterfactual takes no {options}")

    def load_team(self) -> Team:
        """Load `team`. Raise InputError if its files have changed during the collection."""
        team = load_team(self.team)
        if team.fingerprint != self.team_fingerprint:
            raise InputError(f"the team {self.team} has changed since the collection began")
        return team

    def build_playing_team(self) -> Team:
        """Return `team`, with `rules` in place of its own if they are given."""
        return self.load_team().with_rules(self.rules) if self.rules else self.load_team()

    def compute_digest(self) -> int:
        """Return a checksum of the settings, team and code, which must match to resume a table."""
        team = None if self.scenario.type == ScenarioType.PAPER else self.team_fingerprint
        rules = self.rules and (self.rules.rules, self.rules.combined)
        opponent = [spec.fingerprint for spec in (self.opponent, *self.pool) if spec]
        code = compute_source_digest(ServerKind.EMBEDDED, [])
        server = "external" if self.external_server else self.server
        parts = self.scenario, server, code, team, opponent, rules, self.exploration
        return zlib.crc32(repr(parts).encode()) % DIGEST_LIMIT

    def read_server_options(self) -> Options:
        """Return the options of a server for this scenario."""
        if self.scenario.type == ScenarioType.MATCH:
            return read_options(MATCH_OPTIONS)
        offside = "true" if self.scenario.type == ScenarioType.TEAM else "false"
        return read_options([f"include={SERVER_CONFIG}", f"server::use_offside={offside}"])

    def create_agents(self, trial_count: int, seed: int) -> tuple[Step, Any, Trainer]:
        """Return the players' step, the initial memory of each player, and the trainer."""
        scenario, team = self.scenario, self.build_playing_team()
        trainer = Trainer(scenario, copy.copy(team.config.formations), trial_count, seed)
        if scenario.type == ScenarioType.PAPER:
            rules = team.config.pass_model.rules
            memory = scenario_player.create_memory(scenario, rules, self.rules is not None, seed)
            return scenario_player.step, memory, trainer
        default = DEFAULT_EXPLORATION[scenario.type]
        exploration = default if self.exploration is None else self.exploration
        is_rally = scenario.type == ScenarioType.TEAM
        return step, exploring_player.create_memory(team, exploration, is_rally, seed), trainer
