"""Scratch space on the stack of a compiled function, which may not allocate on the heap.

It starts as zeros, and is valid until the function that allocated it returns: pass it to callees,
but never return it.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba.core import cgutils, types
from numba.extending import lower_builtin, register_jitable, type_callable
from numba.np.arrayobj import populate_array


def allocate_scratch(dtype: Any, count: int) -> Any:
    """Return an array of `count` zeroed numbers or records. `count` must be a constant."""
    return np.zeros(count, dtype)


@type_callable(allocate_scratch)  # type: ignore[untyped-decorator]
def _infer_type(_context: Any) -> Any:
    def infer(dtype: Any, count: Any) -> Any:
        return types.Array(dtype.dtype, 1, "C") if isinstance(count, types.IntegerLiteral) else None

    return infer


@lower_builtin(allocate_scratch, types.DTypeSpec, types.IntegerLiteral)  # type: ignore[untyped-decorator]
def _allocate_on_stack(context: Any, builder: Any, signature: Any, _arguments: Any) -> Any:
    array_type, count = signature.return_type, signature.args[1].literal_value
    item_type = context.get_data_type(array_type.dtype)
    item_size = context.get_abi_sizeof(item_type)
    data = cgutils.alloca_once(builder, item_type, size=count)
    data.align = 8  # LLVM sees a record as plain bytes
    cgutils.memset(builder, data, cgutils.intp_t(count * item_size), 0)
    array = context.make_array(array_type)(context, builder)
    populate_array(
        array, data, [cgutils.intp_t(count)], [cgutils.intp_t(item_size)], item_size, None
    )
    return array._getvalue()


def inlined[Function: Callable[..., Any]](function: Function) -> Function:
    """Paste `function` into its compiled callers, and leave it plain for callers in Python.

    Only such a function may return scratch space, or a tuple that holds records.
    """
    vars(function).update(py_func=function, targetoptions={"inline": "always"})  # as a dispatcher
    return register_jitable(function)
