"""Trials as a CSV or Parquet table, which `formica train` reads without options."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet

from agents.game.pass_outcome import PASS_CLASSES, PassClass
from agents.strategy.models.pass_features import FEATURE_NAMES
from agents.trainer.trainer import TRIAL_DTYPE
from learning.errors import InputError
from learning.files import replace_atomically
from learning.rules.dataset import Column, Dataset

FORMAT = 2
SUCCESS = "Success"
CLASS_COLUMN = "outcome"
METADATA_COLUMNS = ("format", "recipe", "seed")  # constant, so no learner can use them
COLUMNS = [*METADATA_COLUMNS, *FEATURE_NAMES, CLASS_COLUMN]
SUFFIXES = (".csv", ".parquet")
CONFLICT_HINT = "name another file, or delete it"


class TrialTable(NamedTuple):
    """The contents of a table file, which stores only `features` and `outcome` of a trial."""

    trials: np.ndarray
    digest: int  # the column `recipe`, from `CollectionConfig.compute_digest`
    seed: int


def check_suffix(path: Path) -> None:
    """Raise InputError unless `path` ends in one of SUFFIXES."""
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"{path}: expected a name that ends in .csv or .parquet")


def write_trials(path: Path, contents: TrialTable) -> None:
    """Replace `path` atomically, in the format that its suffix names."""
    trials, digest, seed = contents
    metadata = [np.full(len(trials), value) for value in (FORMAT, digest, seed)]
    # Adding 0 turns -0 into 0, as reading a CSV column of integers would.
    features = [pa.array(values + 0, from_pandas=True) for values in trials["features"].T]
    table = pa.table([*metadata, *features, np.array(PASS_CLASSES)[trials["outcome"]]], COLUMNS)
    write = pyarrow.csv.write_csv if _is_csv(path) else pyarrow.parquet.write_table
    with replace_atomically(path) as temporary_path:
        write(table, temporary_path)


def read_trials(path: Path) -> TrialTable | None:
    """Read what `write_trials` wrote. Return None if `path` is missing or empty."""
    if not (path.is_file() and path.stat().st_size):
        return None
    try:
        table = pyarrow.csv.read_csv(path) if _is_csv(path) else pyarrow.parquet.read_table(path)
        return _convert_table(table)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    except (pa.ArrowException, KeyError, OSError, TypeError, ValueError) as error:
        problem = f"exists, and is not a table of trials in format {FORMAT}"
        raise InputError(f"{path}: {problem}; {CONFLICT_HINT}") from error


def compute_outcome_fractions(trials: np.ndarray) -> dict[str, float]:
    """Return the fraction of `trials` in each class, by its lower-case name."""
    fractions = np.bincount(trials["outcome"], minlength=len(PASS_CLASSES)) / len(trials)
    return dict(zip(map(str.lower, PASS_CLASSES), fractions.tolist(), strict=True))


def build_dataset(trials: np.ndarray, names: tuple[str, ...]) -> Dataset:
    """Return a learner's input, with only the features in `names`."""
    values = trials["features"]
    columns = [Column(name, values[:, FEATURE_NAMES.index(name)].copy()) for name in names]
    classes = PASS_CLASSES[: trials["outcome"].max(initial=PassClass.MISS) + 1]
    return Dataset(tuple(columns), trials["outcome"].copy(), classes, CLASS_COLUMN)


def _is_csv(path: Path) -> bool:
    return path.suffix.lower() == ".csv"


def _convert_table(table: pa.Table) -> TrialTable:
    """Raise ValueError for other columns, an unknown outcome or metadata that is not constant."""
    [version], [digest], [seed] = (table[name].unique().to_pylist() for name in METADATA_COLUMNS)
    if version != FORMAT:
        raise ValueError("unexpected format")
    if missing := [name for name in FEATURE_NAMES if name not in table.column_names]:
        raise InputError(f"lacks the feature column {missing[0]!r}: collect into a new file")
    if table.column_names != COLUMNS:
        raise ValueError("unexpected columns")
    trials = np.zeros(len(table), TRIAL_DTYPE)
    for index, name in enumerate(FEATURE_NAMES):
        trials["features"][:, index] = table[name].cast(pa.float32(), safe=False).to_numpy()
    trials["outcome"] = [PASS_CLASSES.index(name) for name in table[CLASS_COLUMN].to_pylist()]
    return TrialTable(trials, int(digest), int(seed))
