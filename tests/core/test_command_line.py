import subprocess
import sys

import pytest

from arena.cli._application import run_tool
from learning.errors import InputError


@pytest.mark.parametrize(
    ("arguments", "option"),
    [
        ("match --team press --team block", "--team"),
        ("match -n 2 --matches=3", "--matches"),
        ("reproduce coach --seed 1 --seed 2", "--seed"),
    ],
)
def test_a_repeated_option_is_refused(arguments, option):
    with pytest.raises(InputError, match=f"{option} is given 2 times"):
        run_tool(arguments.split())


def test_an_option_that_takes_a_list_may_be_repeated(tmp_path):
    with pytest.raises(InputError, match="nonesuch"):
        run_tool(["worth", "--out", f"{tmp_path}/w.yaml", "--pool", "press", "--pool", "nonesuch"])


@pytest.mark.parametrize(
    ("arguments", "heavy_modules"),
    [
        (["--help"], {"numba", "pandas", "sklearn", "scipy"}),
        (["team", "--help"], {"typer", "rich", "pandas", "pyarrow", "sklearn", "scipy.linalg"}),
    ],
)
def test_a_command_imports_only_what_it_needs(arguments, heavy_modules):
    program = (
        "import atexit, sys; from arena.cli import main\n"
        "atexit.register(lambda: print(*sys.modules, file=sys.stderr)); main()"
    )
    command = [sys.executable, "-c", program, *arguments]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr.split()
    assert "arena.cli" in imported
    assert heavy_modules.isdisjoint(imported)
