import subprocess
import tempfile

from arena.series.processes import PYTHON_COMMAND
from arena.series.scratch import make_scratch_directory

KILLED_PROGRAM = """
import os, signal
from arena.series.scratch import make_scratch_directory
with make_scratch_directory() as directory:
    (directory / "match.rcg").touch()
    os.kill(os.getpid(), signal.SIGKILL)
"""


def test_the_directory_of_a_killed_process_is_deleted_and_a_live_one_is_kept(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with make_scratch_directory() as first:
        subprocess.run([*PYTHON_COMMAND, "-c", KILLED_PROGRAM], check=False)
        assert len(list(tmp_path.glob("*/match.rcg"))) == 1
        with make_scratch_directory() as second:
            assert set(tmp_path.iterdir()) == {first, second}
    assert not any(tmp_path.iterdir())
