"""Log analysis and the report, beside loganalyzer3 if that is on PATH.

`python -m arena.bench.analysis LOG.rcg` times that log instead of embedded matches.
"""

import gzip
import resource
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from arena.analysis.rcg import read_game
from arena.analysis.statistics import analyse, summarise_game
from arena.bench._measurement import Measurement, measure_cpu_seconds
from arena.report.html_report import write_report
from arena.report.replay import MatchReplay
lazy from agents.player.team import load_team
lazy from arena.simulator.play import play

HALF_SECONDS = (30, 300)
REPEAT_COUNT = 3


def measure(log: Path | None = None) -> Iterator[Measurement]:
    """Time `log`, or by default the logs of a short and a full embedded match."""
    for half_seconds in HALF_SECONDS[: 1 if log else None]:
        with tempfile.TemporaryDirectory() as name:
            yield from _measure_log(log or _record_match(half_seconds, Path(name)), Path(name))


def _measure_log(log: Path, directory: Path) -> Iterator[Measurement]:
    size = f"{log.stat().st_size / 1e6:.0f} MB log"
    gzipped, report = directory / "gzipped.rcg.gz", directory / "report.html"
    gzipped.write_bytes(gzip.compress(log.read_bytes(), compresslevel=1))
    replay = MatchReplay(analyse(read_game(log)))
    seconds = {
        "after start-up": _time_analysis(log),
        "gzipped, after start-up": _time_analysis(gzipped),
        "writing the page": measure_cpu_seconds(lambda: write_report(report, [replay])),
        "whole command": _time_command(sys.executable, "-m", "arena", "analyze", log, "--json"),
    }
    if peer := shutil.which("loganalyzer3"):
        total = _time_command(peer, log, "--side", "l", "--output-dir", f"{directory}/")
        if not any(directory.glob("*.csv")):
            raise RuntimeError(f"loganalyzer3 gave no result for {log}")
        seconds["loganalyzer3 after start-up"] = total - _time_command(peer, "--help")
        seconds["loganalyzer3 whole command"] = total
    yield from (Measurement(f"{size}: {name}", value, "CPU s") for name, value in seconds.items())
    yield Measurement(f"{size}: page", report.stat().st_size / 1e6, "MB")


def _time_analysis(log: Path) -> float:
    return measure_cpu_seconds(lambda: summarise_game(analyse(read_game(log))), REPEAT_COUNT)


def _time_command(*command: str | Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def _record_match(half_seconds: int, directory: Path) -> Path:
    team, log = load_team(), directory / "match.rcg"
    options = {"server::nr_extra_halfs": "0", "server::penalty_shoot_outs": "false"}
    options["server::half_time"] = str(half_seconds)
    left, right = play(team, team, options=options, logs=directory, names=("A", "B")).goals
    with log.open("a") as file:  # rcssserver's last line, from which loganalyzer3 takes the score
        print(f'(msg 0 1 "(result 200001010000 A_{left}-vs-B_{right})")', file=file)
    return log


if __name__ == "__main__":
    for measurement in measure(*map(Path, sys.argv[1:2])):
        print(f"{measurement.name:48}{measurement.value:8.3f} {measurement.unit}")
