"""The default Ant-Miner's local search: grow, refine and prune a list to minimise its cost."""

from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from learning.records import allocate_records
from learning.rules.binning import MAX_CATEGORIES, BinArray, Binning
from learning.rules.bitset import add_rows, pack_bits
from learning.rules.candidate_rules import (
    BinnedDataset,
    CandidateRule,
    RowPartition,
    compute_row_losses,
    count_bounds,
    partition_rows,
    sum_by_group,
)
from learning.rules.colony import BEST, MIN_PHEROMONE, SMOOTHING, Colony, run_ants
from learning.rules.dataset import FloatArray
from learning.rules.rulelist import TracePoint
from learning.rules.settings import MinerSettings

CandidateArray = Any  # an array of CandidateRule records, to which NumPy's functions are applied

MAX_FAILED_COLONIES = 3  # consecutive ones, before growth stops
GROWTH_FACTOR = 1.2  # the list is refined each time that it has grown by this factor
REFINEMENT_ANT_FRACTION = 0.3  # of a colony's ants
REPLACED_RULE_FRACTION = 0.15  # the weakest rules, which each later pass replaces
MIN_HEURISTIC = 0.05  # relative to the best column: some matter only in combination with others
WEIGHT_TOLERANCE = 1e-6  # a row's class weights may not sum to exactly 1
# The loss reduction that a bound must achieve, in nats, by row count. With few rows the smoothed
# labels still contain noise; with many, a bound that gains little only lengthens the rules.
BOUND_COSTS = {2000: 0.25, 5000: 0.15, 50_000: 1.5}
MAX_TRACE_POINTS = 200
BY_COST = attrgetter("cost")


class CandidateList(NamedTuple):
    """A list of rules and its evaluation."""

    rules: CandidateArray  # the default rule is last
    counts: FloatArray  # by rule and class
    log_probabilities: FloatArray  # by rule and class
    cost: float  # the log loss, plus the cost of every bound


class ListSearch:
    """Fits a list of rules to `targets`, the weight of each row in each class."""

    def __init__(
        self,
        data: BinnedDataset,
        targets: FloatArray,
        settings: MinerSettings,
        rng: np.random.Generator,
    ) -> None:
        self.data, self.settings, self.rng, self.ant_count = data, settings, rng, 0
        self.history: list[TracePoint] = []
        row_count, class_count = targets.shape
        self.total_weight = total = float(targets.sum())
        self.row_values = np.column_stack([targets, np.zeros(row_count)])
        self.rule_indices = np.zeros(row_count, np.uint8)
        self.remaining_rows = np.zeros((settings.max_rules + 1, len(data.all_rows)), np.uint64)
        self.colony = Colony(
            heuristic=self._compute_heuristic(),
            pheromone=np.full(len(data.bins), MIN_PHEROMONE),
            max_pheromone=float(settings.max_pheromone),
            prior=(targets.sum(axis=0) + 1) / (total + class_count),
            min_cases=settings.min_cases - WEIGHT_TOLERANCE,
            max_terms=int(settings.max_terms),
            bound_cost=float(np.interp(total, list(BOUND_COSTS), list(BOUND_COSTS.values()))),
            candidates=allocate_records(CandidateRule, BEST + 1),
            cumulative_weights=np.zeros(len(data.bins)),
            covered=np.zeros_like(data.all_rows),
            sums=np.zeros((MAX_CATEGORIES + 2, class_count + 1)),
        )

    def find_rules(self, report_progress: Callable[[float], None]) -> CandidateArray:
        """Return the best list of all passes. `report_progress` gets the completed fraction."""
        best = self._evaluate_rules(allocate_records(CandidateRule))
        self._record_progress(best)
        max_rules = self.settings.max_rules
        for pass_number in range(1, self.settings.passes + 1):
            current = self._prune_list(best, len(best.rules) * (1 - REPLACED_RULE_FRACTION))
            while True:
                previous_size = len(current.rules)
                size = min(int(previous_size * GROWTH_FACTOR) + 2, max_rules)
                current = self._prune_list(self._refine_list(self._grow_list(current, size)), size)
                if not previous_size < len(current.rules) < max_rules:
                    break
            best = min(best, current, key=BY_COST)
            self._record_progress(best)
            report_progress(pass_number / self.settings.passes)
        return best.rules

    def average_by_rule(self, rules: CandidateArray, probabilities: FloatArray) -> FloatArray:
        """Return each rule's smoothed mean of `probabilities`, which are by row and class."""
        sums = np.tile(SMOOTHING * self.colony.prior, (len(rules), 1))
        np.add.at(sums, self._partition_rows(rules).rule_indices, probabilities)
        return sums / sums.sum(axis=1, keepdims=True)

    def get_trace(self) -> tuple[TracePoint, ...]:
        """Return at most MAX_TRACE_POINTS of the search's history, including both ends."""
        indices = np.unique(np.linspace(0, len(self.history) - 1, MAX_TRACE_POINTS).round())
        return tuple(self.history[int(index)] for index in indices)

    def _record_progress(self, current: CandidateList) -> None:
        self.history.append(TracePoint(self.ant_count, current.cost / self.total_weight))

    def _grow_list(self, current: CandidateList, size: int) -> CandidateList:
        failure_count = 0
        while len(current.rules) < size and failure_count < MAX_FAILED_COLONIES:
            start_weights = np.sqrt(current.counts.sum(axis=1))
            longer = self._insert_rule(current, current.rules, start_weights, self.settings.ants)
            failure_count = 0 if longer.cost < current.cost else failure_count + 1
            current = min(current, longer, key=BY_COST)
            self._record_progress(current)
        return current

    def _refine_list(self, current: CandidateList) -> CandidateList:
        """Remove each rule in turn, and let ants that start from it find a better one."""
        ant_count = int(self.settings.ants * REFINEMENT_ANT_FRACTION) + 1
        for index in self.rng.permutation(len(current.rules) - 1):
            # The other rules keep their probabilities, so they do not absorb the uncovered rows.
            rest = current._replace(
                rules=np.delete(current.rules, index),
                log_probabilities=np.delete(current.log_probabilities, index, axis=0),
                cost=np.inf,
            )
            changed = self._insert_rule(rest, current.rules[[index]], np.ones(1), ant_count)
            current = min(current, changed, key=BY_COST)
            self._record_progress(current)
        return current

    def _prune_list(self, current: CandidateList, max_size: float) -> CandidateList:
        """Remove the rules that do not reduce the cost, and the weakest beyond `max_size`."""
        kept_indices = list(range(len(current.rules) - 1))
        costs = [self._remove_rule(current, index).cost for index in kept_indices]
        for index in np.argsort(costs).tolist():
            shorter = self._remove_rule(current, kept_indices.index(index))
            if shorter.cost > current.cost and len(shorter.rules) < max_size:
                break
            current = shorter
            kept_indices.remove(index)
        return current

    def _remove_rule(self, current: CandidateList, index: int) -> CandidateList:
        return self._evaluate_rules(np.delete(current.rules, index))

    def _insert_rule(
        self, base: CandidateList, start_rules: CandidateArray, weights: FloatArray, ant_count: int
    ) -> CandidateList:
        """Return `base` with the best rule of ants that draw `start_rules` by `weights`."""
        partition = self._partition_rows(base.rules)
        compute_row_losses(partition, base.log_probabilities)
        self.ant_count += ant_count
        totals = weights.cumsum()
        if run_ants(self.colony, partition, ant_count, start_rules, totals, self.rng) == -np.inf:
            return base
        rule: CandidateArray = self.colony.candidates[BEST]
        return self._evaluate_rules(np.insert(base.rules, rule.position, rule))

    def _evaluate_rules(self, rules: CandidateArray) -> CandidateList:
        rules["position"] = np.arange(len(rules))
        counts = self._count_classes(self._partition_rows(rules).rule_indices, len(rules))
        smoothed = counts + SMOOTHING * self.colony.prior
        log_probabilities = np.log(smoothed / smoothed.sum(axis=1, keepdims=True))
        penalty = self.colony.bound_cost * count_bounds(rules, self.data)
        cost = penalty - float((counts * log_probabilities).sum())
        return CandidateList(rules, counts, log_probabilities, cost)

    def _partition_rows(self, rules: CandidateArray) -> RowPartition:
        remaining_rows = self.remaining_rows[: len(rules) + 1]
        partition = RowPartition(self.data, remaining_rows, self.rule_indices, self.row_values)
        partition_rows(partition, rules)
        return partition

    def _count_classes(self, groups: BinArray, group_count: int) -> FloatArray:
        sums = np.zeros((group_count, self.row_values.shape[1]))
        sum_by_group(sums, self.data.all_rows, groups, self.row_values)
        return sums[:, :-1]

    def _compute_heuristic(self) -> FloatArray:
        """Return how far the best cut of each column shifts the class counts from independence."""
        shifts = []
        for bins, bin_count in zip(self.data.bins, self.data.bin_counts, strict=True):
            counts = self._count_classes(bins, bin_count + 1)
            expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / self.total_weight
            shifts.append(np.linalg.norm((counts - expected).cumsum(axis=0), axis=1).max())
        return np.array(shifts) / (max(shifts) or 1) + MIN_HEURISTIC


def build_binned_dataset(binnings: Sequence[Binning], bins: BinArray) -> BinnedDataset:
    """Return the dataset of `bins`, which are by column and row."""
    bin_counts = np.array([len(binning) for binning in binnings])
    offsets = np.cumsum([0, *(bin_counts + 2)])  # with the missing bin, and a final empty set
    all_rows = pack_bits(np.ones(bins.shape[1], bool))
    at_least_bin = np.zeros((offsets[-1], len(all_rows)), np.uint64)
    for bitsets, column_bins in zip(np.split(at_least_bin, offsets[1:-1]), bins, strict=True):
        add_rows(bitsets, column_bins, np.arange(len(column_bins)))
        bitsets[::-1] = np.bitwise_or.accumulate(bitsets[::-1])
    is_nominal = np.array([binning.is_nominal for binning in binnings])
    return BinnedDataset(bins, bin_counts, is_nominal, at_least_bin, offsets, all_rows)
