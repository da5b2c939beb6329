"""Callees compiled only as far as LLVM bitcode.

numba optimises each function together with all that it calls, and generates machine code for the
whole, so a deep tree of small functions is compiled many times. A callee skips both steps here,
and they run once, for the function that Python calls. This overrides private methods of numba:
tests/core/test_numba_overrides.py checks that each override takes effect.
"""

from collections.abc import Callable
from typing import Any

import llvmlite.binding as llvm
from numba.core import caching, codegen, compiler, registry, types

from learning.code_cache import CacheLocator


class BitcodeDispatcher(registry.CPUDispatcher):
    """The version of a function that other compiled code calls."""

    def __init__(self, function: Callable[..., Any], options: dict[str, Any]) -> None:
        options = options | {"no_cpython_wrapper": True}
        super().__init__(
            function, locals={}, targetoptions=options, pipeline_class=_BitcodeCompiler
        )
        self._cache = _BitcodeCache(function)

    def add_overload(self, result: Any) -> None:
        """Register `result` for compiled callers. Its entry point is a key, not a callable."""
        self.overloads[tuple(result.signature.args)] = result

    def get_call_template(self, args: tuple[Any, ...], kws: dict[str, Any]) -> Any:
        """Compile for the base types of the arguments."""
        keyword_types = {name: _get_base_type(value) for name, value in kws.items()}
        return super().get_call_template(tuple(map(_get_base_type, args)), keyword_types)


def _get_base_type(numba_type: Any) -> Any:
    """Strip a literal or an enum, for each of which numba would compile the callee again."""
    is_enum = isinstance(numba_type, types.IntEnumMember)
    return numba_type.dtype if is_enum else types.unliteral(numba_type)


class _BitcodeLibrary(codegen.JITCodeLibrary):
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True


class _BitcodeCompiler(compiler.Compiler):
    def compile_extra(self, function: Callable[..., Any]) -> Any:
        context = self.state.targetctx
        self.state.flags.no_compile = True
        self.state.library = _BitcodeLibrary(context.codegen(), function.__qualname__)
        result = super().compile_extra(function)._replace(entry_point=object())
        result.library.finalize()
        context.insert_user_function(result.entry_point, result.fndesc, [result.library])
        return result


class _BitcodeCache(caching.FunctionCache):
    class _impl_class(caching.CompileResultCacheImpl):  # noqa: N801 (numba's name)
        _locator_classes = (CacheLocator,)

        def get_filename_base(self, name: str, abi: str) -> str:
            return super().get_filename_base(f"{name}.bitcode", abi)

        def reduce(self, result: Any) -> Any:
            result.fndesc.typemap = result.fndesc.calltypes = None  # unused, and unpicklable
            return result.library.serialize_using_bitcode(), result.fndesc, result.signature

        def rebuild(self, context: Any, payload: Any) -> Any:
            (name, _, bitcode), description, signature = payload
            library = _BitcodeLibrary(context.codegen(), name)
            library._final_module = llvm.parse_bitcode(bitcode)
            library._finalize_final_module()
            return compiler.compile_result(
                target_context=context,
                entry_point=object(),
                library=library,
                fndesc=description,
                signature=signature,
                objectmode=False,
            )
