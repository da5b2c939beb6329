"""The default Ant-Miner: short rules with threshold terms and finely graded probabilities.

A search that tries thousands of rules on noisy labels overfits. So the ants fit labels that
other models have smoothed, and the real labels then correct each rule's probabilities.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np
from scipy.special import gammaln

from learning.rules.binning import Binning
from learning.rules.candidate_rules import CandidateRule
from learning.rules.combined import select_combined
from learning.rules.dataset import Dataset, FloatArray, IntArray
from learning.rules.list_search import ListSearch, build_binned_dataset
from learning.rules.rule import Condition
from learning.rules.rulelist import RuleList, TracePoint
from learning.rules.scoring import add_combined_columns, build_rule_list, count_matches
from learning.rules.search_problem import SearchProblem, prepare_search
from learning.rules.settings import MinerSettings

MAX_SMOOTHING_ROWS = 100_000  # more would cost time and memory, and hardly improve the trees
PRIOR_STRENGTHS = (1000, 300, 100, 30, 10, 3)  # possible weights of the smoothed rates, in rows
SELECTION_ALLOWANCE = 0.5  # nats per rule: rates are extreme on the rows that selected the rules
MIN_PRIOR_COUNT = 1e-9  # for a class that no row has


def mine_rules(
    data: Dataset,
    settings: MinerSettings,
    seed: int | None = 0,
    report_progress: Callable[[float], None] = lambda _fraction: None,
) -> RuleList:
    """Learn a rule list. `report_progress` gets the completed fraction after each pass."""
    rng = np.random.default_rng(seed)
    problem = prepare_search(data.draw_sample(MAX_SMOOTHING_ROWS, rng), settings, rng)
    return search_rules(problem, data, settings, rng, report_progress)


def search_rules(
    problem: SearchProblem,
    data: Dataset,
    settings: MinerSettings,
    rng: np.random.Generator,
    report_progress: Callable[[float], None] = lambda _fraction: None,
) -> RuleList:
    """Let the ants find rules for `problem`, and estimate their probabilities from `data`."""
    conditions, present_rates, trace = _find_conditions(problem, settings, rng, report_progress)
    rates = np.zeros((len(conditions), problem.groups.max() + 1))
    rates[:, problem.present_groups] = present_rates
    counts = count_matches(conditions, add_combined_columns(data, problem.combined))
    is_kept = np.append(counts[:-1].any(axis=1), True)  # a rule may match only synthetic rows
    conditions, counts, rates = list(compress(conditions, is_kept)), counts[is_kept], rates[is_kept]
    weights = counts + _compute_prior_counts(counts, rates, problem.groups)  # an m-estimate
    rules = build_rule_list(data, conditions, weights, counts.sum(axis=1))
    combined = select_combined(problem.combined, rules.term_columns)
    about = {"ants": trace[-1].ant_count if trace else 0}
    return replace(rules, about=about, combined=combined, trace=trace)


def _find_conditions(
    problem: SearchProblem,
    settings: MinerSettings,
    rng: np.random.Generator,
    report_progress: Callable[[float], None],
) -> tuple[list[Condition], FloatArray, tuple[TracePoint, ...]]:
    """Return the rules' conditions, their smoothed rates by present group, and the trace."""
    binnings, targets = problem.binnings, problem.targets
    if not binnings:
        return [()], targets, ()
    top_weight = 0 if settings.focus is None else settings.top_weight
    focus_probabilities = targets[:, problem.present_groups > 0].sum(axis=1, keepdims=True)
    weights = 1 + top_weight * focus_probabilities**2
    weighted = targets * weights * (problem.row_weight / weights.mean())
    binned = build_binned_dataset(binnings, problem.bins)
    search = ListSearch(binned, weighted, settings, rng)
    rules = search.find_rules(report_progress)
    conditions = [_make_condition(rule, binnings) for rule in rules]
    return conditions, search.average_by_rule(rules, targets), search.get_trace()


def _make_condition(rule: CandidateRule, binnings: Sequence[Binning]) -> Condition:
    terms = [(rule.columns[i], rule.low_bins[i], rule.high_bins[i]) for i in range(rule.term_count)]
    return tuple(binnings[column].make_term(low, high) for column, low, high in sorted(terms))


def _compute_prior_counts(counts: FloatArray, rates: FloatArray, groups: IntArray) -> FloatArray:
    """Return pseudo-counts by rule and class, from the smoothed `rates` by rule and group.

    They are the strongest prior that `counts` do not clearly contradict.
    """
    membership = np.equal.outer(groups, np.arange(rates.shape[1]))
    evidence = {n: _compute_log_evidence(counts @ membership, n * rates) for n in PRIOR_STRENGTHS}
    min_evidence = max(evidence.values()) - SELECTION_ALLOWANCE * len(counts)
    strength = max(n for n in PRIOR_STRENGTHS if evidence[n] >= min_evidence)
    padded = counts + (counts.sum(axis=0) + 1) / counts.sum()
    fraction_of_group = padded / (padded @ membership)[:, groups]
    return strength * rates[:, groups] * fraction_of_group


def _compute_log_evidence(counts: FloatArray, prior: FloatArray) -> float:
    """Return the log likelihood of `counts` if each rule's rates have the Dirichlet `prior`."""
    prior = prior + MIN_PRIOR_COUNT
    by_class = gammaln(counts + prior) - gammaln(prior)
    by_rule = gammaln((counts + prior).sum(axis=1)) - gammaln(prior.sum(axis=1))
    return float(by_class.sum() - by_rule.sum())
