"""Tables from CSV, ARFF and Parquet files."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path

import numpy as np
import pyarrow as pa

from learning.errors import InputError, suggest_nearest
from learning.rules.dataset import Column, Dataset
from learning.rules.readers.arff import read_arff
from learning.rules.readers.delimited import read_delimited
from learning.rules.readers.parquet import read_parquet
from learning.rules.readers.schema import (
    RawTable,
    Schema,
    conform_column,
    infer_column,
    make_nominal_column,
    match_categories,
)

MAX_CLASSES = 50
MIN_IDENTIFIER_CATEGORIES = 20  # from here on, mostly distinct values get a warning
READERS = {".arff": read_arff, ".parquet": read_parquet}
READERS |= dict.fromkeys((".csv", ".tsv", ".txt"), read_delimited)


@dataclass(frozen=True)
class ReadOptions:
    """The properties of a table that its file does not declare."""

    class_column: str | None = None  # the last column if None
    ignore: Sequence[str] = ()  # names, or patterns such as 'receiver_*'
    nominal: Sequence[str] = ()  # likewise; columns whose numbers are categories
    decimal: str | None = None  # "." or ","; if None, a point, and 2,672 is rejected as ambiguous
    schema: Schema | None = None  # the columns to read, all of which must exist


def read_table(path: Path, options: ReadOptions | None = None) -> Dataset:
    """Return the rows of a file that have a class. The suffix of `path` selects the format."""
    try:
        if path.suffix.lower() not in READERS:
            raise InputError(f"expected a suffix among {', '.join(READERS)}")
        path.open("rb").close()  # for the operating system's error message
        return _build_dataset(READERS[path.suffix.lower()](path), options or ReadOptions())
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: not UTF-8 text; save the file as UTF-8") from error
    except (InputError, OSError, pa.ArrowException) as error:
        cause = getattr(error, "strerror", None) or " ".join(str(error).split())
        raise InputError(f"{path}: {cause}") from error


def read_test_table(path: Path, training: Dataset, decimal: str | None = None) -> Dataset:
    """Read a table with the columns, column types and class names of `training`."""
    schema = {column.name: column.categories for column in training.columns}
    data = read_table(path, ReadOptions(training.class_column, decimal=decimal, schema=schema))
    indices = match_categories(data.classes, training.classes)
    if max(indices) < 0:
        raise InputError(f"{path}: column {data.class_column!r} has none of the training classes")
    pairs = list(zip(data.classes, indices, strict=True))
    names = [name if index < 0 else training.classes[index] for name, index in pairs]
    classes, labels = np.unique(names, return_inverse=True)
    warnings = [f"class {name!r} does not occur in training" for name, index in pairs if index < 0]
    data = replace(data, classes=tuple(classes.tolist()), labels=labels[data.labels])
    return replace(data, warnings=(*data.warnings, *warnings))


def iterate_warnings(data: Dataset) -> Iterator[str]:
    """Yield a warning for each omission in `data`, and for each suspicious nominal column."""
    yield from data.warnings
    if data.unlabelled_count:
        yield f"rows omitted because they have no class: {data.unlabelled_count}"
    yield from _find_similar_categories(data.class_column, data.classes)
    for column in data.columns:
        categories = column.categories or ()
        yield from _find_similar_categories(column.name, categories)
        if len(categories) >= max(MIN_IDENTIFIER_CATEGORIES, len(data) / 2):
            yield (
                f"column {column.name!r} is nominal, with {len(categories)} different values "
                f"such as {categories[0][:40]!a} in {len(data)} rows"
            )


def _find_similar_categories(name: str, categories: Sequence[str]) -> Iterator[str]:
    """Warn of the first two `categories` that differ only in case or a final period."""
    first_by_key: dict[str, str] = {}
    for category in categories:
        key = unicodedata.normalize("NFKC", category).casefold().rstrip(".")
        first = first_by_key.setdefault(key, category)
        if first != category:
            yield f"column {name!r} holds both {first!a} and {category!a}, which count as different"
            return


def _build_dataset(table: RawTable, options: ReadOptions) -> Dataset:
    ignored = _match_names(options.ignore, table.names)
    nominal = _match_names(options.nominal, table.names)
    class_name = _find_name(options.class_column or table.names[-1], table.names)
    class_column = make_nominal_column(class_name, table.read_column(class_name))
    has_class = ~np.isnan(class_column.values)
    present, labels = np.unique(class_column.values[has_class], return_inverse=True)
    if not len(present):
        raise InputError(f"no row has a value in the class column {class_name!r}")
    if len(present) > MAX_CLASSES:
        raise InputError(
            f"the class column {class_name!r} has {len(present)} different values, where 2 to "
            f"{MAX_CLASSES} are needed; --class names another column"
        )
    columns = [
        _read_column(table, name, options, name in nominal).take(has_class)
        for name in options.schema or table.names
        if name != class_name and name not in ignored
    ]
    if not columns:
        raise InputError(f"no column to learn from besides the class {class_name!r}")
    pa.default_memory_pool().release_unused()  # or Arrow retains the memory of the file's text
    classes = tuple((class_column.categories or ())[int(index)] for index in present)
    unlabelled_count = int((~has_class).sum())
    data = Dataset(tuple(columns), labels, classes, class_name, unlabelled_count, table.warnings)
    return data if table.weights is None else data.apply_weights(table.weights[has_class])


def _read_column(table: RawTable, name: str, options: ReadOptions, is_nominal: bool) -> Column:
    cells = table.read_column(_find_name(name, table.names))
    categories = (options.schema or {}).get(name)
    if is_nominal or categories is not None:
        column = make_nominal_column(name, cells)
    else:
        column = infer_column(name, cells, options.decimal or table.decimal, table.expects_comma)
    return conform_column(column, categories) if options.schema else column


def _match_names(patterns: Sequence[str], names: list[str]) -> set[str]:
    matched = set()
    for pattern in patterns:
        matches = {name for name in names if name == pattern or fnmatchcase(name, pattern)}
        matched |= matches or {_find_name(pattern, names)}
    return matched


def _find_name(name: str, names: list[str]) -> str:
    """Return `name` if it is in `names`, or else the only one that differs in letter case."""
    if name in names:
        return name
    matches = [each for each in names if each.casefold() == name.casefold()]
    if len(matches) != 1:
        raise InputError(f"no column {name!r}{suggest_nearest(name, names)}")
    return matches[0]
