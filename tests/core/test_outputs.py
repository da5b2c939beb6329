import os

import pytest

from learning.errors import InputError
from learning.files import write_text
from learning.outputs import claim_output


def claim_note(path, inputs=()):
    return claim_output(path, "a note", lambda found: found.read_text().startswith("note"), inputs)


@pytest.mark.parametrize("old_text", [None, "", "note 1"])
def test_a_new_or_empty_file_or_one_of_the_same_kind_is_written(tmp_path, old_text):
    path = tmp_path / "out.txt"
    if old_text is not None:
        path.write_text(old_text)
    with claim_note(path):
        write_text(path, "note 2")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["note 2"]


@pytest.mark.parametrize(
    ("create", "cause"),
    [
        (lambda path: path.write_text("a thesis"), "is not a note"),
        (lambda path: path.write_bytes(b"\xff\xfe"), "is not a note"),
        (lambda path: path.mkdir(), "not a regular file"),
        (lambda path: path.symlink_to("elsewhere"), "not a regular file"),
        (os.mkfifo, "not a regular file"),
    ],
)
def test_anything_else_is_refused(tmp_path, create, cause):
    create(tmp_path / "out.txt")
    with pytest.raises(InputError, match=cause), claim_note(tmp_path / "out.txt"):
        pass
    assert [file.name for file in tmp_path.iterdir()] == ["out.txt"]


def test_an_input_is_refused_under_any_name(tmp_path):
    path, link = tmp_path / "out.txt", tmp_path / "link.txt"
    path.write_text("note 1")
    link.symlink_to(path)
    with pytest.raises(InputError, match="is an input"), claim_note(path, [link]):
        pass


def test_one_output_has_one_writer_at_a_time(tmp_path):
    path = tmp_path / "out.txt"
    with claim_note(path):
        write_text(path, "note 1")
        with pytest.raises(InputError, match="another command is writing"), claim_note(path):
            pass
    with claim_note(path):
        assert path.read_text() == "note 1"
