"""Combined attributes as a record of fixed size, which compiled code evaluates during play."""

import math
from collections.abc import Mapping, Sequence
from typing import Annotated

from learning.compiled import compiled
from learning.errors import InputError
from learning.records import Array, Record
from learning.rules.combined import Addend, CombinedAttribute

MAX_COMBINED = 32
MAX_SUMS = 64
MAX_ADDENDS = 512


class AddendRecord(Record):
    """An `Addend`."""

    attribute_index: int  # as `get_attribute` takes it
    weight: float
    low: float
    high: float
    missing: float  # NaN if a missing value makes the sum missing


class SumRecord(Record):
    """A `WeightedSum`, whose addends start where those of the previous sum end."""

    bias: float
    addend_end: int


class CombinedRecord(Record):
    """A `CombinedAttribute`, whose sums start where those of the previous attribute end."""

    sum_end: int
    is_soft: bool


class CombinedTable(Record):
    """The combined attributes of a rule list, in order of evaluation."""

    attribute_count: int
    attributes: Annotated[Array[CombinedRecord], MAX_COMBINED]
    sums: Annotated[Array[SumRecord], MAX_SUMS]
    addends: Annotated[Array[AddendRecord], MAX_ADDENDS]


@compiled
def get_attribute(attributes: Array[float], combined_values: Array[float], index: int) -> float:
    """Return `attributes[index]`, or `combined_values[~index]` if `index` is negative."""
    return attributes[index] if index >= 0 else combined_values[~index]


@compiled
def evaluate_combined(
    table: CombinedTable, attributes: Array[float], combined_values: Array[float]
) -> None:
    """Set `combined_values` to the value of each combined attribute, or NaN if it is missing."""
    sum_index = addend_index = 0
    for index in range(table.attribute_count):
        definition = table.attributes[index]
        minimum, exponential_sum = math.inf, 0.0  # the sum of exp(minimum - value)
        while sum_index < definition.sum_end:
            value = table.sums[sum_index].bias
            while addend_index < table.sums[sum_index].addend_end:
                value += _evaluate_addend(table.addends[addend_index], attributes, combined_values)
                addend_index += 1
            if definition.is_soft:
                ratio = 1.0 if value == minimum else math.exp(-abs(value - minimum))
                is_lower = value < minimum
                exponential_sum = (
                    exponential_sum * ratio + 1 if is_lower else exponential_sum + ratio
                )
            minimum = value if value < minimum or math.isnan(value) else minimum
            sum_index += 1
        combined_values[index] = (
            minimum - math.log(exponential_sum) if definition.is_soft else minimum
        )


@compiled
def _evaluate_addend(
    addend: AddendRecord, attributes: Array[float], combined_values: Array[float]
) -> float:
    value = get_attribute(attributes, combined_values, addend.attribute_index)
    missing, low, high = addend.missing, addend.low, addend.high
    value = missing if math.isnan(value) else value
    value = low if value < low else value  # NaN must propagate
    value = high if value > high else value
    return addend.weight * value


def fill_combined_table(
    table: CombinedTable, combined: Sequence[CombinedAttribute], indices: Mapping[str, int]
) -> None:
    """Store `combined` in `table`. `indices` has the `get_attribute` index of each input."""
    sums = [part for attribute in combined for part in attribute.sums]
    addend_count = sum(len(part.addends) for part in sums)
    if len(combined) > MAX_COMBINED or len(sums) > MAX_SUMS or addend_count > MAX_ADDENDS:
        raise InputError(
            f"{len(combined)} combined attributes with {len(sums)} sums and {addend_count} addends "
            f"are too many for play; the limits are {MAX_COMBINED}, {MAX_SUMS} and {MAX_ADDENDS}"
        )
    table.attribute_count = len(combined)
    sum_count = addend_count = 0
    for index, attribute in enumerate(combined):
        for part in attribute.sums:
            for addend in part.addends:
                _fill_addend(table.addends[addend_count], addend, indices[addend.column])
                addend_count += 1
            table.sums[sum_count].bias, table.sums[sum_count].addend_end = part.bias, addend_count
            sum_count += 1
        table.attributes[index].sum_end = sum_count
        table.attributes[index].is_soft = attribute.is_soft


def _fill_addend(record: AddendRecord, addend: Addend, attribute_index: int) -> None:
    record.attribute_index, record.weight = attribute_index, addend.weight
    record.low, record.high = addend.low, addend.high
    record.missing = math.nan if addend.missing is None else addend.missing
