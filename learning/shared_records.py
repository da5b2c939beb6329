"""Read-only records that many players share. A player's own memory holds only their address."""

from typing import Any

import numpy as np
from numba.core import types
from numba.extending import lower_builtin, type_callable

_addresses: dict[bytes, int] = {}  # by content
_buffers: dict[int, np.ndarray] = {}  # by address, and never freed: any memory may hold one


def share_record(content: bytes) -> int:
    """Return the address of a read-only copy of a record's `content`.

    Equal contents share one copy. The address is valid in this process and in its later forks.
    """
    if content not in _addresses:
        buffer = np.frombuffer(content, np.uint8).copy()  # a copy is aligned for any field
        buffer.flags.writeable = False
        _addresses[content] = buffer.ctypes.data
        _buffers[buffer.ctypes.data] = buffer
    return _addresses[content]


def is_shared_record(address: int) -> bool:
    """Return whether `share_record` has returned `address`."""
    return address in _buffers


def get_shared_record(address: int, dtype: np.dtype) -> Any:
    """Return the record of `dtype` at an `address` from `share_record`, in compiled code too."""
    return _buffers[address].view(dtype)[0]


@type_callable(get_shared_record)  # type: ignore[untyped-decorator]
def _infer_type(_context: Any) -> Any:
    return lambda address, dtype: dtype.dtype


@lower_builtin(get_shared_record, types.Integer, types.DType)  # type: ignore[untyped-decorator]
def _cast_address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    # numba represents a record by a pointer to its bytes.
    return builder.inttoptr(arguments[0], context.get_value_type(signature.return_type))
