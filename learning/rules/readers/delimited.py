"""CSV and TSV files. The `csv` module parses the first records, and Arrow the body."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow.csv import ConvertOptions, ParseOptions, ReadOptions, read_csv

from learning.errors import InputError
from learning.rules.readers.numerals import AMBIGUOUS_NUMBER, NUMBER
from learning.rules.readers.schema import MISSING_MARKS, RawTable, check_names

DELIMITERS = "\t;|,"  # in order of preference: commas also occur inside names and numbers
SEPARATOR_LINE = re.compile(r'"?sep=(.)', re.IGNORECASE)  # Excel's
SAMPLE_RECORD_COUNT = 200
MIN_CONSECUTIVE_FRACTION = 0.8  # of the values in a column of row numbers that has repeats
NO_HEADER = "the first line must name the columns: at least one, and the class"


class CsvRecord(NamedTuple):
    """A record that is not blank, and its range of line numbers."""

    fields: list[str]
    first_line: int
    last_line: int


def read_delimited(path: Path) -> RawTable:
    """Return the columns of the file as text, without title lines, padding and row numbers."""
    with path.open(encoding="utf-8-sig") as lines:
        declared = SEPARATOR_LINE.match(lines.readline())
    start = 1 if declared else 0
    samples = {
        delimiter: list(islice(_iterate_records(path, delimiter), start, SAMPLE_RECORD_COUNT))
        for delimiter in (declared[1] if declared else DELIMITERS)
    }
    delimiter = max(samples, key=lambda delimiter: _find_modal_width(samples[delimiter])[1])
    records = samples[delimiter]
    if len(records) < SAMPLE_RECORD_COUNT - 1:  # the whole file, or cut short by an open quote
        _check_quotes(path, delimiter)
    title_count = _count_title_records(records)
    header, *rows = records[title_count:]
    empty_columns = [pa.chunked_array([], pa.string())] * len(header.fields)
    columns = _read_body(path, delimiter, header) if rows else empty_columns
    _check_header(header, columns)
    cells, warnings = _name_columns(header.fields, columns)
    if title_count:
        warnings.append(f"the lines above the header in line {header.first_line} were skipped")
    has_point = any(_has_decimal_point(field) for row in rows for field in row.fields)
    decimal = "." if has_point else None
    return RawTable(list(cells), cells.pop, decimal, delimiter == ";", warnings=tuple(warnings))


def _iterate_records(path: Path, delimiter: str, strict: bool = False) -> Iterator[CsvRecord]:
    with path.open(encoding="utf-8-sig", newline="") as lines:
        reader = csv.reader(lines, delimiter=delimiter, strict=strict, skipinitialspace=True)
        first_line = 1
        while True:
            try:
                fields = [field.strip() for field in next(reader)]
                if any(fields):
                    yield CsvRecord(fields, first_line, reader.line_num)
            except StopIteration:
                return
            except csv.Error as error:
                if not strict:
                    return
                # Text after a closing quote on the same line loses no row.
                if reader.line_num > first_line or "expected after" not in str(error):
                    message = f"the row at line {first_line} has an unclosed quote ({error})"
                    raise InputError(message) from error
            first_line = reader.line_num + 1


def _check_quotes(path: Path, delimiter: str) -> None:
    """Arrow accepts an unclosed quote, and reads the rest of the file as one cell."""
    for _ in _iterate_records(path, delimiter, strict=True):
        pass


def _find_modal_width(records: list[CsvRecord]) -> tuple[int, int]:
    """Return the most frequent field count above 1, and the number of records that have it."""
    widths = Counter(len(record.fields) for record in records if len(record.fields) > 1)
    return widths.most_common(1)[0] if widths else (0, 0)


def _count_title_records(records: list[CsvRecord]) -> int:
    """Count the records above the header: comments, and those that fill at most half a row."""
    width, _ = _find_modal_width(records)
    filled_count = len({i for record in records for i, field in enumerate(record.fields) if field})
    for index, (fields, _, _) in enumerate(records):
        is_comment = fields[0].startswith("#") and len(fields) != width
        is_short = sum(map(bool, fields)) <= max(1, min(width, filled_count) / 2)
        if not (is_comment or (is_short and fields[0])):
            return index
    raise InputError(NO_HEADER)


def read_text_columns(
    source: Any, width: int, skip_rows: int, null_values: Sequence[str], **dialect: Any
) -> list[pa.ChunkedArray]:
    """Return `width` columns of a path or a buffer, parsed with Arrow's ParseOptions `dialect`.

    Every cell stays text, because type inference would read the label 01 as the number 1.
    """
    types = {str(index): pa.string() for index in range(width)}
    layout = ReadOptions(column_names=list(types), skip_rows=skip_rows, use_threads=False)
    if isinstance(source, pa.Buffer):
        layout.block_size = source.size  # a row must fit in a block
    cells = ConvertOptions(column_types=types, null_values=null_values, strings_can_be_null=True)
    return read_csv(source, layout, ParseOptions(**dialect), cells).columns


def _read_body(path: Path, delimiter: str, header: CsvRecord) -> list[pa.ChunkedArray]:
    dialect = {
        "delimiter": delimiter,
        "newlines_in_values": True,
        "invalid_row_handler": lambda row: "error" if row.text.strip(f" {DELIMITERS}") else "skip",
    }
    width = len(header.fields)
    try:
        columns = read_text_columns(path, width, header.last_line, MISSING_MARKS, **dialect)
    except pa.ArrowInvalid:
        _check_quotes(path, delimiter)
        raise
    texts = (chunk.buffers()[-1].to_pybytes() for cells in columns for chunk in cells.chunks)
    if any(b"\n" in text or b"\r" in text for text in texts):
        _check_quotes(path, delimiter)
    return columns


def _check_header(header: CsvRecord, columns: list[pa.ChunkedArray]) -> None:
    names = header.fields
    number_count = sum(bool(NUMBER.fullmatch(name)) for name in names[:-1])
    is_data_row = all(
        not name or NUMBER.fullmatch(name) or pc.index(cells, name).as_py() >= 0
        for name, cells in zip(names, columns, strict=True)
    )
    if is_data_row or number_count > len(names) / 2:
        raise InputError(f"{NO_HEADER}; line {header.first_line} is data, or is repeated below")


def _name_columns(
    names: list[str], columns: list[pa.ChunkedArray]
) -> tuple[dict[str, pa.ChunkedArray], list[str]]:
    """Return the columns by name, and warnings. Only the first may have values and no name."""
    named, warnings = [], []
    for number, (name, cells) in enumerate(zip(names, columns, strict=True), 1):
        if name:
            named.append((name, cells))
        elif pc.any(pc.match_substring_regex(cells, r"\S")).as_py():
            if number > 1:
                raise InputError(f"column {number} has values but no name")
            if _is_row_index(cells):
                warnings.append("the unnamed first column was skipped as row numbers")
            else:
                named.append(("column_1", cells))
                warnings.append("the unnamed first column was named 'column_1'")
    check_names([name for name, _ in named])
    return dict(named), warnings


def _is_row_index(cells: pa.ChunkedArray) -> bool:
    """Return whether `cells` are integers that are distinct, or mostly consecutive."""
    try:
        values = np.array(pc.utf8_trim_whitespace(cells.drop_null()).cast(pa.int64()))
    except pa.ArrowInvalid:
        return False
    is_distinct = len(np.unique(values)) == len(values)
    return is_distinct or bool(np.mean(np.diff(values) == 1) > MIN_CONSECUTIVE_FRACTION)


def _has_decimal_point(field: str) -> bool:
    return "." in field and bool(NUMBER.fullmatch(field)) and not AMBIGUOUS_NUMBER.fullmatch(field)
