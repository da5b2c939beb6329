"""Storing, resuming, replaying and stopping, with fake scores from the seed."""

import dataclasses
import errno
import os
import time
from pathlib import Path

import numpy as np
import pytest

from arena.executors import ForkExecutor
from arena.series.models import MatchAttempt, MatchResult, MatchSpec, SeriesSpec, TeamResult
from arena.series.progress import SeriesProgress
from arena.series.series_runner import play_matches
from arena.series.server import Kind
from arena.series.store import SeriesStore
from arena.series.summary import format_comparison, summarise_series
from arena.series.team_specs import TeamSpec
from learning.errors import InputError
from learning.files import TEMPORARY_PREFIX

STRONG, WEAK, OTHER = (TeamSpec(name, name, team=name) for name in ("Strong", "Weak", "Other"))
SERIES = SeriesSpec(Kind.EMBEDDED, STRONG, OTHER, {"server::half_time": "300"}, seed=4, code="abc")


def play_fake_match(spec: MatchSpec) -> MatchAttempt:
    rng = np.random.default_rng(spec.seed)
    time.sleep(rng.uniform(0, 0.01))  # so that matches end out of order
    sides = (spec.team, spec.series.opponent)
    results = [
        TeamResult(team.name, int(rng.poisson(5 if team == STRONG else 2))) for team in sides
    ]
    result = MatchResult(spec.number, spec.seed, None, spec.team_is_left, *results, 0.0)
    return MatchAttempt(result, files={"server.txt": b"hello"})


def run_fake_series(
    directory, match_count, series=SERIES, play=play_fake_match, jobs=1, keep_logs=True
):
    store = SeriesStore(directory)
    executor = ForkExecutor(play, lambda cause: MatchAttempt(error=cause), jobs)
    with store.claim_directory(series), executor:
        progress = SeriesProgress(series, match_count, store.read_results().values())
        numbers = [n for n in range(1, match_count + 1) if n not in progress.results]
        specs = [MatchSpec(series, number, keep_logs) for number in numbers]
        play_matches(specs, progress, store, executor, lambda line: None)
    return summarise_series(progress, store) | {"folder": None}


def test_sides_alternate_and_near_seeds_share_no_match():
    first, second = (
        [MatchSpec(dataclasses.replace(SERIES, seed=seed), n) for n in range(1, 5000)]
        for seed in (1, 2)
    )
    assert [spec.team_is_left for spec in second[:4]] == [True, False, True, False]
    assert len({spec.seed for spec in first + second}) == len(first + second)


def test_the_variants_of_a_pair_have_the_same_seed_and_side():
    specs = [MatchSpec(dataclasses.replace(SERIES, baseline=WEAK), n) for n in (1, 2, 3, 4)]
    assert [spec.sides for spec in specs] == [
        (STRONG, OTHER),
        (WEAK, OTHER),
        (OTHER, STRONG),
        (OTHER, WEAK),
    ]
    assert specs[0].seed == specs[1].seed != specs[2].seed == specs[3].seed


def test_a_series_that_is_extended_equals_one_played_at_once(tmp_path):
    run_fake_series(tmp_path / "parts", 3)
    uninterrupted = run_fake_series(tmp_path / "whole", 8, jobs=3)
    assert run_fake_series(tmp_path / "parts", 8) == uninterrupted
    assert (
        uninterrupted["wins"] + uninterrupted["draws"] + uninterrupted["losses"]
        == uninterrupted["matches"]
        == 8
    )
    assert run_fake_series(tmp_path / "parts", 2)["matches"] == 2
    assert len(SeriesStore(tmp_path / "parts").read_results()) == 8


@pytest.mark.parametrize("roles", [{"baseline": WEAK}, {"opponent": WEAK}])
def test_a_comparison_stops_at_the_same_match_whatever_the_jobs(tmp_path, roles):
    series = dataclasses.replace(SERIES, cap=100, **roles)
    serial, parallel = (
        run_fake_series(tmp_path / str(jobs), 100, series, jobs=jobs) for jobs in (1, 5)
    )
    assert serial == parallel
    assert serial["comparison"]["matches"] < 100
    assert format_comparison(serial).startswith("Strong is better than Weak")


def test_a_comparison_is_undecided_at_its_cap(tmp_path):
    summary = run_fake_series(tmp_path, 6, dataclasses.replace(SERIES, team=WEAK, cap=6))
    assert format_comparison(summary).startswith("Undecided between Weak and Other after 6")


def test_a_crashed_match_is_recorded_and_retried(tmp_path):
    def crash_once(spec):
        if spec.number == 2 and not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            os._exit(9)
        return play_fake_match(spec)

    summary = run_fake_series(tmp_path / "series", 3, play=crash_once)
    assert summary["matches"] == 3
    assert [(attempt["number"], attempt["fault"][-8:]) for attempt in summary["spoiled"]] == [
        (2, "status 9")
    ]


def test_retries_are_limited_and_earlier_matches_are_kept(tmp_path):
    def fail_second_match(spec):
        return MatchAttempt(error="player 7 died") if spec.number == 2 else play_fake_match(spec)

    with pytest.raises(InputError, match="match 2 was spoiled 3 times: player 7 died"):
        run_fake_series(tmp_path, 3, play=fail_second_match)
    store = SeriesStore(tmp_path)
    assert (list(store.read_results()), len(store.read_invalid_attempts())) == ([1], 3)


def test_two_servers_with_one_seed_do_not_both_count(tmp_path):
    def repeat_server_seed(spec):
        attempt = play_fake_match(spec)
        attempt.result.server_seed = 100 + len(SeriesStore(tmp_path).read_invalid_attempts())
        return attempt

    assert len(run_fake_series(tmp_path, 2, play=repeat_server_seed)["spoiled"]) == 1
    assert [result.server_seed for result in SeriesStore(tmp_path).read_results().values()] == [
        100,
        101,
    ]


@pytest.mark.parametrize(
    ("change", "expected_message"),
    [
        ({"seed": 5}, "seed is 4, not 5"),
        ({"code": "new"}, "code"),
        ({"options": {}}, "server::half_time"),
        ({"team": dataclasses.replace(STRONG, fingerprint="edited")}, "team fingerprint"),
    ],
)
def test_a_directory_with_results_refuses_another_series(tmp_path, change, expected_message):
    run_fake_series(tmp_path, 1)
    with pytest.raises(InputError, match=expected_message):
        run_fake_series(tmp_path, 2, dataclasses.replace(SERIES, **change))
    assert list(SeriesStore(tmp_path).read_results()) == [1]


def test_a_directory_with_other_files_is_not_modified(tmp_path):
    (tmp_path / "thesis.tex").write_text("years of work")
    with pytest.raises(InputError, match="holds files but no series"):
        run_fake_series(tmp_path, 1)
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.tex"]


def test_a_directory_is_locked_by_its_series(tmp_path):
    with (
        SeriesStore(tmp_path).claim_directory(SERIES),
        pytest.raises(InputError, match="playing there now"),
    ):
        run_fake_series(tmp_path, 1)


def test_a_directory_without_results_takes_a_corrected_series(tmp_path):
    with pytest.raises(InputError, match="spoiled 3 times"):
        run_fake_series(tmp_path, 1, play=lambda spec: MatchAttempt(error="a typo"))
    corrected = dataclasses.replace(SERIES, team=WEAK)
    summary = run_fake_series(tmp_path, 1, corrected)
    assert (summary["matches"], summary["spoiled"]) == (1, [])
    assert SeriesStore(tmp_path).read_series() == corrected


def test_the_files_of_a_killed_run_are_deleted(tmp_path):
    (tmp_path / f"{TEMPORARY_PREFIX}0123abcd.series.json").write_text("{")
    run_fake_series(tmp_path, 1)
    (tmp_path / ".unfinished").mkdir()
    (tmp_path / ".unfinished" / "match.rcg.gz").touch()
    (tmp_path / f"{TEMPORARY_PREFIX}0123abcd.report.html").touch()
    run_fake_series(tmp_path, 1)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["0001", "series.json"]


def test_a_full_disk_loses_only_the_logs_of_a_finished_match(tmp_path, monkeypatch):
    def write_partially(path, content):
        path.touch()
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", write_partially)
        with pytest.raises(InputError, match="0001: cannot be written: No space left"):
            run_fake_series(tmp_path, 2)
    assert sorted(path.name for path in tmp_path.rglob("*")) == [
        "0001",
        "result.json",
        "series.json",
    ]
    assert run_fake_series(tmp_path, 2)["matches"] == 2


def test_logs_that_cannot_be_repeated_are_kept_for_the_best_and_the_worst_match(tmp_path):
    run_fake_series(tmp_path, 30, jobs=2, keep_logs=False)
    store = SeriesStore(tmp_path)
    progress = SeriesProgress(SERIES, 30, store.read_results().values())
    differences = [result.goal_difference for result in store.read_results().values()]
    expected = [1, differences.index(max(differences)) + 1, differences.index(min(differences)) + 1]
    assert [result.number for result in progress.select_featured().values()] == expected
    logged = {int(path.parent.name) for path in tmp_path.glob("*/server.txt")}
    assert set(expected) <= logged
    assert len(logged) < 15


def test_a_damaged_result_is_reported_with_its_path(tmp_path):
    run_fake_series(tmp_path, 1)
    (tmp_path / "0001" / "result.json").write_text('{"format": 1')
    with pytest.raises(InputError, match=r"0001/result\.json"):
        run_fake_series(tmp_path, 2)
