"""The input files that a start command names, directly or through its shell scripts."""

import contextlib
import hashlib
import os
import re
import stat
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from learning.errors import InputError
lazy from agents.player.team import load_team

DIGEST_LENGTH = 16
MAX_FILE_COUNT = 10_000
MAX_SCRIPT_BYTES = 100_000
OUTPUT_SUFFIXES = {".log", ".out", ".err", ".pid", ".rec", ".rcg", ".rcl", ".ocl"}
DIRECTORY_CHANGES = {"cd", "-C", "--chdir", "--chdir="}

_TOKEN = re.compile(r""""([^"]*)"|'([^']*)'|(?<!\S)#.*|(>+|[^\s"'<>;|&()`=]+=?)""")
_SHELL_SCRIPT = re.compile(rb"#!.*sh\b")
_SCRIPT_DIRECTORY = re.compile(r"^(\$\{?\w+\}?)?/")  # as in ${DIR}/x and $(dirname $0)/x
_OUTPUT_WORD = re.compile(r"(?<![a-z])(logs?|out|output|pid|save)(file|dir)?(?![a-z])", re.I)


class _Token(NamedTuple):
    text: str
    previous: str

    @property
    def is_output(self) -> bool:
        """Whether it follows a redirection, or an option or variable such as --log or LOG_DIR=."""
        is_value = self.previous.startswith("-") or self.previous.endswith("=")
        is_redirected = self.previous.startswith(">") or self.previous == "tee"
        return is_redirected or bool(is_value and _OUTPUT_WORD.search(self.previous))


def digest_command_files(words: Sequence[str]) -> dict[str, str]:
    """Return a digest of each existing input file that the command `words` names, by its path."""
    finder = _FileFinder()
    finder.scan_tokens(_tokenize_words(words), [Path.cwd()])
    digests = {}
    for path in sorted(finder.inputs - finder.outputs):
        with contextlib.suppress(OSError), path.open("rb") as file:
            digests[str(path)] = hashlib.file_digest(file, "sha256").hexdigest()[:DIGEST_LENGTH]
    return digests


class _FileFinder:
    def __init__(self) -> None:
        self.inputs: set[Path] = set()
        self.outputs: set[Path] = set()

    def scan_tokens(self, tokens: Iterable[_Token], directories: list[Path]) -> None:
        """Resolve `tokens` against `directories`, and against any that they change to."""
        for token in tokens:
            name = os.path.expanduser(os.path.expandvars(token.text))  # noqa: PTH111 (never raises)
            paths = [directory / name for directory in directories if name]
            for path in filter(os.path.exists, paths):
                if token.is_output:
                    self.outputs.add(path)
                elif path.is_file():
                    self._add_file(path)
                    if token.previous in ("--team", "--team="):
                        self._add_team_files(path)
                elif token.previous in DIRECTORY_CHANGES:
                    directories.append(path)
                elif path.is_dir() and not _is_shared_directory(path):
                    for child in filter(Path.is_file, path.glob("[!.]*")):
                        self._add_file(child)

    def _add_file(self, path: Path) -> None:
        if path in self.inputs or path.suffix in OUTPUT_SUFFIXES:
            return
        self.inputs.add(path)
        if len(self.inputs) > MAX_FILE_COUNT:
            raise InputError(f"{path.parent}: a start command may name {MAX_FILE_COUNT} files")
        self.scan_tokens(_tokenize_script(path), [path.parent])

    def _add_team_files(self, path: Path) -> None:
        with contextlib.suppress(InputError):  # another team's --team option
            self.inputs.update(load_team(path).files)


def _is_shared_directory(directory: Path) -> bool:
    """Whether other programs write there, as in /tmp and the working directory."""
    is_sticky = bool(directory.stat().st_mode & stat.S_ISVTX)
    return is_sticky or Path.cwd().is_relative_to(directory.resolve())


def _tokenize_words(words: Iterable[str], previous: str = "") -> Iterator[_Token]:
    """Yield each word, and also its parts if it is an assignment or shell code."""
    for word in filter(None, words):
        yield _Token(word, previous)
        name, separator, value = word.partition("=")
        if separator:
            yield _Token(value, f"{name}=")
        if (parts := _split_line(word)) != [word]:
            yield from _tokenize_words(parts, previous)
        previous = word


def _split_line(line: str) -> list[str]:
    return ["".join(groups) for groups in _TOKEN.findall(line)]


def _tokenize_script(path: Path) -> Iterator[_Token]:
    """Yield the tokens of a shell script that can name something below its own directory."""
    try:
        with path.open("rb") as file:
            content = file.read(MAX_SCRIPT_BYTES)
    except OSError:
        return
    if path.suffix != ".sh" and not _SHELL_SCRIPT.match(content):
        return
    for line in os.fsdecode(content).splitlines():
        for token in _tokenize_words(_split_line(line)):
            name = Path(_SCRIPT_DIRECTORY.sub("", token.text.removeprefix(str(path.parent))))
            if name.parts and ".." not in name.parts and not name.is_absolute():
                yield token._replace(text=str(name))
