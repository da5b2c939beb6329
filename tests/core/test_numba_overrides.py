"""numba could rename a private method that we override. Each test fails if one goes unused."""

import enum
import subprocess
import sys

import numba
import pytest

from learning import bitcode_dispatcher, code_cache
from learning.compiled import compiled

pytestmark = pytest.mark.skipif(numba.config.DISABLE_JIT, reason="needs the JIT")

OVERRIDES = [
    (bitcode_dispatcher.BitcodeDispatcher, "add_overload"),
    (bitcode_dispatcher.BitcodeDispatcher, "get_call_template"),
    (bitcode_dispatcher._BitcodeLibrary, "_optimize_final_module"),
    (bitcode_dispatcher._BitcodeLibrary, "_finalize_final_module"),
    (bitcode_dispatcher._BitcodeCompiler, "compile_extra"),
    (bitcode_dispatcher._BitcodeCache._impl_class, "get_filename_base"),
    (bitcode_dispatcher._BitcodeCache._impl_class, "reduce"),
    (bitcode_dispatcher._BitcodeCache._impl_class, "rebuild"),
    (code_cache.CacheLocator, "get_cache_path"),
    (code_cache.CacheLocator, "get_source_stamp"),
    (code_cache.CacheLocator, "get_disambiguator"),
    (code_cache.CodeCache, "load_overload"),
]


class Size(enum.IntEnum):
    SMALL = 3


def double_number(number):
    return 2 * number


def compile_caller(callee):
    return numba.njit(lambda: callee(1) + callee(2) + callee(Size.SMALL))


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("FORMICA_CACHE", str(tmp_path))
    code_cache._prepare_cache_directory.cache_clear()
    yield
    code_cache._prepare_cache_directory.cache_clear()


@pytest.mark.parametrize(("owner", "name"), OVERRIDES)
def test_numba_calls_the_override(owner, name, monkeypatch):
    override, calls = vars(owner)[name], []

    def record_call(*arguments, **keywords):
        calls.append(name)
        return override(*arguments, **keywords)

    monkeypatch.setattr(owner, name, record_call)
    for _ in ("compile", "load from the cache"):
        callee = compiled(double_number)
        assert (compile_caller(callee)(), callee(4)) == (12, 8)
    assert calls


def test_a_callee_is_compiled_once_and_only_to_bitcode(tmp_path):
    callee = compiled(double_number)
    assert compile_caller(callee)() == 12
    assert callee.signatures == []
    assert callee._bitcode_dispatcher.signatures == [(numba.int64,)]
    assert [".bitcode-" in path.name for path in tmp_path.rglob("*.nbc")] == [True]


def test_loading_cached_code_does_not_import_scipy_linalg():
    program = (
        "import sys; from agents.game.geometry import clamp\n"
        "print(clamp(5.0, 0.0, 1.0), 'scipy.linalg' in sys.modules)"
    )
    outputs = [subprocess.check_output([sys.executable, "-c", program]) for _ in ("cold", "warm")]
    assert outputs[1] == b"1.0 False\n"
