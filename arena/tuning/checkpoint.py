"""The checkpoint of a search: its metadata, and the results of each completed generation."""

import json
from pathlib import Path
from typing import Any

from arena.tuning.fitness import TrialResult
from learning.errors import InputError
from learning.files import write_text
from learning.yaml_values import YamlValue

FORMAT = 1
SUFFIX = ".tuning.json"

History = list[list[TrialResult]]  # indexed [generation][trial]


def read_checkpoint(path: Path) -> tuple[dict[str, Any], History]:
    """Return the metadata and the history in `path`. Raise InputError if it is not a checkpoint."""
    try:
        metadata = json.loads(path.read_bytes())
        if metadata["format"] != FORMAT:
            raise ValueError(f"expected format {FORMAT}")
        generations, size = YamlValue(metadata.pop("marks"), "marks"), metadata["population"]
        history = [[*map(_parse_result, row.as_list(size, size))] for row in generations.as_list()]
    except (OSError, ValueError, KeyError, TypeError, RecursionError) as error:
        raise InputError(f"{path}: not a checkpoint of formica tune: {error}") from error
    return metadata, history


def load_history(path: Path, expected_metadata: dict[str, Any]) -> History:
    """Return the history to resume from. Raise InputError if `path` belongs to another search."""
    if not path.exists() or not path.stat().st_size:
        return []
    metadata, history = read_checkpoint(path)
    for key, expected in expected_metadata.items():
        # Compared as text, because the order of the tactics assigns the optimiser's coordinates.
        if json.dumps(metadata.get(key)) != json.dumps(expected):
            raise InputError(f"{path} is of a search with other {key}: remove it, or change --out")
    return history


def write_checkpoint(path: Path, metadata: dict[str, Any], history: History) -> None:
    """Replace `path` atomically."""
    write_text(path, json.dumps({"format": FORMAT} | metadata | {"marks": history}))


def _parse_result(entry: YamlValue) -> TrialResult:
    goals, chances, failed_passes = entry.as_list()
    return TrialResult(goals.as_integer(), chances.as_number(), failed_passes.as_integer())
