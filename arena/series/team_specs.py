"""The teams of a series: one of ours, from a preset, a file or a revision, or a start command."""

import dataclasses
import functools
import hashlib
import re
import shlex
import shutil
import string
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from arena.series.command_files import DIGEST_LENGTH, digest_command_files
from arena.series.processes import FORMICA_COMMAND
from arena.series.revisions import export_commit, find_commit
from arena.series.scratch import make_scratch_directory
from learning.errors import InputError
from learning.yaml_files import YAML_SUFFIXES

# Lazy, so that the process that supervises a UDP match does not load numba.
lazy from agents.player.team import Team, list_presets, load_team

PLACEHOLDERS = ("host", "port", "coach_port", "trainer_port", "name")
_PLACEHOLDER = re.compile(r"(?<!\$)\{(\w+)\}")  # ${NAME} belongs to a shell
DEFAULT_FLAGS = ("-h", "{host}", "-p", "{port}", "-P", "{coach_port}", "-t", "{name}")
SHELL_OPERATORS = {"cd", "&&", "||", ";", "|", "&", ">", "<"}
_INTERPRETER = re.compile(r"python[\d.]*|(ba)?sh|env|java")
_FORMICA_TEAM = re.compile(r"\b(formica|arena) team\b")
GENERIC_NAMES = {"start", "src", "bin", "build", "scripts", "team"}
MAX_NAME_LENGTH = 15  # the server's limit
NAME_SUFFIXES = ("", *(f"_{letter}" for letter in string.ascii_uppercase[1:]))


@dataclass(frozen=True)
class TeamSpec:
    """How to load or start a team. Exactly one of `team` and `command` is set."""

    name: str  # on the server and in results
    fingerprint: str  # of our team's data, or of the files that a command names
    team: str | None = None  # our preset, or the absolute path of our team file
    command: str | None = None  # a start command, with placeholders
    files: dict[str, str] = field(default_factory=dict, hash=False)  # the command's, with digests
    knowledge: bytes | None = field(default=None, repr=False)  # replaces the coach's knowledge file

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Self:
        """Return a stored team. Without `files`, a command's fingerprint is its program's."""
        if fields["command"] and "files" not in fields:
            words = shlex.split(fields["command"])
            program = words[3] if words[:2] == ["env", "-C"] else words[0]
            fields = fields | {"files": {program: fields["fingerprint"]}}
        return cls(**fields)

    @property
    def runs_formica(self) -> bool:
        """Whether its play depends on Formica's code."""
        return not self.command or bool(_FORMICA_TEAM.search(self.command))


def parse_team_spec(text: str, used_names: Collection[str] = ()) -> TeamSpec:
    """Return the team that `--team text` means, with a name that is not in `used_names`."""
    path = Path(text)
    is_file = path.is_file()
    words = [text] if is_file else _split_command(text)
    is_program = ("/" in words[0] or len(words) > 1) and shutil.which(words[0])
    is_team_file = path.suffix.lower() in YAML_SUFFIXES and (is_file or not is_program)
    may_be_revision = len(words) == 1 and not (is_team_file or is_file or is_program)
    if may_be_revision and text.lower() not in list_presets() and (commit := find_commit(text)):
        spec = _make_revision_spec(commit)
    elif is_team_file or (len(words) == 1 and not is_program and "/" not in text):
        spec = _make_our_spec(str(path.resolve()) if is_team_file else text)
    else:
        spec = _make_command_spec(words)
    return dataclasses.replace(spec, name=_make_valid_name(spec.name, used_names))


@functools.cache
def get_team(spec: TeamSpec) -> Team:
    """Return the team that `spec` fingerprints. Raise InputError if its files have changed."""
    team = load_with_knowledge(str(spec.team), spec.knowledge)
    if team.fingerprint != spec.fingerprint:
        raise InputError(f"the team {spec.team} has changed since the series began")
    return team


def has_coach(spec: TeamSpec) -> bool:
    """Return whether `spec` is one of our teams and declares a coach."""
    return bool(spec.team) and get_team(spec).coach is not None


def load_with_knowledge(team: str, knowledge: bytes | None) -> Team:
    """Load `team` with `knowledge`, if given, as the content of its coach's knowledge file."""
    if knowledge is None:
        return load_team(team)
    with make_scratch_directory() as directory:
        (path := directory / "knowledge.yaml").write_bytes(knowledge)
        return load_team(team, knowledge=path)


def check_unchanged(spec: TeamSpec) -> None:
    """Raise InputError unless a process started now would read the fingerprinted files."""
    if not spec.command:
        get_team.__wrapped__(spec)
        return
    digests = digest_command_files(shlex.split(spec.command))
    for path, digest in spec.files.items():
        if digests.get(path) != digest:
            raise InputError(
                f"{path}, which the start command of {spec.name} names, has changed since the"
                " series began. If the team writes this file, give it the suffix .log"
            )


def build_start_command(spec: TeamSpec, values: dict[str, Any]) -> list[str]:
    """Return the command with `values` for its placeholders. Each value stays one word."""
    launcher = [*FORMICA_COMMAND, "team", "--team", str(spec.team)]
    words = shlex.split(spec.command) if spec.command else DEFAULT_FLAGS
    filled = [_PLACEHOLDER.sub(lambda found: str(values[found[1]]), word) for word in words]
    return filled if spec.command else [*launcher, *filled]


def _make_our_spec(source: str) -> TeamSpec:
    name, team, knowledge = Path(source).stem, load_team(source), None
    if team.knowledge:
        with make_scratch_directory() as directory:
            team.knowledge.write(path := directory / "knowledge.yaml")
            knowledge = path.read_bytes()
    return TeamSpec(name[:1].upper() + name[1:], team.fingerprint, source, knowledge=knowledge)


def _make_revision_spec(commit: str) -> TeamSpec:
    words = ["env", f"PYTHONPATH={export_commit(commit)}", *FORMICA_COMMAND, "team", *DEFAULT_FLAGS]
    return TeamSpec(
        f"Formica_{commit}",
        commit[:DIGEST_LENGTH],
        command=shlex.join(words),
        files=digest_command_files(words),
    )


def _make_command_spec(words: list[str]) -> TeamSpec:
    if operators := SHELL_OPERATORS.intersection(words):
        raise InputError(
            f"no shell reads a start command, so {min(operators)!r} has no effect:"
            " wrap it as sh -c '...', or change directory with env -C DIRECTORY"
        )
    if not (found := shutil.which(Path(words[0]).expanduser() if "~" in words[0] else words[0])):
        raise InputError(f"{words[0]!r} is not an executable program, a team file or a preset")
    placeholders = _PLACEHOLDER.findall(" ".join(words[1:]))
    if unknown := set(placeholders).difference(PLACEHOLDERS):
        known = ", ".join(f"{{{name}}}" for name in PLACEHOLDERS)
        raise InputError(f"unknown placeholder {{{min(unknown)}}}: a command may use {known}")
    program = Path(found).absolute()
    # Teams read files from their working directory. Arguments could be relative to the current one.
    prefix = ["env", "-C", str(program.parent)] if len(words) == 1 else []
    command = shlex.join(
        [*prefix, str(program), *words[1:], *(() if placeholders else DEFAULT_FLAGS)]
    )
    files = digest_command_files(shlex.split(command))
    fingerprint = hashlib.sha256("".join(files.values()).encode()).hexdigest()[:DIGEST_LENGTH]
    return TeamSpec(_derive_name(words), fingerprint, command=command, files=files)


def _split_command(text: str) -> list[str]:
    try:
        words = shlex.split(text)
    except ValueError as error:
        raise InputError(f"cannot read the command {text!r}: {error}") from error
    if not words:
        raise InputError("a team is a preset, a team file or a start command, and cannot be empty")
    return words


def _derive_name(words: list[str]) -> str:
    """Return the distinctive part of the first path: helios-base in helios-base/src/start.sh."""
    paths = [Path(word) for word in words if "/" in word]
    candidates = (path for path in paths if not _INTERPRETER.fullmatch(path.name))
    path = next(candidates, Path(words[0])).resolve()
    parts = [path.stem, *(parent.name for parent in path.parents)]
    return next(part for part in parts if part not in GENERIC_NAMES)


def _make_valid_name(name: str, used_names: Collection[str]) -> str:
    stem = re.sub(r"[^A-Za-z0-9_-]+", "_", name).strip("_-") or "Team"
    names = [stem[: MAX_NAME_LENGTH - len(suffix)] + suffix for suffix in NAME_SUFFIXES]
    return next(candidate for candidate in names if candidate not in used_names)
