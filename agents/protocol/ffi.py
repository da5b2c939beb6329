"""The functions that compiled code calls by address: libc's socket calls and the agents' steps."""

import ctypes
from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numba.core import cgutils, types
from numba.extending import intrinsic, is_jitted

from agents.game.command import Command
from agents.game.params import Params
from agents.game.percept import Percept
from learning.records import Array, allocate_records

Step = Callable[[Array[np.uint8], Array[Params], Array[Percept], Array[Command]], None]
Observer = Callable[[Array[np.uint8], Array[Params], Array[Percept]], bool]  # of a coach

_STEP_ARGUMENTS = np.zeros(1, np.uint8), *map(allocate_records, (Params, Percept, Command))
STEP_TYPE = types.FunctionType(types.none(*map(numba.typeof, _STEP_ARGUMENTS)))
OBSERVER_TYPE = types.FunctionType(types.boolean(*STEP_TYPE.signature.args[:-1]))

_python_functions: dict[int, Any] = {}  # by id, for NUMBA_DISABLE_JIT


def _bind_socket_function(name: str) -> Callable[[int, int, int, int], int]:
    """Return libc's `name(descriptor, address, size, flags)`, which returns a size or -1."""
    if numba.config.DISABLE_JIT:
        size, integer = ctypes.c_ssize_t, ctypes.c_int
        return ctypes.CFUNCTYPE(size, integer, size, size, integer)((name, ctypes.CDLL(None)))
    # Unlike a ctypes function, this is linked by name, so its callers can be cached.
    return types.ExternalFunction(name, types.intp(types.intc, types.intp, types.intp, types.intc))


recv, send = _bind_socket_function("recv"), _bind_socket_function("send")


def get_step_address(step: Step) -> int:
    """Return the address of a compiled step's machine code, or 0 for a Python function."""
    return get_function_address(step, STEP_TYPE) if is_jitted(step) else 0


def get_function_address(function: Any, function_type: types.FunctionType) -> int:
    """Return the address of a `@first_class` function, which is its id if the JIT is disabled.

    Given the function itself, numba would unpickle its signature on every call from Python.
    """
    if numba.config.DISABLE_JIT:
        _python_functions[id(function)] = function
        return id(function)
    if not is_jitted(function):
        raise TypeError(f"expected a @first_class function, not {function!r}")
    result = function.get_compile_result(function_type.signature)
    return result.library.get_pointer_to_function(result.fndesc.llvm_func_name)


def _define_lookup(function_type: types.FunctionType) -> Any:
    """Return the inverse of `get_function_address`, for compiled code."""

    def look_up_function(_: Any, address: Any) -> Any:
        def generate_code(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
            function = cgutils.create_struct_proxy(function_type)(context, builder)
            function.jit_addr = builder.inttoptr(arguments[0], cgutils.voidptr_t)
            return function._getvalue()

        return function_type(address), generate_code

    return _python_functions.get if numba.config.DISABLE_JIT else intrinsic(look_up_function)


get_step: Callable[[int], Step] = _define_lookup(STEP_TYPE)
get_observer: Callable[[int], Observer] = _define_lookup(OBSERVER_TYPE)
