import errno
import os
import subprocess
import sys

import pytest

from learning.errors import MAX_ERROR_LENGTH, InputError
from learning.files import replace_atomically, write_text
from learning.yaml_files import read_yaml
from learning.yaml_values import parse_number


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "rules.yaml"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), replace_atomically(path) as scratch:
        scratch.write_text("half")
        raise KeyboardInterrupt
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("rules.yaml", "old")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_yaml_reads_as_windows_saves_it(tmp_path, encoding):
    path = tmp_path / "team.yaml"
    path.write_bytes("format: 1\r\nname: Zoë\r\n".encode(encoding))
    assert read_yaml(path, 1) == {"name": "Zoë"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "format: 1"),
        ("format: 2", "has format 2"),
        ("format: 1\na: 1\na: 2", "'a' appears twice"),
        ("format: 1\na: &x [1]\nb: [" + "*x, " * 100 + "]", "aliases"),
        ("format: 1\na: " + "[" * 100_000, "nest"),
        ("format: 1\na: &x [*x]", "aliases expand"),
        ("format: 1\na: &x " + "y" * 500_000 + "\nb: [" + "*x, " * 9 + "]", "aliases expand"),
        ("format: 1\na: !!int one", "not valid YAML"),
    ],
    ids=["empty", "newer", "repeated key", "alias", "deep", "recursive", "large", "tag"],
)
def test_an_invalid_file_is_refused(tmp_path, text, cause):
    path = tmp_path / "team.yaml"
    path.write_text(text)
    with pytest.raises(InputError, match=cause):
        read_yaml(path, 1)


@pytest.mark.parametrize(
    ("text", "expected"),
    [("010", 10), ("1e-3", 0.001), ("1.0e-05", 1e-5), ("\N{MINUS SIGN}2.5", -2.5), ("-0", 0)],
)
def test_a_yaml_number_is_decimal(tmp_path, text, expected):
    write_text(tmp_path / "team.yaml", f"format: 1\nvalue: {text}")
    assert parse_number(read_yaml(tmp_path / "team.yaml", 1)["value"], "value") == expected


@pytest.mark.parametrize("text", ["1:30", "2027-01-08", "true", ".nan", "[1]", "", "101", "0,5"])
def test_anything_but_a_number_in_range_is_refused(tmp_path, text):
    write_text(tmp_path / "team.yaml", f"format: 1\nvalue: {text}")
    with pytest.raises(InputError, match="value: expected a number from 0 to 100"):
        parse_number(read_yaml(tmp_path / "team.yaml", 1)["value"], "value", 0, 100)


def test_a_long_error_keeps_its_start_and_its_end():
    message = str(InputError(f"team.yaml: {'x' * 1_000_000} is unknown"))
    assert len(message) <= MAX_ERROR_LENGTH
    assert message.startswith("team.yaml: ")
    assert message.endswith(" is unknown")


def test_a_full_disk_is_named_and_the_old_file_is_kept(tmp_path):
    path = tmp_path / "rules.yaml"
    path.write_text("old")
    with pytest.raises(InputError, match=r"rules\.yaml.*No space left"), replace_atomically(path):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_the_next_write_deletes_the_temporary_file_of_a_killed_process(tmp_path):
    program = (
        "import os, pathlib, sys; from learning.files import replace_atomically\n"
        "with replace_atomically(pathlib.Path(sys.argv[1])): os.kill(os.getpid(), 9)"
    )
    subprocess.run([sys.executable, "-c", program, tmp_path / "killed.yaml"], check=False)
    assert len(list(tmp_path.iterdir())) == 1
    with replace_atomically(tmp_path / "running.yaml"):
        write_text(tmp_path / "next.yaml", "")
    assert sorted(file.name for file in tmp_path.iterdir()) == ["next.yaml", "running.yaml"]
