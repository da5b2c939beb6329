"""Reading a versioned YAML file, within limits of size and depth."""

import math
import re
from pathlib import Path
from typing import Any

import yaml

from learning.errors import InputError

MAX_YAML_BYTES = 4_000_000  # of the file, and of the document with its aliases expanded
MAX_YAML_DEPTH = 32
MAX_YAML_ALIASES = 24
YAML_SUFFIXES = (".yaml", ".yml")
_NOT_DECIMAL = re.compile(r"[-+]?(0[\d_]+$|[\d_]+[-:])")


def read_yaml(path: Path, version: int, oldest: int | None = None) -> dict[str, Any]:
    """Return the mapping in `path` without its `format`, which is from `oldest` to `version`."""
    try:
        if path.stat().st_size > MAX_YAML_BYTES:
            raise InputError(f"{path}: larger than the limit of {MAX_YAML_BYTES} bytes")
        content = path.read_bytes()
        _check_limits(content, path)
        document = yaml.load(content, _Loader)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except InputError:
        raise
    except (yaml.YAMLError, ValueError) as error:  # ValueError: a tag that its scalar does not fit
        cause = " ".join(str(error).replace('in "<byte string>",', "at").split())
        raise InputError(f"{path}: not valid YAML: {cause}") from error
    if not isinstance(document, dict) or "format" not in document:
        raise InputError(f"{path}: expected a YAML mapping with 'format: {version}'")
    if str(found := document.pop("format")) not in map(str, range(oldest or version, version + 1)):
        raise InputError(f"{path}: has format {found!r}, but this release reads format {version}")
    return document


def _check_limits(content: bytes, path: Path) -> None:
    alias_count = size = 0
    anchor_sizes: dict[str | None, float] = {}
    open_collections: list[tuple[str | None, int]] = []  # the anchor, and `size` at the start
    for event in yaml.parse(content, yaml.CSafeLoader):
        match event:
            case yaml.ScalarEvent():
                size += len(event.value)
                anchor_sizes[event.anchor] = len(event.value)
            case yaml.CollectionStartEvent():
                open_collections.append((event.anchor, size))
                anchor_sizes[event.anchor] = math.inf  # an alias inside it would be recursive
                size += 1
            case yaml.CollectionEndEvent():
                anchor, start = open_collections.pop()
                anchor_sizes[anchor] = size - start
            case yaml.AliasEvent():
                alias_count += 1
                size += int(min(anchor_sizes.get(event.anchor, 0), MAX_YAML_BYTES))
        if alias_count > MAX_YAML_ALIASES:
            raise InputError(f"{path}: more aliases than the limit of {MAX_YAML_ALIASES}")
        if size > MAX_YAML_BYTES:
            raise InputError(f"{path}: its aliases expand past the limit of {MAX_YAML_BYTES} bytes")
        if len(open_collections) > MAX_YAML_DEPTH:
            raise InputError(f"{path}: nested deeper than the limit of {MAX_YAML_DEPTH}")


class _Loader(yaml.CSafeLoader):
    def resolve(self, kind: Any, value: Any, implicit: Any) -> str:
        """Keep as text what YAML 1.1 reads as octal (010), base 60 (4:30) or a date."""
        tag = super().resolve(kind, value, implicit)
        is_converted = tag.endswith((":int", ":float", ":timestamp"))
        return self.DEFAULT_SCALAR_TAG if is_converted and _NOT_DECIMAL.match(value) else tag

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        """Refuse a repeated key, of which PyYAML would keep the last."""
        seen = set()
        for key in (key for key, _ in node.value if isinstance(key, yaml.ScalarNode)):
            if key.value in seen:
                line = key.start_mark.line + 1
                raise yaml.YAMLError(f"{key.value!r} appears twice, at line {line}")
            seen.add(key.value)
        return super().construct_mapping(node, deep)
