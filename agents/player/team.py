"""Team files: formations, learned models, tactics, a coach and an extension. See docs/teams.md."""

import dataclasses
import functools
import hashlib
import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple, Self, cast

import numpy as np

from agents.coach.knowledge import KnowledgeSnapshot
from agents.coach.settings import resolve_overrides
from agents.player.extension import Extension
from agents.player.extension_actions import consult_extension
from agents.player.loaders.formation_file import fill_formation
from agents.player.loaders.helios_formation import fill_from_helios
from agents.player.loaders.model_files import fill_network, fill_pass_model, fill_tactics
from agents.player.memory import CONFIG_DTYPE, MAX_FORMATIONS, AgentMemory, TeamConfig, view_memory
from agents.player.policy import add_policy
from agents.strategy.models.formation import Role
from learning.errors import InputError, suggest_nearest
from learning.records import Array, allocate_records
from learning.rules.rulelist import RuleList
from learning.shared_records import share_record
from learning.yaml_files import read_yaml
from learning.yaml_values import YamlValue

TEAM_FORMAT = 1
TEAM_DIRECTORY = Path(__file__).with_name("teams")
FORMATION_DIRECTORY = Path(__file__).with_name("formations")
RULES_DIRECTORY = Path(__file__).with_name("rules")
NETWORK_DIRECTORY = Path(__file__).with_name("value_models")
DEFAULT_TEAM = "formica"
ROOT_TEAM_PATH = TEAM_DIRECTORY / "handset.yaml"  # sets every key, and so has no base
LIBRCSC_SUFFIXES = (".conf", ".json", ".csv")  # any other formation file is YAML
KEYS = ("base", "formation", "rules", "worth", "tactics", "coach", "extension")
# In logs both columns are constant, and in the paper's scenario only the first.
AGE_COLUMNS = ("receiver_age", "look_age")

log = logging.getLogger(__name__)


@dataclasses.dataclass(frozen=True)
class Team:
    """A loaded team file. Unlike a player's memory, it can be pickled for another process."""

    config_bytes: bytes = dataclasses.field(repr=False)  # a TeamConfig, without addresses
    rules: RuleList = dataclasses.field(repr=False)
    coach: dict[str, Any] | None  # for `Coach`, with the roles and the knowledge resolved
    extension: Extension | None
    fingerprint: str
    files: tuple[Path, ...]  # all that it was read from, its own first

    @property
    def config(self) -> TeamConfig:
        """The tactics, formations and models, read-only."""
        return np.frombuffer(self.config_bytes, CONFIG_DTYPE)[0]

    @property
    def knowledge(self) -> KnowledgeSnapshot | None:
        """The content that the coach's knowledge file had when the team was loaded."""
        return _get_knowledge(self.coach)

    def new_memory(self) -> Array[np.uint8]:
        """Return the memory of a player before its first cycle, for this process and its forks."""
        memory = cast(Array[np.uint8], allocate_records(AgentMemory).view(np.uint8))
        content, config = self._copy_config()
        if self.extension:
            self.extension.install(config)
        if config.extension_mask:
            add_policy(memory, consult_extension)
        view_memory(memory).config_address = share_record(bytes(content))
        return memory

    def with_tactics(self, numbers: Mapping[str, float]) -> Self:
        """Return this team with the tactics that `numbers` names changed."""
        content, config = self._copy_config()
        fill_tactics(config.tactics, YamlValue(numbers, "tactics"))
        return self._derive(str(numbers).encode(), config_bytes=bytes(content))

    def with_rules(self, rules: RuleList) -> Self:
        """Return this team with other pass `rules`."""
        content, config = self._copy_config()
        fill_pass_model(config.pass_model, rules)
        return self._derive(bytes(content), config_bytes=bytes(content), rules=rules)

    def with_coach(self, overrides: Mapping[str, Any] | None) -> Self:
        """Return this team with `overrides` applied to its coach, or with no coach for None."""
        coach = None
        if overrides is not None:
            coach = resolve_overrides({**(self.coach or {}), **overrides}, _get_roles(self.config))
        return self._derive(_encode_coach(overrides, coach), coach=coach)

    def _copy_config(self) -> tuple[bytearray, TeamConfig]:
        content = bytearray(self.config_bytes)
        return content, np.frombuffer(content, CONFIG_DTYPE)[0]

    def _derive(self, difference: bytes, **changes: Any) -> Self:
        fingerprint = _compute_digest(self.fingerprint.encode() + difference)
        return dataclasses.replace(self, fingerprint=fingerprint, **changes)


class _Setting(NamedTuple):
    yaml: YamlValue
    directory: Path  # of the file that sets it, to which a path is relative


def list_presets(directory: Path = TEAM_DIRECTORY) -> list[str]:
    """Return the names of the shipped teams, or of the files in another shipped `directory`."""
    return sorted(path.stem for path in directory.glob("*.yaml"))


def load_team(name_or_path: str | Path = DEFAULT_TEAM, knowledge: Path | None = None) -> Team:
    """Load a preset or a file. What it leaves out is as in its base, by default the shipped team.

    `knowledge` is read instead of the knowledge file that the coach's settings name.
    """
    configs = allocate_records(TeamConfig)
    config, settings = configs[0], dict[str, _Setting]()
    chain = _read_base_chain(_find_file(YamlValue(name_or_path, "team"), Path(), TEAM_DIRECTORY))
    for path, fields in reversed(chain.items()):
        if "tactics" in fields and fields["tactics"].value:
            fill_tactics(config.tactics, fields["tactics"])
        settings |= {key: _Setting(value, path.parent) for key, value in fields.items()}
    network_path = _find_file(*settings["worth"], NETWORK_DIRECTORY)
    rules_path = _find_file(*settings["rules"], RULES_DIRECTORY)
    files = [*chain, network_path, rules_path, *_fill_formations(config, *settings["formation"])]
    fill_network(config.network, network_path)
    rules = _fill_rules(config, rules_path)
    overrides, coach = _load_coach(settings["coach"].yaml, config, knowledge)
    extension = _load_extension(*settings["extension"])
    files += [source.path for source in (_get_knowledge(coach), extension) if source]
    content, code = np.asarray(configs).tobytes(), extension.source if extension else b""
    fingerprint = _compute_digest(content + _encode_coach(overrides, coach) + code)
    return Team(content, rules, coach, extension, fingerprint, tuple(map(Path.resolve, files)))


def _read_base_chain(path: Path) -> dict[Path, dict[str, YamlValue]]:
    """Return the fields of the file `path`, then those of its base, and so on."""
    chain: dict[Path, dict[str, YamlValue]] = {}
    while path.resolve() not in map(Path.resolve, chain):
        chain[path] = YamlValue(read_yaml(path, TEAM_FORMAT), str(path)).as_fields(optional=KEYS)
        if path.resolve() == ROOT_TEAM_PATH.resolve():
            return chain
        base = chain[path].get("base", YamlValue(DEFAULT_TEAM, str(path)))
        path = _find_file(base, path.parent, TEAM_DIRECTORY)
    raise InputError(f"{path}: base: leads back to this file")


def _fill_formations(config: TeamConfig, setting: YamlValue, directory: Path) -> list[Path]:
    """Load one formation, or a list for the coach to choose from. The first fills the rest."""
    names = setting.as_list(1, MAX_FORMATIONS) if isinstance(setting.value, list) else [setting]
    paths = [_find_file(name, directory, FORMATION_DIRECTORY) for name in names]
    for index, path in enumerate(paths):
        is_librcsc = path.is_dir() or path.suffix.lower() in LIBRCSC_SUFFIXES
        (fill_from_helios if is_librcsc else fill_formation)(config.formations[index], path)
    config.formations[len(names) :] = config.formations[0]
    return paths


def _fill_rules(config: TeamConfig, path: Path) -> RuleList:
    rules = RuleList.load(path)
    try:
        fill_pass_model(config.pass_model, rules)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    constant = rules.about.get("constant_columns")
    if isinstance(constant, list) and [name in constant for name in AGE_COLUMNS] == [True, False]:
        _warn_of_paper_rules(path.resolve())
    return rules


@functools.cache  # once for each path
def _warn_of_paper_rules(path: Path) -> None:
    log.warning(
        "%s: these rules were learned from the paper's scenario, which has only slow passes to"
        " feet, so they misjudge the team's passes and lose heavily: learn from"
        " `formica collect --scenario counterfactual`, or run `formica retrain`",
        path,
    )


def _load_coach(
    setting: YamlValue, config: TeamConfig, knowledge: Path | None
) -> tuple[dict[str, Any] | None, dict[str, Any] | None]:
    """Return the coach's settings as written and as resolved, or None twice for no coach."""
    if setting.value is False:
        return None, None
    overrides = {} if setting.value is True or setting.value is None else setting.value
    setting.require(isinstance(overrides, dict), "a mapping of settings, or false")
    try:
        pinned = overrides | ({"knowledge": knowledge} if knowledge else {})
        return overrides, resolve_overrides(pinned, _get_roles(config))
    except InputError as error:
        raise InputError(f"{setting.location.removesuffix(': coach')}: {error}") from error


def _get_roles(config: TeamConfig) -> list[Role]:
    """Return the roles of the starting formation, by unum."""
    return [Role(slot.role) for slot in config.formations[0].slots]


def _get_knowledge(coach: Mapping[str, Any] | None) -> KnowledgeSnapshot | None:
    return coach.get("knowledge") if coach else None


def _encode_coach(overrides: Mapping[str, Any] | None, coach: Mapping[str, Any] | None) -> bytes:
    """Return the coach's part of a fingerprint: its `overrides` and its knowledge's content."""
    snapshot = _get_knowledge(coach)
    return f"{overrides!r}{snapshot.compute_digest() if snapshot else ''}".encode()


def _load_extension(setting: YamlValue, directory: Path) -> Extension | None:
    if setting.value is None:
        return None
    path = directory / str(setting.value)
    try:
        return Extension(path, path.read_bytes())
    except OSError as error:
        setting.raise_error(f"{setting.value!r}: {error.strerror}")


def _find_file(setting: YamlValue, directory: Path, shipped_directory: Path) -> Path:
    """Return the shipped file that `setting` names, or else its path from `directory`."""
    name, names = str(setting.value), list_presets(shipped_directory)
    if name.lower() in names:
        return shipped_directory / f"{name.lower()}.yaml"
    if not (directory / name).exists():
        hint = suggest_nearest(name, names)
        setting.raise_error(f"{name!r} is no file and none of {', '.join(names)}{hint}")
    return directory / name


def _compute_digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
