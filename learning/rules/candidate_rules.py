"""Rules during the default Ant-Miner's search: terms as ranges of bins, and rows as bitsets."""

from typing import Annotated, NamedTuple

import numpy as np

from learning.compiled import compiled
from learning.records import Array, Record
from learning.rules.binning import BinArray
from learning.rules.bitset import ONE, WORD_BITS, Bitset, copy_bitset, find_lowest_bit
from learning.rules.dataset import BoolArray, FloatArray, IntArray
from learning.rules.settings import MAX_TERMS


class CandidateRule(Record):
    """A rule whose term n holds if `columns[n]` is in the bins `low_bins[n]` to `high_bins[n]`."""

    position: int  # the number of rules before it
    term_count: int
    columns: Annotated[Array[int], MAX_TERMS]
    low_bins: Annotated[Array[int], MAX_TERMS]
    high_bins: Annotated[Array[int], MAX_TERMS]


class BinnedDataset(NamedTuple):
    """The training rows as bin numbers and as bitsets."""

    bins: BinArray  # by column and row
    bin_counts: IntArray  # by column
    is_nominal: BoolArray  # by column
    at_least_bin: Bitset  # set `column_offsets[column] + bin` has the rows in that bin or above
    column_offsets: IntArray
    all_rows: Bitset


class RowPartition(NamedTuple):
    """The division of the rows among the rules of a list."""

    data: BinnedDataset
    remaining_rows: Bitset  # by position, the rows that no earlier rule matches
    rule_indices: BinArray  # by row, the first rule that matches
    row_values: FloatArray  # by row, its weight in each class, and then its loss under that rule


@compiled
def compute_coverage(
    covered: Bitset, rule: CandidateRule, rows: Bitset, data: BinnedDataset
) -> None:
    """Set `covered` to those of `rows` that `rule` matches."""
    copy_bitset(covered, rows)
    for term in range(rule.term_count):
        offset = data.column_offsets[rule.columns[term]]
        at_least_low = data.at_least_bin[offset + rule.low_bins[term]]
        above_high = data.at_least_bin[offset + rule.high_bins[term] + 1]
        for index in range(len(covered)):
            covered[index] &= at_least_low[index] & ~above_high[index]


@compiled
def sum_by_group(sums: FloatArray, rows: Bitset, groups: BinArray, row_values: FloatArray) -> None:
    """Set `sums[group]` to the sum of `row_values` over those of `rows` that are in the group."""
    sums[:] = 0.0
    for word_index in range(len(rows)):
        word = rows[word_index]
        while word:
            row = np.uint64(word_index * WORD_BITS + find_lowest_bit(word))
            word &= word - ONE
            group = groups[row]
            for index in range(row_values.shape[1]):
                sums[group, index] += row_values[row, index]


@compiled
def partition_rows(partition: RowPartition, rules: Array[CandidateRule]) -> None:
    """Fill in the `remaining_rows` and `rule_indices` of `partition`."""
    copy_bitset(partition.remaining_rows[0], partition.data.all_rows)
    for position in range(len(rules)):
        before, after = partition.remaining_rows[position], partition.remaining_rows[position + 1]
        compute_coverage(after, rules[position], before, partition.data)
        for index in range(len(after)):
            word = after[index]
            after[index] = before[index] & ~word
            while word:
                partition.rule_indices[index * WORD_BITS + find_lowest_bit(word)] = position
                word &= word - ONE


@compiled
def compute_row_losses(partition: RowPartition, log_probabilities: FloatArray) -> None:
    """Store each row's log loss, given the `log_probabilities` by rule and class."""
    for row, rule_index in enumerate(partition.rule_indices):
        loss = 0.0
        for label in range(log_probabilities.shape[1]):
            loss -= partition.row_values[row, label] * log_probabilities[rule_index, label]
        partition.row_values[row, -1] = loss


@compiled
def add_term(rule: CandidateRule, column: int, low_bin: int, high_bin: int) -> None:
    """Append a term to `rule`, which must have fewer than MAX_TERMS."""
    term = rule.term_count
    rule.columns[term], rule.low_bins[term], rule.high_bins[term] = column, low_bin, high_bin
    rule.term_count += 1


@compiled
def remove_term(rule: CandidateRule, term: int) -> None:
    """Remove the term at index `term`, by moving the last term there."""
    rule.term_count -= 1
    rule.columns[term] = rule.columns[rule.term_count]
    rule.low_bins[term] = rule.low_bins[rule.term_count]
    rule.high_bins[term] = rule.high_bins[rule.term_count]


@compiled
def count_bounds(rules: Array[CandidateRule], data: BinnedDataset) -> int:
    """Return the number of comparisons in `rules`. A bounded interval has two."""
    count = 0
    for rule in rules:
        for term in range(rule.term_count):
            column = rule.columns[term]
            is_bounded = rule.low_bins[term] > 1 and rule.high_bins[term] < data.bin_counts[column]
            count += 2 if is_bounded and not data.is_nominal[column] else 1
    return count
