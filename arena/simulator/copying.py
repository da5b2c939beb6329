"""Deep copies that preserve the memory sharing of NumPy views, on which a `Game` depends.

`copy.deepcopy` gives each view its own buffer, so a write to one no longer shows in the others.
"""

import gc
import types
from collections.abc import Iterator
from typing import Any

import numpy as np
from numba.extending import is_jitted

Memo = dict[Any, Any]  # of copy.deepcopy

_ATOMIC_TYPES = (type, types.ModuleType, types.FunctionType, types.BuiltinFunctionType)


def copy_views(root: object, memo: Memo) -> None:
    """Put in `memo` a copy of each array and record that is reachable from `root`.

    The copies share memory as the originals do. Compiled functions map to themselves. Raise
    TypeError if `memo` already has an unshared copy of one of the arrays.
    """
    buffers, copied_ids = memo.setdefault(__name__, ({}, set()))
    for value in _find_leaves(root):
        if id(value) in copied_ids:
            continue
        if is_jitted(value):
            memo[id(value)] = value
        elif id(value) in memo:
            raise TypeError("one of its arrays was copied before it: copy the Game first")
        else:
            memo[id(value)] = _copy_view(value, buffers)
            copied_ids.add(id(value))


def _find_leaves(root: object) -> Iterator[Any]:
    """Yield the numeric arrays, records and compiled functions that are reachable from `root`."""
    pending, visited_ids = [root], set()
    while pending:
        value = pending.pop()
        if id(value) in visited_ids or isinstance(value, _ATOMIC_TYPES):
            continue
        visited_ids.add(id(value))
        if type(value) is np.ndarray or isinstance(value, np.void):
            if not np.asarray(value).dtype.hasobject:
                yield value
        elif is_jitted(value):
            yield value
        else:
            pending += gc.get_referents(value)


def _copy_view(value: Any, buffers: dict[int, tuple[np.ndarray, np.ndarray]]) -> Any:
    """Return the same view of the copy of `value`'s base array, which `buffers` caches by id."""
    view = base = np.asarray(value)
    while isinstance(base.base, np.ndarray | np.void):
        base = base.base
    base = np.asarray(base)
    if not (view.size and base.flags.forc):
        return value.copy()
    if id(base) not in buffers:  # holding `base` keeps its id unique
        buffers[id(base)] = base, np.frombuffer(base.tobytes("A"), np.uint8).copy()
    offset = view.ctypes.data - base.ctypes.data
    copy = np.ndarray(view.shape, view.dtype, buffers[id(base)][1], offset, view.strides)
    copy.flags.writeable = view.flags.writeable
    return copy[()] if isinstance(value, np.void) else copy
