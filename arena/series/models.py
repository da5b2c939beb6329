"""The specifications and results of a series. Field names are the keys of its JSON files."""

import hashlib
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Self

from arena.series.command_files import DIGEST_LENGTH
from arena.series.processes import SOURCE_ROOT
from arena.series.server import Kind, Options
from arena.series.team_specs import TeamSpec

SEED_LIMIT = 2**31  # the server's seeds are C ints
# Odd, so that sides alternate; large, so that the series of seeds 1 and 2 share no match.
SEED_STEP = 1_327_217_885
ROLES = ("team", "opponent", "baseline")
TEAM_SOURCES = ("agents/coach/coach.yaml", "agents/**/*.py", "learning/**/*.py")
EMBEDDED_SOURCES = (*TEAM_SOURCES, "arena/simulator/**/*.py")


@dataclass(frozen=True)
class SeriesSpec:
    """All inputs that affect results. Two unequal series never share a directory."""

    server: Kind
    team: TeamSpec
    opponent: TeamSpec
    options: Options
    seed: int
    code: str  # from `compute_source_digest`
    baseline: TeamSpec | None = None  # also plays the opponent, with the same seeds as `team`
    cap: int | None = None  # the number of matches after which a comparison is undecided

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Self:
        """Return the series that `to_json` has written."""
        fields |= {role: TeamSpec.from_json(fields[role]) for role in ROLES if fields[role]}
        fields["server"] = Kind(fields["server"])
        return cls(**fields)

    def to_json(self) -> dict[str, Any]:
        """Return the fields, without the knowledge snapshots, which are stored as files."""
        fields = asdict(self)
        for role in self.roles:
            del fields[role]["knowledge"]
        return fields

    @property
    def roles(self) -> dict[str, TeamSpec]:
        """The teams by field name."""
        return dict(zip(ROLES, self.teams, strict=False))

    @property
    def is_synchronous(self) -> bool:
        """Whether the server runs in synch mode, as opposed to real time."""
        return self.options.get("server::synch_mode", "true").lower() in ("true", "on", "1")

    @property
    def teams(self) -> list[TeamSpec]:
        """The team, the opponent and any baseline."""
        return [self.team, self.opponent, *([self.baseline] if self.baseline else [])]


@dataclass(frozen=True)
class MatchSpec:
    """One match to play."""

    series: SeriesSpec
    number: int  # from 1
    keep_logs: bool = True
    open_network: bool = False
    keep_extreme_logs: bool = False  # if it may be the best or the worst match of the series
    is_repeat: bool = False  # of a stored match, for its logs, so the coach saves no knowledge

    @property
    def seed(self) -> int:
        """The seed. A series with this seed begins with the same match."""
        seed_index = (self.number - 1) // (2 if self.series.baseline else 1)
        return (self.series.seed + seed_index * SEED_STEP) % SEED_LIMIT

    @property
    def team(self) -> TeamSpec:
        """The variant that plays the opponent: the baseline in even matches, if there is one."""
        baseline = self.series.baseline
        return baseline if baseline and self.number % 2 == 0 else self.series.team

    @property
    def team_is_left(self) -> bool:
        """Whether `team` plays on the left."""
        return self.seed % 2 == 0

    @property
    def sides(self) -> tuple[TeamSpec, TeamSpec]:
        """The left team and the right one."""
        opponent = self.series.opponent
        return (self.team, opponent) if self.team_is_left else (opponent, self.team)

    @property
    def is_in_process(self) -> bool:
        """Whether it needs no sockets. Deadlines in real time apply only to separate processes."""
        is_embedded = self.series.server == Kind.EMBEDDED
        return is_embedded and self.series.is_synchronous and all(side.team for side in self.sides)

    @property
    def is_private(self) -> bool:
        """Whether it is played in a network namespace of its own."""
        return self.series.server == Kind.RCSSSERVER and not self.open_network


@dataclass
class TeamResult:
    """One side's result in one match. What could not be measured is None."""

    name: str
    goals: int
    cpu_seconds: float | None = None
    peak_megabytes: float | None = None
    missed_cycles: int | None = None  # summed over the players
    error_replies: int | None = None
    statistics: dict[str, float] = field(default_factory=dict)  # from the game log
    forecasts: dict[str, list[int]] = field(default_factory=dict)  # from `count_pass_outcomes`
    has_coach: bool | None = None


@dataclass
class MatchResult:
    """The result of a valid match."""

    number: int
    seed: int
    server_seed: int | None  # printed by a UDP server; rcssserver's cannot be chosen
    team_is_left: bool
    team: TeamResult
    opponent: TeamResult
    seconds: float  # of wall time

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Self:
        """Return the result that has these `dataclasses.asdict` fields."""
        fields |= {role: TeamResult(**fields[role]) for role in ("team", "opponent")}
        return cls(**fields)

    @property
    def goal_difference(self) -> int:
        """The goals of `team` minus those of `opponent`."""
        return self.team.goals - self.opponent.goals

    def __str__(self) -> str:
        team, opponent = self.team, self.opponent
        return f"{team.name} {team.goals}:{opponent.goals} {opponent.name}, {self.seconds:.1f} s"


@dataclass
class MatchAttempt:
    """A result, or the error that made the match invalid, with the files to store by name."""

    result: MatchResult | None = None
    error: str = ""
    files: dict[str, bytes] = field(default_factory=dict)


class InvalidMatchError(Exception):
    """A match that must not count, as when an agent died or never joined."""


def compute_source_digest(server: Kind, teams: list[TeamSpec]) -> str:
    """Return a digest of the part of Formica's source that plays in such a series."""
    if server == Kind.EMBEDDED:
        return digest_sources(EMBEDDED_SOURCES)
    return digest_sources(TEAM_SOURCES if any(team.runs_formica for team in teams) else ())


def digest_sources(patterns: tuple[str, ...]) -> str:
    """Return a digest of the source files that match the glob `patterns`."""
    paths = [path for pattern in patterns for path in sorted(SOURCE_ROOT.glob(pattern))]
    return hashlib.sha256(b"".join(map(Path.read_bytes, paths))).hexdigest()[:DIGEST_LENGTH]
