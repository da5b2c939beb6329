"""A disk cache for compiled code that cannot go stale.

numba's own cache misses an edit to a callee in another file. Here a module's code is stored
under a digest of its source and of every project module that it imports, however indirectly.
"""

import ast
import contextlib
import functools
import hashlib
import os
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, Self

import numba
from numba.core import caching
from numba.core.runtime import rtsys

SOURCE_ROOT = Path(__file__).resolve().parents[1]
PACKAGES = ("agents", "arena", "learning")
MAX_VERSIONS = 12  # kept of each module, so that switching branches compiles nothing


def get_cache_directory() -> Path:
    """Return the directory of all compiled code."""
    if directory := os.environ.get("FORMICA_CACHE"):  # a tournament's user may have no home
        return Path(directory)
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "formica")


def parse_imports(source: bytes) -> Iterator[str]:
    """Yield the dotted name of all that `source` imports from PACKAGES, at any indentation."""
    for node in ast.walk(ast.parse(source)):
        names = []
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:  # ruff forbids relative imports
            names = [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
        yield from (name for name in names if name.partition(".")[0] in PACKAGES)


def _load_imports(path: Path) -> list[str]:
    """Return `parse_imports` of `path`. It is cached, as parsing would add 0.3 s to a start."""
    cache_path = get_cache_directory() / "imports" / _hash_file(path)
    with contextlib.suppress(OSError):
        return cache_path.read_text(encoding="utf-8").split()
    names = list(parse_imports(path.read_bytes()))
    with contextlib.suppress(OSError):  # a bundle's cache may be read-only
        cache_path.parent.mkdir(parents=True, exist_ok=True)
        temporary_path = cache_path.with_suffix(f".{os.getpid()}")
        temporary_path.write_text("\n".join(names), encoding="utf-8")
        temporary_path.replace(cache_path)
    return names


@functools.cache
def _find_module_files(name: str) -> tuple[Path, ...]:
    stem = f"{SOURCE_ROOT}/{name.replace('.', '/')}"
    return tuple(map(Path, filter(os.path.isfile, (f"{stem}.py", f"{stem}/__init__.py"))))


@functools.cache
def _find_imported_files(path: Path) -> frozenset[Path]:
    return frozenset(file for name in _load_imports(path) for file in _find_module_files(name))


@functools.cache
def _hash_file(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def _hash_with_imports(path: Path) -> str:
    visited, pending = {path}, [path]
    while pending:
        unvisited = _find_imported_files(pending.pop()) - visited
        visited |= unvisited
        pending += unvisited
    key = "".join(sorted(map(_hash_file, visited))) + str(bool(numba.config.BOUNDSCHECK))
    return hashlib.sha256(key.encode()).hexdigest()[:20]


@functools.cache
def _prepare_cache_directory(module: str, source_path: str) -> Path:
    """Return the directory for this version of `module`, and delete its oldest versions."""
    directory = get_cache_directory() / module / _hash_with_imports(Path(source_path).resolve())
    if directory.parent.exists() and not directory.exists():
        with contextlib.suppress(FileNotFoundError):  # another process is deleting them too
            for old in sorted(directory.parent.iterdir(), key=os.path.getmtime)[:-MAX_VERSIONS]:
                shutil.rmtree(old, ignore_errors=True)
    return directory


class CacheLocator(caching._CacheLocator):
    """Tells numba the directory and the version of one function's compiled code."""

    def __init__(self, function: Callable[..., Any], source_path: str) -> None:
        self._directory = _prepare_cache_directory(function.__module__, source_path)
        self._line_number = function.__code__.co_firstlineno

    @classmethod
    def from_function(cls, function: Callable[..., Any], source_path: str) -> Self:
        """Return the locator of `function`, which is defined in the file `source_path`."""
        return cls(function, source_path)

    def get_cache_path(self) -> str:
        """Return the directory of the compiled code."""
        return str(self._directory)

    def get_source_stamp(self) -> str:
        """Return the digest of the module and of all that it imports."""
        return self._directory.name

    def get_disambiguator(self) -> str:
        """Return what distinguishes two functions of one name in one module."""
        return str(self._line_number)


class CodeCache(caching.FunctionCache):
    """The machine code of one function that Python calls."""

    class _impl_class(caching.CompileResultCacheImpl):  # noqa: N801 (numba's name)
        _locator_classes = (CacheLocator,)

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Return the cached code for `signature`, or None.

        numba would first import its whole compiler, and SciPy's BLAS with it. Machine code needs
        only the runtime, and a compilation imports the rest.
        """
        rtsys.initialize(context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)
