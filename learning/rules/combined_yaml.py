"""The `combined` section of a rule file."""

import math
from dataclasses import asdict
from typing import Any

from learning.rules.combined import Addend, CombinedAttribute, WeightedSum
from learning.yaml_values import YamlValue

MINIMUM_KEYS = ("min", "soft_min")  # indexed by `CombinedAttribute.is_soft`


def parse_combined(section: YamlValue) -> tuple[CombinedAttribute, ...]:
    """Return the definitions in a mapping by name. Raise InputError if one is invalid."""
    entries = section.as_mapping()
    undefined, combined = set(entries), []
    for name, entry in entries.items():
        attribute = _parse_attribute(name, entry)
        if not attribute.inputs:
            entry.raise_error("the definition reads no column")
        for column in undefined.intersection(attribute.inputs):
            entry.raise_error(f"{column!r} is used before it is defined")
        undefined.remove(name)
        combined.append(attribute)
    return tuple(combined)


def serialize_combined(combined: tuple[CombinedAttribute, ...]) -> dict[str, Any]:
    """Return the mapping that `parse_combined` reads."""
    return {attribute.name: _serialize_attribute(attribute) for attribute in combined}


def _parse_attribute(name: str, entry: YamlValue) -> CombinedAttribute:
    fields = entry.as_fields(optional=["sum", "bias", *MINIMUM_KEYS])
    if fields and fields.keys().isdisjoint(MINIMUM_KEYS):
        return CombinedAttribute(name, (_parse_sum(entry),))
    entry.require(len(fields) == 1, "exactly one of 'sum', 'min' and 'soft_min'")
    [(key, operands)] = fields.items()
    sums = tuple(map(_parse_sum, operands.as_list(min_length=1)))
    return CombinedAttribute(name, sums, is_soft=bool(MINIMUM_KEYS.index(key)))


def _parse_sum(entry: YamlValue) -> WeightedSum:
    if isinstance(entry.value, str):
        return WeightedSum((Addend(entry.value),))
    fields = entry.as_fields(required=["sum"], optional=["bias"])
    bias = fields["bias"].as_number() if "bias" in fields else 0.0
    return WeightedSum(tuple(map(_parse_addend, fields["sum"].as_list())), bias)


def _parse_addend(entry: YamlValue) -> Addend:
    fields = entry.as_fields(required=["column"], optional=["weight", "low", "high", "missing"])
    column = fields.pop("column").as_text()
    addend = Addend(column, **{key: item.as_number() for key, item in fields.items()})
    if addend.low > addend.high:
        entry.raise_error(f"low {addend.low:g} exceeds high {addend.high:g}")
    return addend


def _serialize_attribute(attribute: CombinedAttribute) -> Any:
    if len(attribute.sums) == 1 and not attribute.is_soft:
        return _serialize_sum(attribute.sums[0])
    operands = [
        part.addends[0].column if _is_plain_column(part) else _serialize_sum(part)
        for part in attribute.sums
    ]
    return {MINIMUM_KEYS[attribute.is_soft]: operands}


def _is_plain_column(part: WeightedSum) -> bool:
    return len(part.addends) == 1 and part == WeightedSum((Addend(part.addends[0].column),))


def _serialize_sum(part: WeightedSum) -> dict[str, Any]:
    omitted = (None, -math.inf, math.inf)
    addends = [
        {key: value for key, value in asdict(addend).items() if value not in omitted}
        for addend in part.addends
    ]
    return {"bias": part.bias, "sum": addends}
