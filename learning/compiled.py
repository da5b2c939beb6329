"""The decorators for all compiled code."""

import functools
from collections.abc import Callable
from typing import Any, cast

import numba
from numba.core import registry, types

from learning.bitcode_dispatcher import BitcodeDispatcher
from learning.code_cache import CodeCache


def compiled[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function that allocates nothing, and so needs no reference counting."""
    return _compile(function, _InliningDispatcher, _nrt=False, no_cfunc_wrapper=True)


def allocating[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function that allocates arrays, which nothing in a player's cycle may do."""
    return _compile(function, _InliningDispatcher, no_cfunc_wrapper=True)


def first_class[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function that is passed to other compiled code as a value."""
    return _compile(function, _Dispatcher, _nrt=False)


def _compile[Function: Callable[..., Any]](
    function: Function, dispatcher_class: type, **options: bool
) -> Function:
    if numba.config.DISABLE_JIT:
        return function
    return cast(Function, dispatcher_class(function, {"error_model": "numpy", **options}))


class _Dispatcher(registry.CPUDispatcher):
    def __init__(self, function: Callable[..., Any], options: dict[str, Any]) -> None:
        super().__init__(function, locals={}, targetoptions={"nopython": True, **options})
        self._cache = CodeCache(function)


class _InliningDispatcher(_Dispatcher):
    """Python calls machine code. Compiled callers get bitcode, to link into their own."""

    @functools.cached_property
    def _numba_type_(self) -> Any:
        # numba's type holds only a weak reference, so the attribute keeps the dispatcher alive.
        self._bitcode_dispatcher = BitcodeDispatcher(self.py_func, self.targetoptions)
        return types.Dispatcher(self._bitcode_dispatcher)
