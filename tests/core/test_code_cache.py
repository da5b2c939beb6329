import os
import shutil
import subprocess
import sys

import numba
import pytest

from learning.code_cache import SOURCE_ROOT, parse_imports

CALLEE = "from learning.compiled import compiled\n@compiled\ndef inner():\n    return {}\n"
MIDDLE = """from learning.callee import inner
from learning.compiled import compiled
@compiled
def middle():
    return inner() + 10
"""
CALLER = """from learning.compiled import compiled
from learning.middle import middle
@compiled
def outer():
    return middle() + 100
"""
PROGRAM = "from learning.caller import outer; print(outer(), len(outer.stats.cache_hits))"


@pytest.mark.skipif(numba.config.DISABLE_JIT, reason="nothing is compiled without the JIT")
def test_an_edit_two_files_away_recompiles_and_an_unrelated_one_does_not(tmp_path):
    package = tmp_path / "learning"
    package.mkdir()
    for source in (SOURCE_ROOT / "learning").glob("*.py"):
        shutil.copy(source, package)
    (package / "middle.py").write_text(MIDDLE)
    (package / "caller.py").write_text(CALLER)
    environment = {"FORMICA_CACHE": str(tmp_path / "cache"), "PYTHONDONTWRITEBYTECODE": "1"}

    def run_after_edit(name, text):
        (package / name).write_text(text)
        run = [sys.executable, "-c", PROGRAM]
        return subprocess.check_output(run, cwd=tmp_path, env=os.environ | environment, text=True)

    assert run_after_edit("callee.py", CALLEE.format(1)) == "111 0\n"
    assert run_after_edit("unrelated.py", "") == "111 1\n"
    assert run_after_edit("callee.py", CALLEE.format(2)) == "112 0\n"
    assert run_after_edit("caller.py", CALLER.replace("100", "200")) == "212 0\n"


@pytest.mark.parametrize(
    "source",
    [
        "from agents.game.pitch import LEFT",
        "from agents.game import (\n    modes,\n    pitch as field,\n)",
        "import numpy, agents.game.pitch",
        "lazy from agents.game.pitch import LEFT",
        "def run():\n    if True:\n        from agents.game.pitch import LEFT",
    ],
)
def test_every_form_of_import_is_read(source):
    names = set(parse_imports(source.encode()))
    assert "agents.game.pitch" in names
    assert "numpy" not in names
