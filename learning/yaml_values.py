"""Validation of every YAML format: a value that knows its location, and converts itself.

fields = YamlValue(read_yaml(path, FORMAT), str(path)).as_fields(required=["depth"])
depth = fields["depth"].as_number(0, 52.5)  # or "team.yaml: depth: expected a number from ..."
"""

import math
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple, NoReturn

from learning.errors import InputError, suggest_nearest


class YamlValue(NamedTuple):
    """An unvalidated `value`, and the `location` that prefixes its error messages."""

    value: Any
    location: str

    def raise_error(self, message: str) -> NoReturn:
        """Raise InputError with `message` about this value."""
        raise InputError(f"{self.location}: {message}")

    def require(self, condition: object, expected: str) -> None:
        """Raise InputError unless `condition` is true. `expected` describes a valid value."""
        if not condition:
            self.raise_error(f"expected {expected}, not {self.value!r:.60}")

    def as_fields(
        self, required: Collection[str] = (), optional: Collection[str] = ()
    ) -> dict[str, YamlValue]:
        """Return a mapping that has every `required` key, and no key but those and `optional`."""
        check_keys(self.value, [*required, *optional], self.location)
        for key in required:
            if key not in self.value:
                self.raise_error(f"{key!r} is missing")
        return self.as_mapping()

    def as_mapping(self) -> dict[str, YamlValue]:
        """Return a mapping with any text keys."""
        self.require(isinstance(self.value, Mapping), "a mapping")
        return {
            YamlValue(key, self.location).as_text(): YamlValue(item, f"{self.location}: {key}")
            for key, item in self.value.items()
        }

    def as_list(self, min_length: int = 0, max_length: float = math.inf) -> list[YamlValue]:
        """Return a list of `min_length` to `max_length` items, located by their 1-based number."""
        self.require(isinstance(self.value, list | tuple), "a list")
        if not min_length <= len(self.value) <= max_length:
            bound = min_length if len(self.value) < min_length else max_length
            relation = "at least " if len(self.value) < min_length else "at most "
            expected = f"{relation if min_length != max_length else ''}{bound}"
            self.raise_error(f"expected a list of {expected}, not of {len(self.value)}")
        numbered_items = enumerate(self.value, start=1)
        return [YamlValue(item, f"{self.location}[{number}]") for number, item in numbered_items]

    def as_array(self, shape: tuple[int, ...], minimum: float, maximum: float) -> list[Any]:
        """Return nested lists of `shape`, with numbers from `minimum` to `maximum`."""
        length, *item_shape = shape
        items = self.as_list(length, length)
        if item_shape:
            return [item.as_array(tuple(item_shape), minimum, maximum) for item in items]
        return [item.as_number(minimum, maximum) for item in items]

    def as_number(self, minimum: float = -math.inf, maximum: float = math.inf) -> float:
        """Return a finite number from `minimum` to `maximum`."""
        return parse_number(self.value, self.location, minimum, maximum)

    def as_integer(self, minimum: float = -math.inf, maximum: float = math.inf) -> int:
        """Return an integer from `minimum` to `maximum`."""
        number = self.as_number(minimum, maximum)
        self.require(number.is_integer(), "an integer")
        return int(number)

    def as_boolean(self) -> bool:
        """Return true or false."""
        self.require(isinstance(self.value, bool), "true or false")
        return self.value

    def as_text(self) -> str:
        """Return text. YAML reads a bare `no` as False and `1.50` as 1.5, so those are refused."""
        self.require(isinstance(self.value, str), "a name (in quotes, if need be)")
        return self.value

    def as_choice[Choice](self, choices: Mapping[str, Choice]) -> Choice:
        """Return the item of `choices`, which has lower-case keys, that the value names."""
        name = str(self.value).lower()
        if name not in choices:
            self.raise_error(f"unknown name {self.value!r}{suggest_nearest(name, choices)}")
        return choices[name]


def parse_number(
    value: Any, where: str, minimum: float = -math.inf, maximum: float = math.inf
) -> float:
    """Return a YAML scalar as a finite float from `minimum` to `maximum`.

    Text such as `1e-3`, `010` and a number with a Unicode minus is read as decimal. `where`
    prefixes the error message.
    """
    try:
        number = float(str(value).replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        number = math.nan
    if not (math.isfinite(number) and minimum <= number <= maximum):
        is_bounded = (minimum, maximum) != (-math.inf, math.inf)
        expected = f"a number from {minimum:g} to {maximum:g}" if is_bounded else "a number"
        raise InputError(f"{where}: expected {expected}, not {value!r}")
    return number


def check_keys(mapping: Any, known: Collection[str], where: str) -> None:
    """Refuse anything but a mapping of known keys, naming the nearest to a misspelt one."""
    if not isinstance(mapping, Mapping):
        raise InputError(f"{where}: expected a mapping with keys among {', '.join(known)}")
    for key in mapping:
        if key not in known:
            raise InputError(f"{where}: unknown key {key!r}{suggest_nearest(str(key), known)}")
