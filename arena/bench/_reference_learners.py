"""Weka's J48 and MYRA's Ant-Miner, run from the jars that WEKA_JAR and MYRA_JAR name."""

import os
import re
import resource
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np

from learning.errors import InputError
from learning.rules.dataset import Column, Dataset

TIMEOUT_SECONDS = 600  # for one fit
MIN_ANTS, MAX_ANTS = 30, 130  # the two runs whose difference gives the time per ant
CORRECT = re.compile(r"^Correctly classified instances:?\s+(\d+)", re.IGNORECASE | re.MULTILINE)


class ReferenceLearner(NamedTuple):
    """A Java learner, and its command line."""

    name: str
    jar_variable: str  # of the environment
    main_class: str
    data_flags: tuple[str, str]  # for the training file and the test file
    options: str = ""

    @property
    def is_installed(self) -> bool:
        """Whether the environment names the jar."""
        return bool(os.environ.get(self.jar_variable))

    def count_correct_rows(self, training: Dataset, test: Dataset) -> int:
        """Return the number of rows in `test` that are classified correctly."""
        # A fit on a small table ends before Java's optimising compiler has repaid its cost.
        report = self.run_java([training, test], self.options, "-XX:TieredStopAtLevel=1")
        return int(CORRECT.findall(report)[-1])  # the test rows follow the training rows

    def run_java(self, datasets: list[Dataset], options: str, *java_options: str) -> str:
        """Return the learner's output for a training dataset and, optionally, a test dataset."""
        jar = os.environ[self.jar_variable]
        command = ["java", "-XX:+UseSerialGC", *java_options, "-cp", jar, self.main_class]
        with tempfile.TemporaryDirectory() as directory:
            for flag, data in zip(self.data_flags, datasets, strict=False):
                path = Path(directory, f"table{len(command)}.arff")
                path.write_text(_format_arff(data), encoding="utf-8")
                command += [flag, str(path)]
            command += options.split()
            run = subprocess.run(command, capture_output=True, text=True, timeout=TIMEOUT_SECONDS)
        if run.returncode:
            raise InputError(f"{self.name} from {jar} failed: {run.stderr.strip()[:200]}")
        return run.stdout


J48 = ReferenceLearner("Weka J48", "WEKA_JAR", "weka.classifiers.trees.J48", ("-t", "-T"))
# 50 iterations of 60 are 3000 ants per rule. MYRA's default of 1500 takes ten times as long.
MYRA = ReferenceLearner("MYRA", "MYRA_JAR", "myra.algorithm.AntMiner", ("-f", "-t"), "-s 1 -i 50")


def measure_myra_ant_seconds(data: Dataset, min_cases: int) -> float:
    """Return the CPU seconds per ant for the first rule. Start-up cancels out between two runs."""
    seconds = []
    for ants in (MIN_ANTS, MAX_ANTS):
        start = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
        MYRA.run_java([data], f"-s 1 -c 1 -i {ants} -x {ants} -m {min_cases} -u {len(data)}")
        seconds.append(resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - start)
    return (seconds[1] - seconds[0]) / (MAX_ANTS - MIN_ANTS)


def _format_arff(data: Dataset) -> str:
    """Return `data` as ARFF with generated names, which both learners parse alike."""
    columns = [*data.columns, Column("class", data.labels.astype(float), data.classes)]
    header, cells = ["@relation table"], []
    for index, column in enumerate(columns):
        names = ",".join(f"v{code}" for code in range(len(column.categories or ())))
        header.append(f"@attribute a{index} " + (f"{{{names}}}" if names else "numeric"))
        template = "v{:.0f}" if names else "{}"
        cells.append(["?" if np.isnan(x) else template.format(x) for x in column.values.tolist()])
    return "\n".join([*header, "@data", *map(",".join, zip(*cells, strict=True)), ""])
