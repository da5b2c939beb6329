"""Ant-Miner as the pass-evaluation paper uses it: discretisation, then sequential covering."""

from dataclasses import replace

import numpy as np

from learning.rules.binning import BinArray, Binning, make_binning
from learning.rules.bitset import WORD_BITS, add_rows, pack_bits
from learning.rules.dataset import Dataset, FloatArray, IntArray
from learning.rules.discretization import find_cuts
from learning.rules.original_colony import ColonyBuffers, find_rule
from learning.rules.original_pruning import allocate_pruning_buffers
from learning.rules.original_terms import TermSet
from learning.rules.rule import Rule
from learning.rules.rulelist import RuleList, TracePoint
from learning.rules.scoring import PROBABILITY_DIGITS, build_rule_list, count_matches
from learning.rules.settings import PaperSettings

MIN_HEURISTIC = 1e-9  # an uninformative term can still be drawn when it is the last
MAX_REPEATED_ROWS = 1_000_000


def mine_original_rules(data: Dataset, settings: PaperSettings, seed: int | None = 0) -> RuleList:
    """Learn a rule list, with one colony for each rule."""
    rng = np.random.default_rng(seed)
    binnings = discretize_columns(data, settings.cuts)
    bins = [binning.assign_bins() for binning in binnings]
    rows = data.repeat_indices(max(len(data), MAX_REPEATED_ROWS), rng)  # bitsets have no weights
    uncovered = rows[np.argsort(data.labels[rows], kind="stable")]
    rules, trace, total_ants = [], [], 0
    while len(uncovered) > settings.max_uncovered and binnings:
        terms = build_term_set(data, bins, uncovered, settings.min_cases)
        if not len(terms.rows) or np.count_nonzero(terms.class_sizes) == 1:
            break
        term_indices, quality, ant_count = run_colony(terms, settings, rng)
        total_ants += ant_count
        trace.append(TracePoint(total_ants, quality))
        chosen = sorted(zip(terms.columns[term_indices], terms.bins[term_indices], strict=True))
        covered = np.all([bins[column][uncovered] == number for column, number in chosen], axis=0)
        labels = data.labels[uncovered]
        majority = np.bincount(labels[covered]).argmax()
        condition = tuple(binnings[column].make_term(number, number) for column, number in chosen)
        class_name = data.classes[majority]
        rules.append(Rule(condition, class_name, {class_name: round(quality, PROBABILITY_DIGITS)}))
        removed = covered & (labels == majority) if settings.remove == "correct" else covered
        uncovered = uncovered[~removed]
    labels = data.labels[uncovered if len(uncovered) else rows]
    class_name = data.classes[np.bincount(labels).argmax()]
    # The paper has no default rule, and Q is 0 for a rule that covers everything.
    rules.append(Rule((), class_name, {class_name: 0.0}))
    rule_list = _finalize_rules(rules, data, settings.estimate)
    return replace(rule_list, about={"ants": total_ants}, trace=tuple(trace))


def discretize_columns(data: Dataset, method: str) -> list[Binning]:
    """Return the binning of each column that has several bins. For `method`, see `find_cuts`."""
    binnings = (make_binning(c, find_cuts(c, data, method), data.weights) for c in data.columns)
    return [binning for binning in binnings if len(binning) > 1]


def build_term_set(data: Dataset, bins: list[BinArray], rows: IntArray, min_cases: int) -> TermSet:
    """Return the terms that cover at least `min_cases` of `rows`, which are sorted by class."""
    sizes = np.bincount(data.labels[rows], minlength=len(data.classes))
    starts = np.cumsum([0, *np.ceil(sizes / WORD_BITS).astype(int)])
    blocks = [starts[label] * WORD_BITS + np.arange(size) for label, size in enumerate(sizes)]
    bit_indices = np.concatenate(blocks)
    bitsets, term_columns, term_bins = [], [], []
    for column, column_bins in enumerate(bins):
        rows_by_bin = np.zeros((int(column_bins.max()) + 1, starts[-1]), np.uint64)
        add_rows(rows_by_bin, column_bins[rows], bit_indices)
        large_bins = 1 + np.flatnonzero(np.bitwise_count(rows_by_bin[1:]).sum(axis=1) >= min_cases)
        bitsets.append(rows_by_bin[large_bins])
        term_columns += [column] * len(large_bins)
        term_bins += large_bins.tolist()
    term_rows = np.concatenate(bitsets)
    is_row = np.zeros(starts[-1] * WORD_BITS, bool)
    is_row[bit_indices] = True
    return TermSet(
        rows=term_rows,
        sizes=np.bitwise_count(term_rows).sum(axis=1, dtype=np.int64),
        columns=np.array(term_columns, np.uint32),
        bins=np.array(term_bins, np.int64),
        heuristic=_compute_heuristic(term_rows, starts),
        all_rows=pack_bits(is_row),
        class_starts=starts.astype(np.uint64),
        class_sizes=sizes,
        min_cases=int(min_cases),
    )


def run_colony(
    terms: TermSet, settings: PaperSettings, rng: np.random.Generator
) -> tuple[IntArray, float, int]:
    """Return the best rule's term indices and quality, and the number of ants that ran."""
    term_count, column_count = len(terms.rows), int(terms.columns.max()) + 1
    buffers = ColonyBuffers(
        pheromone=np.full(term_count, 1 / term_count),
        path=np.zeros(column_count, np.int64),
        covered=np.zeros_like(terms.all_rows),
        max_losses=np.zeros(term_count, np.int64),
        open_terms=np.zeros(term_count, np.uint64),  # unsigned indices are not checked for a sign
        cumulative_weights=np.zeros(term_count),
        is_column_used=np.zeros(column_count, bool),
        pruning=allocate_pruning_buffers(terms, column_count),
    )
    return find_rule(terms, buffers, settings.ants, settings.converge, rng)


def _compute_heuristic(term_rows: IntArray, class_starts: IntArray) -> FloatArray:
    """Return for each term the maximum class entropy minus that of its rows, in bits."""
    by_class = np.split(np.bitwise_count(term_rows), class_starts[1:-1], axis=1)
    counts = np.array([block.sum(axis=1) for block in by_class])
    fractions = counts / counts.sum(axis=0)
    entropy = -(fractions * np.log2(np.where(fractions > 0, fractions, 1))).sum(axis=0)
    return np.maximum(np.log2(len(counts)) - entropy, MIN_HEURISTIC)


def _finalize_rules(rules: list[Rule], data: Dataset, estimate: str) -> RuleList:
    """Count each rule's rows, and omit the rules that earlier ones shadow entirely."""
    counts = count_matches([rule.terms for rule in rules], data)
    kept = [index for index, rule in enumerate(rules) if counts[index].any() or not rule.terms]
    support = counts.sum(axis=1)
    if estimate == "rate":  # Laplace's
        conditions = [rules[index].terms for index in kept]
        return build_rule_list(data, conditions, counts[kept] + 1, support[kept])
    return RuleList(data.classes, tuple(replace(rules[i], support=round(support[i])) for i in kept))
