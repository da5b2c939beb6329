"""Calling a Python function from compiled code, by an address that a record can hold."""

import ctypes
from collections.abc import Callable
from typing import Any

import numba
from llvmlite import ir
from numba.core import types
from numba.extending import intrinsic

Callback = Callable[[int, float], float]

_FUNCTION_POINTER = ctypes.CFUNCTYPE(ctypes.c_double, ctypes.c_ssize_t, ctypes.c_double)
_function_pointers: list[object] = []  # never freed: any record may hold an address
_pending_interrupts: list[BaseException] = []


def register_callback(callback: Callback) -> int:
    """Return the address at which `invoke_callback` calls `callback(subject, number)`.

    After an interrupt, a call only returns `number`, until `raise_pending_interrupt`.
    """

    def call_guarded(subject: int, number: float) -> float:
        try:
            return number if _pending_interrupts else callback(subject, number)
        except (KeyboardInterrupt, SystemExit) as interrupt:
            _pending_interrupts.append(interrupt)
            return number

    _function_pointers.append(pointer := _FUNCTION_POINTER(call_guarded))
    return ctypes.cast(pointer, ctypes.c_void_p).value or 0


def raise_pending_interrupt() -> None:
    """Raise an interrupt from a callback, which could not propagate through compiled code."""
    if _pending_interrupts:
        raise _pending_interrupts.pop()


def _call_in_python(address: int, subject: int, number: float) -> float:
    return _FUNCTION_POINTER(int(address))(subject, number)


def _call_compiled(_: Any, address: Any, subject: Any, number: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        target, *rest = arguments
        function_type = ir.FunctionType(ir.DoubleType(), [argument.type for argument in rest])
        return builder.call(builder.inttoptr(target, function_type.as_pointer()), rest)

    return types.float64(types.intp, types.intp, types.float64), generate


invoke_callback: Callable[[int, int, float], float] = (
    _call_in_python if numba.config.DISABLE_JIT else intrinsic(_call_compiled)
)
