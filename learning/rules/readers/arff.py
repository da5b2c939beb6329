"""Weka's ARFF format: dense and sparse rows, row weights, and declared nominal values.

SciPy's reader and liac-arff reject row weights, so lines are tokenised here. Arrow then converts
the tokens in batches, one column at a time.
"""

import contextlib
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import batched
from pathlib import Path

import numpy as np
import pyarrow as pa

from learning.errors import InputError
from learning.rules.dataset import FloatArray
from learning.rules.readers.delimited import read_text_columns
from learning.rules.readers.limits import check_expansion, estimate_table_bytes
from learning.rules.readers.schema import (
    MISSING_MARKS,
    RawTable,
    check_names,
    make_dictionary_array,
)
from learning.yaml_values import parse_number

QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
EMPTY_VALUE = r"(?:^|(?<=,))(?=\s*,)"
TOKEN = re.compile(rf"{QUOTED}|%.*|[{{}}]|[^,\s{{}}%]+|{EMPTY_VALUE}")
SYNTAX = (" ", "'", '"', "{", "}", "%", ",,")  # a printable row with none needs no tokenising
UNDECODED_BYTE = re.compile("[\udc80-\udcff]")
ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
MISSING_TOKEN = "?"  # only without quotes
OMITTED_TOKEN = ""  # for a value that a sparse row omits
SEPARATOR = "\x1f"  # ASCII's unit separator, between the tokens of a row
TOKEN_DIALECT = {"delimiter": SEPARATOR, "quote_char": False, "ignore_empty_lines": False}
BATCH_ROW_COUNT = 8192


@dataclass
class ArffAttribute:
    """A declared column, and its values so far: numbers, or indices into `categories`."""

    name: str
    categories: dict[str, int] | None = None  # None if numeric
    accepts_any_text: bool = False
    batches: list[FloatArray] = field(default_factory=list)

    def parse_tokens(self, tokens: pa.ChunkedArray, line_numbers: Sequence[int]) -> FloatArray:
        """Return the values of `tokens`, which come from `line_numbers`."""
        if self.categories is None:
            with contextlib.suppress(pa.ArrowInvalid):  # plain numbers, the usual case
                return np.array(tokens.cast(pa.float64()))
        tokens = tokens.combine_chunks().fill_null(MISSING_TOKEN)
        encoded, values = tokens.dictionary_encode(), []
        for token in encoded.dictionary.to_pylist():
            try:
                values.append(self._parse_token(token))
            except InputError as error:
                line_number = line_numbers[tokens.index(token).as_py()]
                raise InputError(f"line {line_number}: {error}") from error
        return np.array(values, float)[encoded.indices.to_numpy()]

    def _parse_token(self, token: str) -> float:
        if token == MISSING_TOKEN:
            return math.nan
        if token == OMITTED_TOKEN and not self.accepts_any_text:
            return 0  # the number, or the first category
        text = _unquote(token or "0")
        if self.categories is None:
            with contextlib.suppress(ValueError):
                return float(text.replace("\N{MINUS SIGN}", "-"))
        elif self.accepts_any_text or text in self.categories:
            return self.categories.setdefault(text, len(self.categories))
        if text in MISSING_MARKS:
            return math.nan
        if self.categories is None:
            raise InputError(f"column {self.name!r} is declared numeric, but holds {text!r}")
        raise InputError(f"column {self.name!r} holds {text!r}, which it does not declare")

    def to_arrow(self) -> pa.ChunkedArray:
        """Return the values as a numeric or a dictionary array."""
        if self.categories is None:
            return pa.chunked_array([pa.array(batch, from_pandas=True) for batch in self.batches])
        indices = np.nan_to_num(np.concatenate(self.batches), nan=-1)
        return make_dictionary_array(indices, list(self.categories))


def read_arff(path: Path) -> RawTable:
    """Return the declared columns and the row weights. Comments may be in any encoding."""
    attributes: dict[str, ArffAttribute] = {}
    weights: list[float] = []
    for batch in batched(_parse_lines(path, attributes), BATCH_ROW_COUNT, strict=False):
        line_numbers, rows, batch_weights = zip(*batch, strict=True)
        weights += batch_weights
        # The first line is empty and skipped, because Arrow would remove a BOM from it.
        text = pa.py_buffer("\n".join(["", *rows, ""]).encode())
        columns = read_text_columns(text, len(attributes), 1, [MISSING_TOKEN], **TOKEN_DIALECT)
        for attribute, tokens in zip(attributes.values(), columns, strict=True):
            attribute.batches.append(attribute.parse_tokens(tokens, line_numbers))
    if not weights:
        raise InputError("no rows after a @data line")
    names = list(attributes)
    return RawTable(names, lambda name: attributes.pop(name).to_arrow(), weights=np.array(weights))


def _parse_lines(
    path: Path, attributes: dict[str, ArffAttribute]
) -> Iterator[tuple[int, str, float]]:
    """Fill `attributes` from the header. Then yield each row's line number, tokens and weight."""
    is_data, row_count, file_size = False, 0, path.stat().st_size
    with path.open(encoding="utf-8-sig", errors="surrogateescape") as lines:
        for line_number, line in enumerate(lines, 1):
            try:
                if is_data and (row := _parse_row(line, len(attributes))):
                    check_expansion(estimate_table_bytes(row_count, len(attributes)), file_size)
                    row_count += 1
                    yield line_number, *row
                elif not (tokens := _split_tokens(line)) or tokens[0].lower() == "@relation":
                    continue
                elif tokens[0].lower() == "@data" and attributes:
                    is_data = True
                else:
                    attribute = _parse_attribute(tokens)
                    if attributes.setdefault(attribute.name, attribute) is not attribute:
                        check_names([*attributes, attribute.name])
            except InputError as error:
                raise InputError(f"line {line_number}: {error}") from error


def _split_tokens(line: str) -> list[str]:
    tokens = [token or MISSING_TOKEN for token in TOKEN.findall(line) if token[:1] != "%"]
    if not line.isascii() and any(map(UNDECODED_BYTE.search, tokens)):
        raise InputError("not UTF-8 text; save the file as UTF-8")
    return tokens


def _parse_attribute(tokens: list[str]) -> ArffAttribute:
    if len(tokens) < 3 or tokens[0].lower() != "@attribute":
        raise InputError(f"expected @attribute NAME TYPE or @data, not {' '.join(tokens)[:40]!r}")
    name, type_name = _unquote(tokens[1]), tokens[2].lower()
    if type_name == "{" and tokens[-1] == "}" and len(tokens) > 4:
        categories = dict.fromkeys(map(_unquote, tokens[3:-1]))
        return ArffAttribute(name, {category: index for index, category in enumerate(categories)})
    if type_name.startswith(("numeric", "real", "integer")):
        return ArffAttribute(name)
    if type_name in ("string", "date"):
        return ArffAttribute(name, {}, accepts_any_text=True)
    raise InputError(f"column {name!r} has the unsupported type {' '.join(tokens[2:])[:40]!r}")


def _parse_row(line: str, attribute_count: int) -> tuple[str, float] | None:
    """Return the row's tokens, joined by SEPARATOR, and its weight; or None if it has no token."""
    padded = f",{line.strip()},"
    is_plain = padded.isprintable() and not any(text in padded for text in SYNTAX)
    if is_plain and padded.count(",") - 1 == attribute_count:
        return padded[1:-1].replace(",", SEPARATOR), 1.0
    tokens, weight = _split_tokens(line), 1.0
    if not tokens:
        return None
    if len(tokens) > 3 and tokens[-3] == "{" and tokens[-1] == "}":
        tokens, weight = tokens[:-3], parse_number(tokens[-2], "row weight", minimum=0)
    if tokens[0] == "{":
        tokens = _expand_sparse_row(tokens, attribute_count)
    if len(tokens) != attribute_count:
        raise InputError(f"{len(tokens)} values for {attribute_count} attributes")
    return SEPARATOR.join(tokens), weight


def _expand_sparse_row(tokens: list[str], attribute_count: int) -> list[str]:
    indices, values = tokens[1:-1:2], tokens[2:-1:2]
    if tokens[-1] != "}" or len(indices) != len(values):
        raise InputError("expected pairs of column index and value in braces")
    row = [OMITTED_TOKEN] * attribute_count
    for index, value in zip(indices, values, strict=True):
        if not (index.isdecimal() and float(index) < attribute_count):
            raise InputError(f"expected pairs of column index and value, not the index {index!r}")
        row[int(float(index))] = value
    return row


def _unquote(token: str) -> str:
    if token[0] not in "'\"":
        return token
    if not re.fullmatch(QUOTED, token):
        raise InputError(f"{token!r} has an unclosed quote")
    return re.sub(r"\\(.)", lambda escape: ESCAPES.get(escape[1], escape[1]), token[1:-1]).strip()
