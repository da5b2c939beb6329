import subprocess
import sys

import pytest

import formica


def run_python(program, directory=None):
    command = [sys.executable, "-c", program]
    return subprocess.run(command, cwd=directory, capture_output=True, text=True, check=False)


@pytest.mark.parametrize("name", formica.__all__)
def test_each_name_resolves_to_a_documented_object(name):
    assert getattr(formica, name).__doc__


def test_the_import_loads_no_library():
    imported = run_python("import sys, formica; print(*sys.modules)").stdout.split()
    assert "formica" in imported
    assert {"numpy", "numba", "pandas", "yaml", "agents"}.isdisjoint(imported)


@pytest.mark.parametrize("file_name", ["agents.py", "learning/__init__.py", "arena.py"])
def test_a_module_that_shadows_ours_is_named(tmp_path, file_name):
    (tmp_path / file_name).parent.mkdir(exist_ok=True)
    (tmp_path / file_name).touch()
    assert (
        f"{tmp_path / file_name} shadows Formica's" in run_python("import formica", tmp_path).stderr
    )


def test_a_data_directory_of_the_same_name_shadows_nothing(tmp_path):
    (tmp_path / "agents").mkdir()
    assert run_python("import formica; print(formica.LEFT)", tmp_path).stdout == "1\n"
