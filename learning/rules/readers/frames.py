"""The columns of a pandas data frame, typed by the same schema as those of a file."""

from numbers import Number
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from learning.rules.dataset import Column
from learning.rules.readers.numerals import parse_numeral
from learning.rules.readers.schema import (
    MISSING_MARKS,
    conform_column,
    infer_column,
    make_dictionary_array,
    make_nominal_column,
)

MAX_CODE_COUNT = 50  # text with more distinct integers is a measurement, not a set of codes


def find_untyped_series(table: Any) -> dict[int, pd.Series]:
    """Return by index the columns whose dtype is not numeric, if `table` is a data frame."""
    columns = enumerate(table.items()) if isinstance(table, pd.DataFrame) else ()
    return {i: cells for i, (_, cells) in columns if not pd.api.types.is_numeric_dtype(cells)}


def infer_series(cells: pd.Series) -> Column:
    """Return `cells`, whose dtype is not numeric, as a numeric or nominal column."""
    column = _make_nominal_series(cells)
    if isinstance(cells.dtype, pd.CategoricalDtype) or not _is_measurement(cells):
        return column
    return infer_column(column.name, _convert_to_text(cells))


def conform_series(cells: pd.Series, categories: tuple[str, ...] | None) -> Column:
    """Return `cells` as the training column with `categories`, or None if it was numeric."""
    if categories is not None:
        return conform_column(_make_nominal_series(cells), categories)
    return conform_column(infer_column(str(cells.name), _convert_to_text(cells)), None)


def _make_nominal_series(cells: pd.Series) -> Column:
    indices, values = pd.factorize(cells)
    texts = [str(value) for value in values]
    column = make_nominal_column(str(cells.name), make_dictionary_array(indices, texts))
    return conform_column(column, tuple(sorted(column.categories or ())))


def _convert_to_text(cells: pd.Series) -> pa.ChunkedArray:
    texts = cells.astype(object).map(_format_value, na_action="ignore").astype(object)
    return pa.chunked_array([pa.array(texts, pa.string(), from_pandas=True)])


def _format_value(value: object) -> str:
    is_binary = isinstance(value, float | np.floating | np.bool_ | bool)
    return repr(float(value)) if is_binary else str(value)  # type: ignore[arg-type]


def _is_measurement(cells: pd.Series) -> bool:
    """Return whether `cells` are mostly numbers, and not integer codes stored as text."""
    values = [value for value in cells.dropna().unique() if str(value) not in MISSING_MARKS]
    numbers = [number for value in values if (number := parse_numeral(str(value))) is not None]
    return len(numbers) > len(values) / 2 and (
        all(isinstance(value, Number) for value in values)
        or len(numbers) > MAX_CODE_COUNT
        or not all(number.is_integer() for number in numbers)
    )
