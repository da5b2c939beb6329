"""The column types that files and data frames share: how they are inferred and applied.

Every source supplies Arrow arrays. A dictionary array is nominal by declaration, a numeric array
is numeric, and a text array is numeric if all its cells are numbers.
"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from learning.errors import InputError
from learning.rules.dataset import Column, FloatArray
from learning.rules.readers.numerals import cast_plain_numbers, parse_categories, parse_numeral

MISSING_MARKS = ("", "?", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null")
MAX_INTEGER_DIGITS = 100  # int() is slow on much longer text, or rejects it

type Schema = Mapping[str, tuple[str, ...] | None]  # the categories by column; None if numeric


class RawTable(NamedTuple):
    """A table as a file reader returns it."""

    names: list[str]
    read_column: Callable[[str], pa.ChunkedArray]  # called once per column, to limit peak memory
    decimal: str | None = None  # the decimal mark, if the file establishes it
    expects_comma: bool = False  # whether the dialect is typical of decimal commas
    weights: FloatArray | None = None
    warnings: tuple[str, ...] = ()


def infer_column(
    name: str, cells: pa.ChunkedArray, decimal: str | None = ".", expects_comma: bool = False
) -> Column:
    """Return `cells` as a numeric or nominal column. For the options, see `parse_categories`."""
    dtype = cells.type
    if pa.types.is_floating(dtype) or pa.types.is_integer(dtype) or pa.types.is_decimal(dtype):
        precision = dtype if dtype == pa.float32() else pa.float64()
        return Column(name, np.array(cells.cast(precision, safe=False)))
    may_be_plain = dtype == pa.string() and decimal != ","
    if may_be_plain and (values := cast_plain_numbers(cells)) is not None:
        return Column(name, values)
    column = make_nominal_column(name, cells)
    is_declared = pa.types.is_dictionary(dtype)
    return column if is_declared else parse_categories(column, decimal, expects_comma)


def make_nominal_column(name: str, cells: pa.ChunkedArray) -> Column:
    """Return `cells` as a nominal column.

    A dictionary array's categories stay as declared. Others are trimmed and sorted, without
    MISSING_MARKS.
    """
    try:
        texts = cells.cast(pa.string())
        if pa.types.is_dictionary(cells.type):
            dictionaries = (chunk.dictionary.cast(pa.string()) for chunk in cells.chunks)
            categories = tuple(dict.fromkeys(v for part in dictionaries for v in part.to_pylist()))
        else:
            texts = pc.utf8_trim_whitespace(texts)
            categories = tuple(sorted({*texts.unique().to_pylist()} - {None, *MISSING_MARKS}))
    except pa.ArrowNotImplementedError as error:
        raise InputError(f"column {name!r} holds {cells.type}, not numbers or text") from error
    except pa.ArrowInvalid as error:
        raise InputError(f"column {name!r} is not UTF-8 text; save the file as UTF-8") from error
    indices = pc.index_in(texts, pa.array(categories, pa.string()))
    return Column(name, np.array(indices.cast(pa.float64())), categories)


def make_dictionary_array(indices: np.ndarray, categories: Sequence[str]) -> pa.ChunkedArray:
    """Return a declared nominal array of `indices` into `categories`, in which -1 is missing."""
    codes = pa.array(indices.astype(np.int32), mask=indices < 0)
    dictionary = pa.array(categories, pa.string())
    return pa.chunked_array([pa.DictionaryArray.from_arrays(codes, dictionary)])


def conform_column(column: Column, categories: tuple[str, ...] | None) -> Column:
    """Return `column` as the training column with `categories`. Unknown ones become missing."""
    if column.categories is None:
        return column
    if categories is not None:
        indices = np.array(match_categories(column.categories, categories), float)
        values = column.map_categories(np.where(indices < 0, np.nan, indices).tolist())
        return Column(column.name, values, categories)
    for text in column.categories:
        if parse_numeral(text) is None:
            message = f"should hold numbers, as it did in training, not {text!r}"
            raise InputError(f"column {column.name!r} {message}")
    return parse_categories(column, ".")


def match_categories(categories: Sequence[str], known_categories: Sequence[str]) -> list[int]:
    """Return the index in `known_categories` of each of `categories`, or -1.

    One matches by its text, or else by its value (1.0 and 1, True and true) if that is unique.
    """
    by_text = {category: index for index, category in enumerate(known_categories)}
    values = [_parse_value(category) for category in known_categories]
    value_counts = Counter(values)
    by_value = {value: index for index, value in enumerate(values) if value_counts[value] == 1}
    return [by_text.get(text, by_value.get(_parse_value(text), -1)) for text in categories]


def _parse_value(category: str) -> int | float | str:
    if category.isascii() and category.isdigit() and len(category) < MAX_INTEGER_DIGITS:
        return int(category)  # a float would merge long identifiers
    number = parse_numeral(category)
    return {"true": 1, "false": 0}.get(category.lower(), category) if number is None else number


def check_names(names: list[str]) -> list[str]:
    """Return the column `names`. Raise InputError if there is none or one is repeated."""
    for name, count in Counter(names).items():
        if count > 1:
            raise InputError(f"{count} columns are named {name!r}")
    if not names:
        raise InputError("no columns")
    return names
