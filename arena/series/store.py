"""The directory of a series: its specification, and each match as soon as it ends.

series.json                the specification
knowledge-team.yaml        the coach's knowledge at the start, for each role that has any
0001/result.json           a valid match, beside its logs
spoiled/0002-1/fault.json  an invalid attempt, beside its logs
"""

import contextlib
import dataclasses
import itertools
import json
import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from arena.series.models import ROLES, MatchAttempt, MatchResult, MatchSpec, SeriesSpec
from arena.series.scratch import lock_directory
from learning.errors import InputError
from learning.files import TEMPORARY_PREFIX, remove_stale_files, replace_atomically, write_text

FORMAT = 1
STAGING_NAME = ".unfinished"  # the directory of the match that is being stored


class SeriesStore:
    """Reads and writes the directory of one series. Damaged files raise InputError."""

    def __init__(self, directory: Path) -> None:
        self.directory = directory

    def read_series(self) -> SeriesSpec | None:
        """Return the stored series, if there is one."""
        path = self.directory / "series.json"
        if not path.exists():
            return None
        with open_json(path) as fields:
            for role in filter(fields.get, ROLES):
                if (knowledge_path := self._get_knowledge_path(role)).exists():
                    fields[role]["knowledge"] = knowledge_path.read_bytes()
            return SeriesSpec.from_json(fields)

    def has_results(self) -> bool:
        """Return whether any match is stored. Until one is, another series may replace this one."""
        return any(self.directory.glob("[0-9]*/"))

    @contextlib.contextmanager
    def claim_directory(self, series: SeriesSpec) -> Iterator[None]:
        """Lock the directory for `series`. It may hold no other series' results or other files."""
        with contextlib.ExitStack() as stack:
            try:
                self.directory.mkdir(parents=True, exist_ok=True)
                stack.enter_context(lock_directory(self.directory))
            except BlockingIOError:
                raise InputError(f"{self.directory}: another series is playing there now") from None
            except OSError as error:
                message = f"{self.directory}: cannot be a directory: {error.strerror}"
                raise InputError(message) from error
            remove_stale_files(self.directory)
            self._prepare_directory(series)
            yield

    def _prepare_directory(self, series: SeriesSpec) -> None:
        if stored := self.read_series():
            if difference := _find_difference(stored, series):
                if self.has_results():
                    problem = f"{self.directory} holds another series ({difference})"
                    raise InputError(f"{problem}: choose another --out")
                shutil.rmtree(self.directory / "spoiled", ignore_errors=True)
            shutil.rmtree(self.directory / STAGING_NAME, ignore_errors=True)
        elif any(not path.name.startswith(TEMPORARY_PREFIX) for path in self.directory.iterdir()):
            raise InputError(f"{self.directory} holds files but no series: choose another --out")
        if not self.has_results():
            self._write_series(series)

    def _write_series(self, series: SeriesSpec) -> None:
        write_json(self.directory / "series.json", series.to_json())
        for role in ROLES:
            path = self._get_knowledge_path(role)
            if (team := series.roles.get(role)) and team.knowledge:
                _write_bytes(path, team.knowledge)
            else:
                path.unlink(missing_ok=True)

    def _get_knowledge_path(self, role: str) -> Path:
        return self.directory / f"knowledge-{role}.yaml"

    def read_results(self) -> dict[int, MatchResult]:
        """Return the stored results by match number, in order."""
        results = {}
        for path in self.directory.glob("[0-9]*/result.json"):
            with open_json(path) as fields:
                del fields["series"]
                results[fields["number"]] = MatchResult.from_json(fields)
        return dict(sorted(results.items()))

    def read_invalid_attempts(self) -> list[dict[str, Any]]:
        """Return the `number`, `seed` and `fault` of each invalid attempt."""
        attempts = []
        for path in sorted(self.directory.glob("spoiled/*/fault.json")):
            with open_json(path) as fields:
                attempts.append(fields)
        return attempts

    def get_match_directory(self, number: int) -> Path:
        """Return the directory of the valid match `number`."""
        return self.directory / f"{number:04}"

    def add_logs(self, number: int, files: Mapping[str, bytes]) -> None:
        """Add `files` to the stored match `number`."""
        for name, content in files.items():
            _write_bytes(self.get_match_directory(number) / name, content)

    def save_attempt(self, spec: MatchSpec, attempt: MatchAttempt) -> Path:
        """Store an attempt atomically, and return its directory.

        If its logs cannot be written, as on a full disk, store the rest and raise InputError.
        """
        target, staging = self._choose_directory(spec, attempt), self.directory / STAGING_NAME
        try:
            staging.mkdir()
            if attempt.result:
                fields = dataclasses.asdict(attempt.result) | {"series": spec.series.to_json()}
                write_json(staging / "result.json", fields)
            else:
                fields = {"number": spec.number, "seed": spec.seed, "fault": attempt.error}
                write_json(staging / "fault.json", fields)
            try:
                for name, content in attempt.files.items():
                    (staging / name).write_bytes(content)
            except OSError:
                for name in attempt.files:
                    (staging / name).unlink(missing_ok=True)
                staging.rename(target)
                raise
            return staging.rename(target)
        except OSError as error:
            raise InputError(
                f"{target}: cannot be written: {error.strerror}."
                f" To resume, repeat the command with --out {self.directory}"
            ) from error
        finally:
            shutil.rmtree(staging, ignore_errors=True)

    def _choose_directory(self, spec: MatchSpec, attempt: MatchAttempt) -> Path:
        if not attempt.result:
            (parent := self.directory / "spoiled").mkdir(exist_ok=True)
            paths = (parent / f"{spec.number:04}-{n}" for n in itertools.count(1))
            return next(path for path in paths if not path.exists())
        if (target := self.get_match_directory(spec.number)).exists():
            raise InputError(f"{target} has no result.json: remove it to play that match again")
        return target


def _write_bytes(path: Path, content: bytes) -> None:
    with replace_atomically(path) as temporary_path:
        temporary_path.write_bytes(content)


def write_json(path: Path, fields: dict[str, Any]) -> None:
    """Replace `path` atomically with `fields` and the format number."""
    write_text(path, json.dumps({"format": FORMAT} | fields, indent=1) + "\n")


@contextlib.contextmanager
def open_json(path: Path) -> Iterator[dict[str, Any]]:
    """Yield the fields of `path`. A missing or invalid one, in the block too, is an InputError."""
    try:
        fields = json.loads(path.read_bytes())
        if (found := fields.pop("format")) != FORMAT:
            raise ValueError(f"it has format {found!r}, and this release reads {FORMAT}")
        yield fields
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(f"{path}: not a file of a series: {error}") from error


def _find_difference(stored: SeriesSpec, series: SeriesSpec) -> str | None:
    """Describe one difference, preferring a cause to the fingerprint that it changes."""
    old, new = stored.to_json(), series.to_json()
    differences = [*_list_differences(old | {"code": None}, new | {"code": None})]
    if stored.code != series.code:
        differences.append("it was played by another version of Formica's code")
    return min(differences, key=lambda text: " fingerprint is " in text, default=None)


def _list_differences(old: Any, new: Any, key_path: str = "") -> Iterator[str]:
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            yield from _list_differences(old.get(key), new.get(key), f"{key_path} {key}")
    elif old != new:
        yield f"its{key_path} is {old}, not {new}"
