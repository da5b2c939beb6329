"""Parsing librcsc's formation files: JSON, CSV, and the text formats 1 to 3 and Static.

Every format lists all eleven positions in each sample. Pair (symmetry) numbers only serve the
formation editor, so they are ignored.
"""

import csv
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from agents.game.numbering import UNUMS
from agents.game.pitch import TEAM_SIZE
from agents.player.loaders.delaunay import quantize_positions
from agents.strategy.models.triangulation import BALL, MAX_SAMPLES
from learning.errors import InputError
from learning.yaml_values import parse_number

MAX_BYTES = 1_000_000
COORDINATE_RANGE = (-300, 300)  # metres
DELAUNAY, STATIC = "DelaunayTriangulation", "Static"
UNUM_KEYS = [str(unum) for unum in UNUMS]
SAMPLE_KEYS = ["ball", *UNUM_KEYS]
COORDINATE_COUNT = 2 * len(SAMPLE_KEYS)
NO_TYPES = [""] * TEAM_SIZE


class HeliosFile(NamedTuple):
    """The content of a formation file."""

    role_names: list[str]  # in the order of the unums
    role_types: list[str]  # likewise: G, DF, MF, FW or anything else
    positions: np.ndarray  # complex, [sample, BALL or unum]


def read_helios_file(path: Path) -> HeliosFile:
    """Read a formation in any of librcsc's formats. Raise InputError if it is malformed."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"larger than the limit of {MAX_BYTES} bytes")
        content = path.read_bytes()
        return _parse_content(content.decode(json.detect_encoding(content), errors="replace"))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    except KeyError as error:
        raise InputError(f"{path}: the key {error} is missing") from error
    except (ValueError, TypeError, RecursionError, csv.Error) as error:
        raise InputError(f"{path}: not a valid librcsc formation: {error}") from error


def _parse_content(text: str) -> HeliosFile:
    lines = ["" if line.lstrip().startswith(("#", "//")) else line for line in text.splitlines()]
    text = "\n".join(lines)
    start = text.lstrip()
    if start.startswith("{"):
        return _parse_json(json.loads(text))
    if start.startswith("Method"):
        return _parse_csv(lines)
    if start.startswith("Formation"):
        return _parse_text(_LineReader(lines))
    first_line = start.partition("\n")[0]
    raise InputError(f"expected JSON, 'Formation ...' or 'Method,...', not {first_line[:40]!r}")


def _parse_json(document: dict[str, Any]) -> HeliosFile:
    _check_method(document.get("method", DELAUNAY))
    numbers = [parse_number(role["number"], "role: number") for role in document["role"]]
    if sorted(numbers) != list(UNUMS):
        raise InputError(f"role: expected each number from 1 to {TEAM_SIZE} once")
    roles = [document["role"][index] for index in np.argsort(numbers)]
    names = [str(role["name"]) for role in roles]
    types = [str(role.get("type")) for role in roles]
    rows = [[row[key][axis] for key in SAMPLE_KEYS for axis in "xy"] for row in document["data"]]
    return HeliosFile(names, types, _parse_samples(rows))


def _parse_csv(lines: list[str]) -> HeliosFile:
    records = [[cell.strip() for cell in row if cell.strip()] for row in csv.reader(lines)]
    fields = {record[0]: record[1:] for record in records if record}
    method = "".join(fields["Method"])
    _check_method(method)
    names, types = fields["RoleName"], fields.get("RoleType", NO_TYPES)
    if not len(names) == len(types) == TEAM_SIZE:
        raise InputError(f"RoleName and RoleType: expected {TEAM_SIZE} values each")
    if method == STATIC:
        return HeliosFile(names, types, _parse_samples([["0", "0", *fields["Position"]]]))
    rows = [record[1:] for record in records if record and record[0].isdigit()]
    _check_sample_count("".join(fields["Size"]), rows)
    return HeliosFile(names, types, _parse_samples(rows))


class _LineReader:
    """The non-empty lines of a text file, as lists of words."""

    def __init__(self, lines: list[str]) -> None:
        numbered = [(number, line.split()) for number, line in enumerate(lines, start=1)]
        self._pending = [(number, words) for number, words in reversed(numbered) if words]

    def peek_words(self) -> list[str]:
        """Return the next line without consuming it, or [] at the end of the file."""
        return self._pending[-1][1] if self._pending else []

    def read_values(self, prefix: str, count: int = 0) -> list[str]:
        """Consume a line that starts with `prefix`, and return the `count` words after it."""
        prefix_words = prefix.split()
        parts = [repr(prefix)] * bool(prefix) + [f"{count} values"] * bool(count)
        expected = " and ".join(parts)
        if not self._pending:
            raise InputError(f"expected {expected}, but the file ends")
        number, words = self._pending.pop()
        start, values = words[: len(prefix_words)], words[len(prefix_words) :]
        if start != prefix_words or len(values) < count:
            raise InputError(f"line {number}: expected {expected}, not {' '.join(words)!r}")
        return values[:count]


def _parse_text(reader: _LineReader) -> HeliosFile:
    version = "".join(reader.peek_words()[2:3]) or "1"
    (method,) = reader.read_values("Formation", 1)
    _check_method(method)
    if method == STATIC:
        return _parse_static(reader)
    if version == "1":
        return _parse_version_1(reader)
    if version in ("2", "3"):
        return _parse_sections(reader, has_types=version == "3")
    raise InputError(f"expected format version 1, 2 or 3, not {version!r}")


def _parse_static(reader: _LineReader) -> HeliosFile:
    players = [reader.read_values(unum, 3) for unum in UNUM_KEYS]
    row = ["0", "0", *(value for _, *position in players for value in position)]
    return HeliosFile([name for name, *_ in players], NO_TYPES, _parse_samples([row]))


def _parse_version_1(reader: _LineReader) -> HeliosFile:
    names = reader.read_values("", 2 * TEAM_SIZE)[::2]  # each is followed by its pair number
    rows = []
    while reader.peek_words() not in ([], ["End"]):
        rows.append(reader.read_values("", COORDINATE_COUNT))
    return HeliosFile(names, NO_TYPES, _parse_samples(rows))


def _parse_sections(reader: _LineReader, has_types: bool) -> HeliosFile:
    reader.read_values("Begin Roles")
    roles = [reader.read_values(unum, 2) for unum in UNUM_KEYS]
    first_words, second_words = map(list, zip(*roles, strict=True))
    names, types = (second_words, first_words) if has_types else (first_words, NO_TYPES)
    reader.read_values("End Roles")
    (declared_count,) = reader.read_values("Begin Samples 2", 1)
    rows = []
    while reader.peek_words()[:1] not in ([], ["End"]):
        reader.read_values("-----")
        rows.append([value for key in ("Ball", *UNUM_KEYS) for value in reader.read_values(key, 2)])
    _check_sample_count(declared_count, rows)
    return HeliosFile(names, types, _parse_samples(rows))


def _check_method(method: Any) -> None:
    if method not in (DELAUNAY, STATIC):
        raise InputError(f"expected the method {DELAUNAY} or {STATIC}, not {method!r}")


def _check_sample_count(declared_count: str, rows: list[list[str]]) -> None:
    if parse_number(declared_count, "the sample count") != len(rows):
        raise InputError(f"declares {declared_count} samples, but has {len(rows)}")


def _parse_samples(rows: Sequence[Sequence[Any]]) -> np.ndarray:
    """Convert rows of x and y, for the ball and then each player, to complex positions."""
    if not 1 <= len(rows) <= MAX_SAMPLES:
        raise InputError(f"expected from 1 to {MAX_SAMPLES} samples, as librcsc, not {len(rows)}")
    positions = np.array([_parse_sample(row, index) for index, row in enumerate(rows)])
    balls = quantize_positions(positions[:, BALL]).tolist()
    for index, ball in enumerate(balls):
        if (first_index := balls.index(ball)) != index:
            raise InputError(f"samples {first_index} and {index} have the same ball position")
    return positions


def _parse_sample(row: Sequence[Any], index: int) -> np.ndarray:
    if len(row) != COORDINATE_COUNT:
        raise InputError(f"sample {index}: expected {COORDINATE_COUNT} numbers, not {len(row)}")
    locations = [f"sample {index}: position {key!r}" for key in SAMPLE_KEYS for _ in "xy"]
    numbers = [parse_number(*pair, *COORDINATE_RANGE) for pair in zip(row, locations, strict=True)]
    return np.array(numbers).view(complex)
