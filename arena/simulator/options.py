"""Options in rcssserver's syntax, from the command line and from .conf files."""

import itertools
import re
from collections.abc import Iterable
from pathlib import Path

from learning.code_cache import SOURCE_ROOT
from learning.errors import InputError

Options = dict[str, str]  # such as {"server::half_time": "10"}; a value keeps its quotes

CONFIG_DIRECTORY = SOURCE_ROOT / "server_configs"
MAX_CONFIG_BYTES = 1_000_000  # of all included files together
MAX_INCLUDES = 100
MAX_INCLUDE_DEPTH = 16
MAX_EXCERPT_LENGTH = 80
QUOTES = ("'", '"')

# The grammar of rcssserver's rcss/conf/parser.cpp. A comment may follow a number or a boolean
# directly, but is part of any other unquoted value.
_SKIPPED = r"(?:\s+|(?:\#|//)[^\n]*|/\*.*?\*/)*+"
_NAME = r"-{0,2}(\w++(?:::\w++)?)"
_OPTION = re.compile(
    rf"""{_NAME} {_SKIPPED} = {_SKIPPED} (
        "(?:\\"|[^"])*+" | '(?:\\'|[^'])*+'
        | (?:on|off|true|false|[-+]?[\d.]++(?:e[-+]?\d++)?) (?=\#|//|/\*)
        | (?!/\*) [^\s"'=]++ (?![=]|\s++=)
    )""",
    re.VERBOSE | re.DOTALL | re.IGNORECASE,
)
_SEPARATOR = re.compile(_SKIPPED, re.DOTALL)


def read_options(words: Iterable[str]) -> Options:
    """Parse `server::name=value` and `include=FILE` arguments. The last value of a name wins."""
    parser = _Parser()
    lines = itertools.starmap(_quote_value, itertools.pairwise(["", *words]))
    parser.parse_text("\n".join(lines), None, 0)
    return parser.options


def _quote_value(previous_word: str, word: str) -> str:
    """Quote a `word` that is only a value with spaces, as in `server::name = "a b"` in a shell."""
    if " " not in word or word.startswith(QUOTES) or not previous_word.endswith("="):
        return word
    return "'" + word.replace("'", "\\'") + "'"


def unquote_value(value: str) -> str:
    """Return `value` without its enclosing quotes, and with the quotes inside it unescaped."""
    quote = value[:1]
    return value[1:-1].replace(f"\\{quote}", quote) if quote in QUOTES else value


def find_config(name: str, directory: Path = Path()) -> Path:
    """Return the path of the file `name`, or of the shipped configuration of that name."""
    shipped = (CONFIG_DIRECTORY / name, CONFIG_DIRECTORY / f"{name}.conf")
    for path in (directory / name, Path(name), *shipped):
        if path.is_file():
            return path
    names = ", ".join(sorted(path.stem for path in CONFIG_DIRECTORY.glob("*.conf")))
    raise InputError(f"no server configuration {name!r}: give a file or one of {names}")


class _Parser:
    """Collects `options`, and enforces the limits on includes."""

    def __init__(self) -> None:
        self.options: Options = {}
        self._include_count = self._byte_count = 0

    def parse_text(self, text: str, path: Path | None, depth: int) -> None:
        """Parse `text`, which is from the file `path` or else from the command line."""
        offset = 0
        while (offset := _skip_separator(text, offset)) < len(text):
            option = _OPTION.match(text, offset)
            if option and "\N{REPLACEMENT CHARACTER}" in option[2]:
                raise InputError(f"{_locate(text, offset, path)}{option[1]}: value is not UTF-8")
            if option and option[1].lower() == "include":
                directory = path.parent if path else Path()
                self._parse_file(find_config(unquote_value(option[2]), directory), depth + 1)
            elif option and "::" in option[1]:
                self.options[option[1]] = option[2].replace("\n", " ")
            else:
                raise InputError(_describe_syntax_error(text, offset, path))
            offset = option.end()

    def _parse_file(self, path: Path, depth: int) -> None:
        self._include_count += 1
        if depth > MAX_INCLUDE_DEPTH:
            raise InputError(
                f"{path}: includes are nested deeper than the limit of {MAX_INCLUDE_DEPTH};"
                " does it include itself?"
            )
        if self._include_count > MAX_INCLUDES:
            raise InputError(f"{path}: more includes than the limit of {MAX_INCLUDES}")
        try:
            self._byte_count += path.stat().st_size
            if self._byte_count > MAX_CONFIG_BYTES:
                raise InputError(
                    f"{path}: the configuration with its includes is larger than the limit of"
                    f" {MAX_CONFIG_BYTES} bytes"
                )
            text = path.read_text(encoding="utf-8-sig", errors="replace")
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}") from error
        if "\0" in text:
            raise InputError(f"{path}: not UTF-8 text; was it saved as UTF-16?")
        self.parse_text(text, path, depth)


def _skip_separator(text: str, offset: int) -> int:
    separator = _SEPARATOR.match(text, offset)
    return separator.end() if separator else offset


def _locate(text: str, offset: int, path: Path | None) -> str:
    return f"{path}, line {text.count('\n', 0, offset) + 1}: " if path else ""


def _describe_syntax_error(text: str, offset: int, path: Path | None) -> str:
    line = text[text.rfind("\n", 0, offset) + 1 :].partition("\n")[0].strip()
    location, excerpt = _locate(text, offset, path), repr(line[:MAX_EXCERPT_LENGTH])
    if text.startswith("/*", offset):
        return f"{location}unclosed comment: no */ after {excerpt}"
    if any(line.count(quote) % 2 for quote in QUOTES):
        return f"{location}unclosed quote in {excerpt}"
    return f"{location}expected server::name=value, found {excerpt}; quote a value with spaces"
