"""Parquet files, read by Arrow one column at a time and within the expansion limit."""

import base64
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet

from learning.errors import InputError
from learning.rules.readers.limits import check_expansion, estimate_table_bytes, get_expansion_limit
from learning.rules.readers.schema import RawTable, check_names, make_dictionary_array

MAX_BATCH_ROWS = 65_536


def read_parquet(path: Path) -> RawTable:
    """Return the columns of the file, without a pandas index."""
    reader = _ColumnReader(path)
    schema = reader.file.schema_arrow
    index_names = (schema.pandas_metadata or {}).get("index_columns", [])
    names = [name for name in schema.names if name not in index_names]
    return RawTable(check_names(names), reader.read_column)


class _ColumnReader:
    def __init__(self, path: Path) -> None:
        self.file = pyarrow.parquet.ParquetFile(path)
        self.file_size = path.stat().st_size
        self.text_bytes = 0
        metadata = self.file.metadata
        groups = [metadata.row_group(index) for index in range(metadata.num_row_groups)]
        row_count = sum(group.num_rows for group in groups)
        check_expansion(estimate_table_bytes(row_count, metadata.num_columns), self.file_size)
        chunks = [group.column(index) for group in groups for index in range(group.num_columns)]
        check_expansion(sum(chunk.total_uncompressed_size for chunk in chunks), self.file_size)
        # No value is longer than the uncompressed chunk that contains it.
        self.max_value_bytes: dict[str, int] = {}
        for chunk in sorted(chunks, key=lambda chunk: chunk.total_uncompressed_size):
            self.max_value_bytes[chunk.path_in_schema] = chunk.total_uncompressed_size
        self.categorical_names = _find_categorical_names(self.file)

    def read_column(self, name: str) -> pa.ChunkedArray:
        dtype = self.file.schema_arrow.field(name).type
        if pa.types.is_nested(dtype) or isinstance(dtype, pa.BaseExtensionType):
            raise InputError(f"column {name!r} holds {dtype}, not numbers or text")
        is_fixed_width = pa.types.is_primitive(dtype)
        cells = self.file.read([name]).column(0) if is_fixed_width else self._read_text(name, dtype)
        return _encode_categories(cells) if name in self.categorical_names else cells

    def _read_text(self, name: str, dtype: pa.DataType) -> pa.ChunkedArray:
        """Read in batches, because repeated strings expand far beyond their stored size."""
        row_count = get_expansion_limit(self.file_size) // (self.max_value_bytes.get(name, 0) + 1)
        chunks = []
        for batch in self.file.iter_batches(min(row_count + 1, MAX_BATCH_ROWS), columns=[name]):
            cells = batch.column(0)
            is_encoded = pa.types.is_dictionary(dtype)
            self.text_bytes += _measure_decoded_bytes(cells) if is_encoded else cells.nbytes
            check_expansion(self.text_bytes, self.file_size)
            chunks.append(cells.dictionary_decode() if is_encoded else cells)
        return pa.chunked_array(chunks, getattr(dtype, "value_type", dtype))


def _encode_categories(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    texts = pc.utf8_trim_whitespace(cells.cast(pa.string()))
    categories = texts.unique().drop_null().sort()
    indices = pc.index_in(texts, categories).fill_null(-1)
    return make_dictionary_array(indices.to_numpy(), categories.to_pylist())


def _measure_decoded_bytes(cells: pa.DictionaryArray) -> int:
    return pc.sum(pc.binary_length(cells.dictionary).take(cells.indices), min_count=0).as_py()


def _find_categorical_names(file: pyarrow.parquet.ParquetFile) -> set[str]:
    """Consult the writer's schema: Arrow restores the dictionary type of text columns only."""
    schema = file.schema_arrow
    pandas_columns = (schema.pandas_metadata or {}).get("columns", [])
    names = {entry["name"] for entry in pandas_columns if entry["pandas_type"] == "categorical"}
    if encoded := (file.metadata.metadata or {}).get(b"ARROW:schema"):
        schema = pa.ipc.read_schema(pa.py_buffer(base64.b64decode(encoded)))
    return names | {field.name for field in schema if pa.types.is_dictionary(field.type)}
