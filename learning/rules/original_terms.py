"""The terms of the original Ant-Miner, as sets of rows."""

from typing import NamedTuple

from learning.rules.bitset import Bitset
from learning.rules.dataset import FloatArray, IntArray


class TermSet(NamedTuple):
    """The terms available to the ants. Rows are grouped by class, and a class starts a new word."""

    rows: Bitset  # by term, the rows that satisfy it
    sizes: IntArray  # by term, the number of those rows
    columns: IntArray  # by term
    bins: IntArray  # by term
    heuristic: FloatArray  # by term
    all_rows: Bitset
    class_starts: IntArray  # in words, then the end; unsigned, so that loops are vectorised
    class_sizes: IntArray
    min_cases: int
