"""Conversion of a text column to numbers, with an error wherever a value could be misread."""

import contextlib
import re
from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from learning.errors import InputError
from learning.rules.dataset import Column, FloatArray

NUMBER = re.compile(r"[+-]?((\d+\.?\d*|\.\d+)(e[+-]?\d+)?|inf(inity)?)", re.ASCII | re.IGNORECASE)
THOUSANDS_SEPARATOR = re.compile(r"[,'\u2019\s]")
GROUPED_NUMBER = re.compile(rf"[+-]?[1-9]\d{{0,2}}({THOUSANDS_SEPARATOR.pattern}\d{{3}})+(\.\d*)?")
# The mark in 2,672 or 2.672 may be a decimal mark or a thousands separator.
AMBIGUOUS_NUMBER = re.compile(r"[+-]?[1-9]\d{0,2}([.,]\d{3})?|0")
# 1,5 or (12) or 7%: a number in a display format.
FORMATTED_NUMBER = re.compile(
    r"""['"(]?[-+\u2013$€£]*\s?\d[\d.,'\u2019\s]*(e[+-]?\d+)?[-)%€"]?""", re.IGNORECASE
)
QUANTITY = re.compile(r"[-+]?\d+(?P<fraction>[.,]\d+)?\s*(?P<unit>[^\d\s.,_-]\D{0,11})")
MIN_DISTINCT_NUMBERS = 5  # with fewer, such as 1, 2 and "more", a mixed column is nominal
PROBE_ROW_COUNT = 64  # these rows usually settle a test, and spare the scan of the rest
TO_DECIMAL_POINT = {
    ".": str.maketrans("\N{MINUS SIGN}", "-"),
    ",": str.maketrans("\N{MINUS SIGN},.", "-.,"),
}


def parse_numeral(text: str, decimal: str = ".") -> float | None:
    """Return the value of `text`, whose decimal mark is `decimal`, or None if it is no number."""
    text = text.translate(TO_DECIMAL_POINT[decimal])
    if GROUPED_NUMBER.fullmatch(text):
        text = THOUSANDS_SEPARATOR.sub("", text)
    return float(text) if NUMBER.fullmatch(text) else None


def cast_plain_numbers(cells: pa.ChunkedArray) -> FloatArray | None:
    """Return `cells` as floats if they are unambiguous plain numbers: the fast, usual case."""
    with contextlib.suppress(pa.ArrowInvalid):
        values = np.array(cells.cast(pa.float64()))
        pattern = f"^({AMBIGUOUS_NUMBER.pattern})$"
        for part in (cells[:PROBE_ROW_COUNT], cells):
            if not pc.all(pc.match_substring_regex(part, pattern), min_count=0).as_py():
                return values
    return None


def parse_categories(column: Column, decimal: str | None, expects_comma: bool = False) -> Column:
    """Return the nominal `column` as a numeric one if all its categories are numbers.

    `decimal` is None if the decimal mark is unknown; `expects_comma` says that the file's dialect
    is typical of decimal commas. Raise InputError if the column is ambiguous or nearly numeric.
    """
    categories = column.categories or ()
    numbers = [parse_numeral(category, decimal or ".") for category in categories]
    if texts := [text for text, number in zip(categories, numbers, strict=True) if number is None]:
        _reject_nearly_numeric(column, texts, decimal)
        return column
    normalized = (category.translate(TO_DECIMAL_POINT["."]) for category in categories)
    if decimal is None and all(map(AMBIGUOUS_NUMBER.fullmatch, normalized)):
        _reject_ambiguous(column, expects_comma)
    return Column(column.name, column.map_categories(np.array(numbers, float).tolist()))


def _reject_ambiguous(column: Column, expects_comma: bool) -> None:
    categories = column.categories or ()
    marked = [category for category in categories if "," in category or "." in category]
    if not marked:
        return
    magnitudes = {category: abs(parse_numeral(category) or 0) for category in categories}
    # 456 among 2.672 and 5.955: only the values below 1000 have no separator.
    largest = max(categories, key=magnitudes.__getitem__)
    has_larger_integer = largest not in marked and magnitudes[largest] >= 100
    if expects_comma or has_larger_integer or any("," in category for category in marked):
        text = marked[0]
        raise InputError(
            f"column {column.name!r} is ambiguous: {_locate_category(column, text)}, which is "
            f"{parse_numeral(text, '.'):g} with --decimal-point and {parse_numeral(text, ','):g} "
            "with --decimal-comma (thousands separator or decimal mark); pass one of them"
        )


def _reject_nearly_numeric(column: Column, texts: list[str], decimal: str | None) -> None:
    total_count = len(column.categories or ())
    formatted = [text for text in texts if FORMATTED_NUMBER.fullmatch(text)]
    formatted = list(dict.fromkeys(formatted + _find_quantities(texts)))
    number_count = total_count - len(texts) + len(formatted)
    if len(formatted) == len(texts) or number_count >= max(MIN_DISTINCT_NUMBERS, total_count / 2):
        text = (formatted or texts)[0]
        needs_comma = decimal != "," and parse_numeral(text, ",") is not None
        advice = "pass --decimal-comma" if needs_comma else "write a plain number or nothing"
        raise InputError(
            f"column {column.name!r} looks numeric, but {_locate_category(column, text)}; "
            f"{advice}, or name the column in --nominal or --ignore"
        )


def _find_quantities(texts: list[str]) -> list[str]:
    """Return the `texts` that are a number and a unit, such as 10.05 m, but not codes like 2B."""
    matches = [match for text in texts if (match := QUANTITY.fullmatch(text))]
    unit_counts = Counter(match["unit"] for match in matches)
    units = {match["unit"] for match in matches if match["fraction"]}
    units |= {unit for unit, count in unit_counts.items() if count >= MIN_DISTINCT_NUMBERS}
    return [match[0] for match in matches if match["unit"] in units]


def _locate_category(column: Column, category: str) -> str:
    row_number = int(np.argmax(column.values == (column.categories or ()).index(category))) + 1
    return f"data row {row_number} holds {category!r}"
