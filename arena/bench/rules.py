"""Speed and quality of the rule learners, beside Weka and MYRA where their jars are named.

python -m arena.bench.rules                        speed, and the quality of the probabilities
python -m arena.bench.rules large                  `formica train` on 500,000 rows
python -m arena.bench.rules passes TRAIN TEST      `formica train` on pass tables, beside trees
python -m arena.bench.rules pheromone TRAIN TEST   what the pheromone adds on pass tables
python -m arena.bench.rules DIRECTORY              10-fold accuracy on each ARFF file there
"""

import json
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np

from arena.bench import _synthetic_datasets as synthetic
from arena.bench._measurement import Measurement, measure_cpu_seconds
from arena.bench._pass_learning import measure_passes, measure_pheromone
from arena.bench._reference_learners import J48, MAX_ANTS, MYRA, measure_myra_ant_seconds
from learning.compiled import compiled
from learning.records import Array, allocate_records
from learning.rules.boosting import predict_baseline
from learning.rules.c45 import grow_tree, predict_with_tree
from learning.rules.dataset import Dataset
from learning.rules.original_miner import build_term_set, discretize_columns, run_colony
from learning.rules.readers.table_reader import read_table
from learning.rules.rulelist import RuleList
from learning.rules.scoring import compute_auc, predict_rows
from learning.rules.settings import LearnerSettings, MinerSettings, PaperSettings, TreeSettings
from learning.rules.table import RuleTable, fill_table, first_match
from learning.rules.training import learn_rules, split_folds

COLUMN_COUNT = 174
TARGET = "Success"
FOLD_COUNT = 10


def measure() -> Iterator[Measurement]:
    """Measure each learner on 5000 synthetic rows."""
    data, _ = synthetic.make_noisy_dataset(5000, COLUMN_COUNT, seed=11)
    for name, settings in {"paper preset": PaperSettings(), "C4.5": TreeSettings()}.items():
        seconds = measure_cpu_seconds(partial(learn_rules, data, settings))
        yield Measurement(f"{name}: fit 5000 rows", seconds, "s")
    yield from _measure_ants("numeric", data)
    yield from _measure_ants("nominal", synthetic.convert_to_quartiles(data))
    yield from _measure_default_miner(data)


def _measure_ants(column_type: str, data: Dataset) -> Iterator[Measurement]:
    """Time the first rule's first ants. They are the slowest, as every row and term remains."""
    settings = PaperSettings(ants=MAX_ANTS, converge=MAX_ANTS)
    bins = [binning.assign_bins() for binning in discretize_columns(data, settings.cuts)]
    terms = build_term_set(data, bins, np.argsort(data.labels), settings.min_cases)
    colony = partial(run_colony, terms, settings, np.random.default_rng(0))
    seconds = measure_cpu_seconds(colony, repeat_count=50) / settings.ants
    yield Measurement(f"paper preset: an ant, {column_type} columns", seconds * 1e6, "µs")
    if MYRA.is_installed:
        seconds = measure_myra_ant_seconds(data, settings.min_cases)
        yield Measurement(f"MYRA: an ant, {column_type} columns", seconds * 1e6, "µs")


def _measure_default_miner(data: Dataset) -> Iterator[Measurement]:
    test, _ = synthetic.make_noisy_dataset(20_000, COLUMN_COUNT, seed=12)
    settings = MinerSettings(focus=TARGET)
    learn_rules(data.take(np.arange(100)), settings)  # loads the compiled code
    start = time.process_time()
    rules = learn_rules(data, settings)
    yield Measurement("default: fit 5000 rows", time.process_time() - start, "s")
    predictions = predict_rows(rules, test, TARGET)
    scores = predictions.compute_scores()
    baseline_auc = compute_auc(predict_baseline(data, test, TARGET, 0), predictions.is_target)
    yield Measurement("default: rules", len(rules.rules), "rules")
    yield Measurement("default: AUC", scores["auc"], "")
    yield Measurement("gradient-boosted trees: AUC", baseline_auc or np.nan, "")
    yield Measurement("default: calibration error", scores["calibration_error"], "")
    yield Measurement("first_match", _measure_match_seconds(rules, test) * 1e9, "ns")


def _measure_match_seconds(rules: RuleList, data: Dataset) -> float:
    tables = allocate_records(RuleTable)
    fill_table(tables[0], rules, [column.name for column in data.columns], TARGET)
    rows = np.column_stack([column.values[:500] for column in data.columns])
    return measure_cpu_seconds(partial(_sum_probabilities, tables, rows), 200) / len(rows)  # type: ignore[arg-type]


@compiled
def _sum_probabilities(tables: Array[RuleTable], rows: Array[Array[float]]) -> float:
    total = 0.0
    for row in range(len(rows)):
        total += tables[0].odds[first_match(tables[0], rows[row])]
    return total


def measure_large() -> Iterator[Measurement]:
    """Measure the whole command on 500,000 rows, including reading and evaluation."""
    training, _ = synthetic.make_noisy_dataset(500_000, COLUMN_COUNT, seed=13)
    test, true_probabilities = synthetic.make_noisy_dataset(20_000, COLUMN_COUNT, seed=14)
    with tempfile.TemporaryDirectory() as directory:
        training_path, test_path = f"{directory}/training.parquet", f"{directory}/test.parquet"
        synthetic.write_numeric_dataset(training, Path(training_path))
        synthetic.write_numeric_dataset(test, Path(test_path))
        del training
        arguments = ["-m", "arena", "train", training_path, "--test", test_path, "--json"]
        metrics = json.loads(subprocess.check_output([sys.executable, *arguments]))
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    yield Measurement("default: train on 500,000 rows", usage.ru_utime + usage.ru_stime, "s")
    yield Measurement("default: peak memory", usage.ru_maxrss * 1024 / 1e9, "GB")
    for name in ("rules", "auc", "calibration_error"):
        yield Measurement(f"default: {name}", metrics[name], "")
    true_auc = compute_auc(true_probabilities, test.labels == 0)
    yield Measurement("the true probabilities: auc", true_auc or np.nan, "")


def measure_accuracy(directory: Path, seed: int = 1) -> Iterator[Measurement]:
    """Cross-validate every learner on the same folds of each ARFF file in `directory`."""
    paper_settings = PaperSettings(ants=3000, min_cases=10, max_uncovered=10, converge=10)
    learners: dict[str, Callable[[Dataset, Dataset], int]] = {
        "default": partial(_count_correct_by_rules, MinerSettings()),
        "paper preset, 10 cases": partial(_count_correct_by_rules, paper_settings),
        "C4.5 as rules": partial(_count_correct_by_rules, TreeSettings()),
        "C4.5": _count_correct_by_tree,
    }
    learners |= {java.name: java.count_correct_rows for java in (J48, MYRA) if java.is_installed}
    datasets = {path.stem: read_table(path) for path in sorted(directory.glob("*.arff"))}
    for learner, count_correct_rows in learners.items():
        accuracies = []
        for name, data in datasets.items():
            folds = split_folds(data, FOLD_COUNT, seed)
            accuracies.append(100 * sum(count_correct_rows(*fold) for fold in folds) / len(data))
            yield Measurement(f"{learner}: {name}", accuracies[-1], "%")
        yield Measurement(f"{learner}: mean", float(np.mean(accuracies)), "%")


def _count_correct_by_rules(settings: LearnerSettings, training: Dataset, test: Dataset) -> int:
    rules = learn_rules(training, settings)
    return int(predict_rows(rules, test, test.classes[0]).is_correct.sum())


def _count_correct_by_tree(training: Dataset, test: Dataset) -> int:
    probabilities = predict_with_tree(grow_tree(training, TreeSettings()), test)
    return int((probabilities.argmax(axis=1) == test.labels).sum())


if __name__ == "__main__":
    argument = "".join(sys.argv[1:2])
    suites: dict[str, Callable[..., Iterator[Measurement]]] = {
        "": measure,
        "large": measure_large,
        "passes": measure_passes,
        "pheromone": measure_pheromone,
    }
    suite = suites.get(argument, partial(measure_accuracy, Path(argument)))
    for name, value, unit in suite(*map(Path, sys.argv[2:])):
        print(f"{name:45} {value:10.4g} {unit}", flush=True)
