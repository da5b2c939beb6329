"""`formica match` between our own teams, locally and on Dask."""

import os
import re
import signal
from pathlib import Path

import pytest

from arena.analysis.rcg import read_game
from arena.analysis.statistics import analyse, summarise_game
from arena.series.series_builder import build_series
from arena.series.series_runner import RunOptions, run_series
from arena.series.server import Kind
from arena.series.store import SeriesStore
from learning.errors import InputError
from tests.series.helpers import (
    SHORT_MATCH,
    TIMEOUT_SECONDS,
    read_seeded_results,
    read_stored_results,
    run_scheduler,
    run_worker,
    start_match,
    wait_for_summary,
    wait_until,
)

MATCH_COUNT, SEED, OPTIONS = 10, 8, {"server::half_time": "15"}
ARGUMENTS = ("-n", MATCH_COUNT, "--seed", SEED, "--logs", 0, "server::half_time=15")


@pytest.fixture(scope="module")
def reference(tmp_path_factory) -> Path:
    """Played by one job, with logs of the first two matches."""
    directory = tmp_path_factory.mktemp("reference")
    series = build_series(Kind.EMBEDDED, "formica", options=OPTIONS, seed=SEED)
    run_series(series, RunOptions(MATCH_COUNT, jobs=1, log_count=2), SeriesStore(directory))
    return directory


def test_stored_statistics_equal_those_of_the_log(reference):
    for number, side in ((1, "left"), (2, "right")):
        game = read_game(reference / f"{number:04}" / "match.rcg.gz")
        logged = summarise_game(analyse(game))[side]
        team = read_stored_results(reference)[number]["team"]
        assert logged.pop("name") == team["name"] == "Formica"
        assert team["statistics"] == pytest.approx(logged, abs=0.001)
    assert len({str(team) for _, team, _ in read_seeded_results(reference).values()}) == MATCH_COUNT


def test_the_report_has_the_summary_and_the_debug_trace(reference):
    report = (reference / "report.html").read_text()
    assert "Goal difference" in report
    assert '"aims"' in report


def test_the_replays_are_the_first_the_best_and_the_worst_of_all_matches(tmp_path):
    series = build_series(Kind.EMBEDDED, "formica", options={"server::half_time": "50"}, seed=SEED)
    run_series(series, RunOptions(8, log_count=1), SeriesStore(tmp_path))
    differences = {
        number: result.goal_difference
        for number, result in SeriesStore(tmp_path).read_results().items()
    }
    best, worst = max(differences, key=differences.get), min(differences, key=differences.get)
    assert best != worst
    labels = re.findall(r">(Match \d+[^<]*)</button>", (tmp_path / "report.html").read_text())
    assert {f"Match {best} (best)", f"Match {worst} (worst)"} <= set(labels)
    logs = {int(path.parent.name): path for path in tmp_path.glob("*/match.rcg.gz")}
    assert logs.keys() == {1, best, worst}
    for number in (best, worst):
        game = summarise_game(analyse(read_game(logs[number])))
        assert abs(game["left"]["goals"] - game["right"]["goals"]) == abs(differences[number])


def test_a_shoot_out_is_stored_as_in_the_log(tmp_path):
    options = {"server::half_time": "1", "server::penalty_shoot_outs": "true"}
    run_series(
        build_series(Kind.EMBEDDED, "formica", options=options, seed=2),
        RunOptions(),
        SeriesStore(tmp_path),
    )
    result = SeriesStore(tmp_path).read_results()[1]
    penalties = [side.statistics["penalties"] for side in (result.team, result.opponent)]
    assert penalties == list(read_game(tmp_path / "0001" / "match.rcg.gz").penalties.values())
    assert sum(penalties) > 0


def test_no_thread_is_alive_at_a_fork(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONWARNINGS", "always::DeprecationWarning")
    process = start_match("-n", 3, "--logs", 1, "--seed", SEED, "--out", tmp_path, *SHORT_MATCH)
    stderr = process.communicate(timeout=TIMEOUT_SECONDS)[1]
    assert (process.returncode, "DeprecationWarning" in stderr) == (0, False), stderr


def test_the_seed_of_a_match_replays_it(reference, tmp_path):
    expected = read_seeded_results(reference)[6]
    series = build_series(Kind.EMBEDDED, "formica", options=OPTIONS, seed=expected[0])
    run_series(series, RunOptions(), SeriesStore(tmp_path))
    assert read_seeded_results(tmp_path) == {1: expected}


def test_ctrl_c_and_other_jobs_change_no_result(reference, tmp_path):
    process = start_match(*ARGUMENTS, "--jobs", 1, "--out", tmp_path)
    wait_until(lambda: read_stored_results(tmp_path) or process.poll() is not None)
    os.killpg(process.pid, signal.SIGINT)
    stderr = process.communicate(timeout=TIMEOUT_SECONDS)[1]
    assert (process.returncode, "Traceback" in stderr) == (130, False)
    assert len(read_stored_results(tmp_path)) < MATCH_COUNT

    summary = wait_for_summary(start_match(*ARGUMENTS, "--jobs", 3, "--out", tmp_path))
    assert read_seeded_results(tmp_path) == read_seeded_results(reference)
    assert (
        summary["wins"] + summary["draws"] + summary["losses"] == summary["matches"] == MATCH_COUNT
    )
    assert {"goals_for", "goals_against"} <= summary.keys()


@pytest.mark.parametrize(
    ("option", "cause"),
    [({"server::halftime": "3"}, "server::half_time"), ({"server::half_time": "-1"}, "never end")],
)
def test_a_bad_option_is_refused_before_anything_is_played(option, cause):
    with pytest.raises(InputError, match=cause):
        build_series(Kind.EMBEDDED, "formica", options=option)


def test_losing_a_dask_worker_changes_no_result(reference, tmp_path):
    directory = tmp_path / "series"
    with (
        run_scheduler(tmp_path) as (_, address),
        run_worker(tmp_path) as lost_worker,
    ):
        process = start_match(*ARGUMENTS, "--scheduler", address, "--out", directory)
        wait_until(lambda: read_stored_results(directory) or process.poll() is not None)
        lost_worker.kill()
        assert len(read_stored_results(directory)) < MATCH_COUNT
        with run_worker(tmp_path):
            assert wait_for_summary(process)["matches"] == MATCH_COUNT
    assert read_seeded_results(directory) == read_seeded_results(reference)
