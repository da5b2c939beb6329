"""The coach's settings: `coach.yaml`, overridden by a team file's `coach:` mapping."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from agents.coach.duel_detection import MAX_PAYOFF, DefenderAction
from agents.coach.knowledge import KnowledgeSnapshot, read_knowledge, read_save_file
from agents.coach.type_assignment import QUALITIES
from agents.game.advice import ATTACKER_ACTION_COUNT, MAX_STATES, AttackerAction
from agents.game.numbering import UNUMS
from agents.strategy.models.formation import Role
from learning.yaml_files import read_yaml
from learning.yaml_values import YamlValue

DEFAULTS_PATH = Path(__file__).with_name("coach.yaml")
FORMAT = 1
ATTACKER_ACTION_NAMES = [play.name.lower() for play in AttackerAction]
DEFENDER_ACTION_NAMES = [reply.name.lower() for reply in DefenderAction]
BOOLEAN_KEYS = ("lineup", "substitutes", "scouting", "marking", "risk", "learning")
INTEGER_RANGES = {
    "states": (1, MAX_STATES),
    "interval": (1, 100_000),
    "chasing_formation": (0, 99),
    "guarding_formation": (0, 99),
}
MAX_WEIGHT = 1e6  # in magnitude; only the ratios of the weights matter
ROLE_KEYS = {role: role.name.lower() for role in Role}
ROLE_KEYS |= {Role.HOLDER: "holding_midfielder", Role.STRIKER: "centre_forward"}
# The roles of 4-3-3 in unum order, for a coach without a team, as in `formica scout`.
DEFAULT_ROLES = (
    *(Role.GOALIE, Role.CENTRE_BACK, Role.CENTRE_BACK, Role.FULL_BACK, Role.FULL_BACK),
    *(Role.HOLDER, Role.MIDFIELDER, Role.MIDFIELDER, Role.WINGER, Role.WINGER, Role.STRIKER),
)


@dataclass(frozen=True, eq=False)
class CoachSettings:
    """The validated settings. coach.yaml describes the fields up to `save`."""

    lineup: bool
    substitutes: bool
    scouting: bool
    marking: bool
    risk: bool
    learning: bool
    states: int
    interval: int
    chasing_formation: int
    guarding_formation: int
    knowledge: KnowledgeSnapshot | None
    save: Path | None
    roles: tuple[Role, ...]  # in unum order
    weights: np.ndarray  # [player, quality]
    prior_payoffs: np.ndarray  # [play, reply]: the attacker's


def read_settings(
    overrides: Mapping[str, Any], formation_roles: Sequence[Role] = DEFAULT_ROLES
) -> CoachSettings:
    """Validate `overrides`, and read the knowledge file that they name.

    A player has its role in `formation_roles`, unless `overrides` lists it in a role's `shirts`.
    """
    defaults = _load_defaults()
    fields = _apply_overrides(defaults, YamlValue(overrides, "coach"))
    values: dict[str, Any] = {key: fields[key].as_boolean() for key in BOOLEAN_KEYS}
    values |= {key: fields[key].as_integer(*limits) for key, limits in INTEGER_RANGES.items()}
    knowledge = fields["knowledge"].value
    if not isinstance(knowledge, KnowledgeSnapshot):
        knowledge = read_knowledge(path) if (path := _parse_path(fields["knowledge"])) else None
    values |= {"knowledge": knowledge, "save": _parse_path(fields["save"])}
    payoffs, replies, roles = (
        _apply_overrides(defaults[key], fields[key]) for key in ("payoffs", "replies", "roles")
    )
    values["roles"], values["weights"] = _parse_roles(roles, formation_roles)
    return CoachSettings(**values, prior_payoffs=_parse_prior_payoffs(payoffs, replies))


def resolve_overrides(
    overrides: Mapping[str, Any], formation_roles: Sequence[Role]
) -> dict[str, Any]:
    """Return validated `overrides` that depend on neither a formation nor an input file.

    Every role lists its `shirts`, and `knowledge` is a KnowledgeSnapshot or None.
    """
    settings, rows = read_settings(overrides, formation_roles), {}
    if settings.save:
        read_save_file(settings.save)
    for role, key in ROLE_KEYS.items():
        unums = [unum for unum, own in zip(UNUMS, settings.roles, strict=True) if own == role]
        rows[key] = {**overrides.get("roles", {}).get(key, {}), "shirts": unums}
    return {**overrides, "roles": rows, "knowledge": settings.knowledge}


@functools.cache
def _load_defaults() -> dict[str, Any]:
    return read_yaml(DEFAULTS_PATH, FORMAT)


def _apply_overrides(defaults: dict[str, Any], overrides: YamlValue) -> dict[str, YamlValue]:
    fields = YamlValue(defaults, overrides.location).as_mapping()
    return fields | overrides.as_fields(optional=defaults)


def _parse_path(field: YamlValue) -> Path | None:
    field.require(isinstance(field.value, str | Path | None), "a file name")
    return Path(field.value).expanduser() if field.value else None


def _parse_prior_payoffs(rows: dict[str, YamlValue], replies: dict[str, YamlValue]) -> np.ndarray:
    shape = ATTACKER_ACTION_COUNT, 2  # the column's play, and whose payoff
    game = np.array([rows[name].as_array(shape, 0, MAX_PAYOFF) for name in ATTACKER_ACTION_NAMES])
    plays = {play.name.lower(): play for play in AttackerAction}
    columns = [
        game[:, [item.as_choice(plays) for item in replies[name].as_list(1)], 0].mean(axis=1)
        for name in DEFENDER_ACTION_NAMES
    ]
    return np.stack(columns, axis=1)


def _parse_roles(
    rows: dict[str, YamlValue], formation_roles: Sequence[Role]
) -> tuple[tuple[Role, ...], np.ndarray]:
    """Return each player's role, and its weights."""
    weights, listed_roles = {}, dict[int, Role]()
    for role, key in ROLE_KEYS.items():
        defaults = {"shirts": [], **dict.fromkeys(QUALITIES, 0), **_load_defaults()["roles"][key]}
        fields = _apply_overrides(defaults, rows[key])
        weights[role] = [fields[name].as_number(-MAX_WEIGHT, MAX_WEIGHT) for name in QUALITIES]
        for item in fields["shirts"].as_list():
            if (unum := item.as_integer(1, len(UNUMS))) in listed_roles:
                fields["shirts"].raise_error(f"{unum} is listed twice")
            listed_roles[unum] = role
    roles = tuple(map(listed_roles.get, UNUMS, formation_roles, strict=True))
    return roles, np.array([weights[role] for role in roles])
