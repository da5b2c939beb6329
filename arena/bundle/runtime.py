"""A copy of the running Python, with the libraries that a player needs down to the C library."""

import importlib.metadata
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

DISTRIBUTIONS = ("numpy", "numba", "llvmlite", "PyYAML")
EXCLUDED = shutil.ignore_patterns(
    *("__pycache__", "site-packages", "dist-packages", "test", "config-*"),
    *("ensurepip", "idlelib", "lib2to3", "tkinter", "_tkinter*", "turtledemo", "*.a"),
)
LDD_LIBRARY = re.compile(r"^\s*(\S+) => (/.+) \(0x", re.MULTILINE)
LDD_LOADER = re.compile(r"^\s*(?:/.* => )?(/.*/ld[-.\w]*\.so[.\d]*) \(0x", re.MULTILINE)

# The bundle's own loader loads the bundle's libraries, never the host's.
LAUNCHER = """#!/bin/sh
here=$(cd "$(dirname "$0")" && pwd)
export PYTHONHOME="$here/runtime" PYTHONPATH="$here/code" FORMICA_CACHE="$here/compiled"
export NUMBA_CPU_NAME=generic NUMBA_CPU_FEATURES= NUMBA_BOUNDSCHECK=0 NUMBA_DISABLE_JIT=0
exec "$here/runtime/loader" --library-path "$here/runtime/system" "$here/runtime/python" -sPB "$@"
"""


def copy_runtime(bundle: Path) -> None:
    """Copy Python and DISTRIBUTIONS to `bundle`, and write `python`, a script that runs them."""
    runtime = bundle / "runtime"
    stdlib = Path(sysconfig.get_path("stdlib"))
    stdlib_copy = runtime / sys.platlibdir / stdlib.name
    shutil.copytree(stdlib, stdlib_copy, ignore=EXCLUDED, ignore_dangling_symlinks=True)
    files = {source: path for name in DISTRIBUTIONS for source, path in _list_files(name).items()}
    for source, path in files.items():
        (bundle / "code" / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, bundle / "code" / path)
    shutil.copy(sys.executable, runtime / "python")

    # Run ldd on the originals: only from there do their relative library paths resolve.
    modules = [stdlib / path.relative_to(stdlib_copy) for path in stdlib_copy.rglob("*.so")]
    modules += [source for source in files if source.suffix == ".so"]
    ldd = ["ldd", *map(str, (Path(sys.executable).resolve(), *modules))]
    ldd_output = subprocess.run(ldd, capture_output=True, text=True, check=False).stdout
    bundled_names = {path.name for path in (bundle / "code").rglob("*.so*")}
    (system := runtime / "system").mkdir()
    for name, library_path in dict(LDD_LIBRARY.findall(ldd_output)).items():
        if name not in bundled_names:
            shutil.copy(library_path, system / Path(name).name)
    shutil.copy(LDD_LOADER.findall(ldd_output)[0], runtime / "loader")
    write_script(bundle / "python", LAUNCHER)


def write_script(path: Path, text: str) -> None:
    """Write an executable file."""
    path.write_text(text, encoding="utf-8")
    path.chmod(0o755)


def _list_files(name: str) -> dict[Path, Path]:
    """Map each installed file of the distribution `name` to its path within site-packages."""
    files = importlib.metadata.files(name) or []
    included = (file for file in files if {"..", "tests", "__pycache__"}.isdisjoint(file.parts))
    return {Path(file.locate()): Path(file) for file in included}
