"""State as NumPy structured records, declared as annotated classes.

    class Ball(Record):
        pos: complex
        trail: Annotated[Array[complex], 10]
        decay: float = 0.94

mypy checks the field names, and compiled code reads them at the speed of a C struct.
"""

import enum
import functools
import typing
from collections.abc import Iterator
from typing import Annotated, Any, cast

import numpy as np


class Record:
    """Base of record declarations. `allocate_records` creates the instances."""


class Array[Item]:
    """How type checkers see a NumPy array of numbers or records."""

    if typing.TYPE_CHECKING:

        def __len__(self) -> int: ...
        def __iter__(self) -> Iterator[Item]: ...
        @typing.overload
        def __getitem__(self, index: int) -> Item: ...
        @typing.overload
        def __getitem__(self, index: slice) -> Array[Item]: ...
        def __getitem__(self, index: Any) -> Any: ...
        def __setitem__(self, index: int | slice, value: Any) -> None: ...
        def __array__(self) -> np.ndarray: ...
        def view(self, dtype: Any) -> Array[Any]:
            """Reinterpret the bytes as `dtype`."""


def allocate_records[AnyRecord: Record](
    record: type[AnyRecord], count: int = 1
) -> Array[AnyRecord]:
    """Return an array of `count` records, with their defaults and zero elsewhere.

    From Python, pass compiled code the array: a single record takes 50 times as long to pass.
    """
    records = np.zeros(count, get_dtype(cast(type, record)))
    _fill_defaults(records, record)
    return cast(Array[AnyRecord], records)


def allocate_record[AnyRecord: Record](record: type[AnyRecord]) -> AnyRecord:
    """Return a single record, for Python code whose speed does not matter."""
    return allocate_records(record)[0]


@functools.cache
def get_dtype(record: type) -> np.dtype:
    """Return the NumPy dtype of the declaration `record`."""
    return _add_attribute_access(_build_layout(record))


@functools.cache
def _build_layout(record: type) -> np.dtype:
    fields = []
    for name, hint in _get_type_hints(record).items():
        item, shape = _split_array_hint(hint)
        if issubclass(item, Record):
            item = _build_layout(item)
        elif issubclass(item, enum.IntEnum):
            item = int
        fields.append((name, item, shape))
    return np.dtype(fields, align=True)


@functools.cache
def _get_type_hints(record: type) -> dict[str, Any]:
    return typing.get_type_hints(record, include_extras=True)


def _split_array_hint(hint: Any) -> tuple[Any, tuple[int, ...]]:
    if typing.get_origin(hint) is not Annotated:
        return hint, ()
    item, *shape = typing.get_args(hint)
    for _ in shape:
        (item,) = typing.get_args(item)
    return item, tuple(shape)


def _fill_defaults(records: np.ndarray, record: type) -> None:
    for name, hint in _get_type_hints(record).items():
        item, _ = _split_array_hint(hint)
        if issubclass(item, Record):
            _fill_defaults(records[name], item)
        elif hasattr(record, name):
            records[name] = getattr(record, name)


class _Row(np.void):  # type: ignore[misc]
    """Like np.record, which hides fields named `view` or `size` behind its methods."""

    def __getattribute__(self, name: str) -> Any:
        if name in super().__getattribute__("dtype").fields:
            return self[name]
        return super().__getattribute__(name)

    def __setattr__(self, name: str, value: Any) -> None:
        self[name] = value


@functools.cache
def _add_attribute_access(layout: np.dtype) -> np.dtype:
    """Return the same layout, in which Python too can write `world.ball.pos`."""
    if layout.subdtype:
        return np.dtype((_add_attribute_access(layout.base), layout.shape))
    if not layout.fields:
        return layout
    # A dtype with a class of its own loses its alignment, so the offsets are explicit.
    fields = {
        "names": list(layout.fields),
        "formats": [_add_attribute_access(layout[name]) for name in layout.fields],
        "offsets": [offset for _, offset, *_ in layout.fields.values()],
        "itemsize": layout.itemsize,
    }
    return np.dtype((_Row, np.dtype(cast(Any, fields), align=True)))
