"""A series scores only valid matches, played with the inputs that it fingerprints."""

import hashlib
import json
import shlex
import shutil
from pathlib import Path

import pytest

from agents.coach.knowledge import KnowledgeBase, read_knowledge
from agents.coach.settings import read_settings
from arena.series import match
from arena.series.models import EMBEDDED_SOURCES, MatchSpec
from arena.series.processes import SOURCE_ROOT
from arena.series.progress import SeriesProgress
from arena.series.series_builder import build_series, resume_series
from arena.series.series_runner import RunOptions, run_series
from arena.series.server import Kind
from arena.series.statistics import MIN_PAIRS, SequentialTest, Verdict
from arena.series.store import SeriesStore
from arena.series.summary import summarise_series
from arena.training_matches import SCORING_SOURCES
from learning.errors import InputError
from tests.series.helpers import build_idle_team_command, read_seeded_results

FIRST_RELEASE = Path(__file__).with_name("first_release")
OPTIONS = {"server::half_time": "3", "server::kick_off_wait": "15"}
LEARNING_OPTIONS = OPTIONS | {"server::half_time": "30"}


def play_series(team, output_directory, options=OPTIONS, **run_options):
    series = build_series(Kind.EMBEDDED, str(team), options=options, seed=8)
    return run_series(series, RunOptions(**run_options), SeriesStore(output_directory))


def write_extension(directory, expression):
    (directory / "mine.py").write_text(f"def set_play(player): return {expression}")
    (directory / "mine.yaml").write_text("format: 1\nextension: mine.py\n")
    return directory / "mine.yaml"


def write_learning_team(directory, keys=("knowledge", "save")):
    """Return the paths of a team file, and of the empty knowledge that its coach's `keys` name."""
    directory.mkdir(exist_ok=True)
    team, knowledge = directory / "mine.yaml", directory / "knowledge.yaml"
    KnowledgeBase(read_settings({}).prior_payoffs).save(knowledge)
    team.write_text(json.dumps({"format": 1, "coach": dict.fromkeys(keys, str(knowledge))}))
    return team, knowledge


def test_a_raising_extension_is_not_scored_and_the_corrected_one_reuses_the_directory(tmp_path):
    output_directory = tmp_path / "series"
    with pytest.raises(InputError, match=r"mine\.py: set_play, .* raised ZeroDivisionError"):
        play_series(write_extension(tmp_path, "1 / 0"), output_directory)
    assert not SeriesStore(output_directory).read_results()
    summary = play_series(write_extension(tmp_path, "None"), output_directory)
    assert (summary["matches"], summary["spoiled"]) == (1, [])


def test_a_raising_extension_plays_on_over_udp_but_is_not_scored(tmp_path):
    team = str(write_extension(tmp_path, "1 / 0"))
    attempt = match.play_match(
        MatchSpec(build_series(Kind.EMBEDDED, team, build_idle_team_command(), options=OPTIONS), 1)
    )
    assert attempt.result is None  # reported only for a match that has reached full time
    assert attempt.error.startswith("extension error: mine.py: set_play")


def test_knowledge_that_is_also_saved_changes_no_result_and_loses_no_match(tmp_path):
    results, match_counts, round_counts = [], [], []
    for name, runs in {"parallel": [(4, 2)], "resumed": [(2, 1), (4, 1)]}.items():
        team, knowledge = write_learning_team(tmp_path)
        for match_count, jobs in runs:
            play_series(
                team,
                tmp_path / name,
                LEARNING_OPTIONS,
                match_count=match_count,
                jobs=jobs,
                log_count=1,
            )
        results.append(read_seeded_results(tmp_path / name))
        history = read_knowledge(knowledge).document["history"]
        match_counts.append(len({row[0] for row in history}))
        round_counts.append(len(history))
    assert results[0] == results[1]
    assert match_counts == [4, 4]
    assert round_counts[0] == round_counts[1]


def test_a_match_over_udp_reads_the_snapshot_of_the_knowledge(tmp_path):
    team, knowledge = write_learning_team(tmp_path, ["knowledge"])
    series = build_series(Kind.EMBEDDED, str(team), build_idle_team_command(), options=OPTIONS)
    knowledge.unlink()
    attempt = match.play_match(MatchSpec(series, 1))
    assert (attempt.error, attempt.result.team.has_coach) == ("", True)


def test_an_edited_knowledge_file_is_refused_on_resuming(tmp_path):
    team, path = write_learning_team(tmp_path, ["knowledge"])
    play_series(team, tmp_path / "series", log_count=0)
    knowledge = KnowledgeBase(read_settings({}).prior_payoffs)
    knowledge.attack.rounds += 1
    knowledge.save(path)
    with pytest.raises(InputError, match="team fingerprint"):
        play_series(team, tmp_path / "series", match_count=2)


def test_a_file_that_changes_during_a_match_stops_the_series(tmp_path):
    (weights := tmp_path / "weights.txt").write_text("1")
    command = shlex.join(["sh", "-c", f"truncate -s 0 {weights}; {build_idle_team_command()}"])
    series = build_series(Kind.EMBEDDED, command, build_idle_team_command(), options=OPTIONS)
    with pytest.raises(InputError, match=r"weights\.txt, which the start command"):
        match.play_match(MatchSpec(series, 1))


@pytest.mark.parametrize("pair_count", range(1, MIN_PAIRS + 4))
def test_a_comparison_is_refused_exactly_if_it_could_never_decide(pair_count):
    test = SequentialTest(pair_count)
    while not test.is_finished:
        test.add_difference(1)
    assert (test.verdict == Verdict.UNDECIDED) == (pair_count < MIN_PAIRS)
    if pair_count < MIN_PAIRS:
        with pytest.raises(InputError, match="fewer than 12 matches"):
            build_series(Kind.EMBEDDED, "formica", baseline="handset", cap=2 * pair_count)


def test_a_series_of_the_first_release_opens_and_is_not_mixed_with_other_code(tmp_path):
    store = SeriesStore(shutil.copytree(FIRST_RELEASE, tmp_path / "series"))
    progress = SeriesProgress(store.read_series(), 2, store.read_results().values())
    summary = summarise_series(progress, store)
    assert (summary["draws"], summary["team"]["matches_without_coach"]) == (2, None)
    with pytest.raises(InputError, match="another version of Formica's code"):
        play_series("formica", store.directory, {"server::half_time": "3"}, match_count=3)
    assert list(store.read_results()) == [1, 2]


@pytest.mark.parametrize("is_edited", [False, True])
def test_start_commands_of_the_first_release_resume_unless_edited(tmp_path, is_edited):
    (script := tmp_path / "start.sh").write_text("#!/bin/sh\n./player\n")
    script.chmod(0o755)
    (tmp_path / "player").touch()
    series = build_series(Kind.RCSSSERVER, str(script), str(script), seed=8)
    store = SeriesStore(shutil.copytree(FIRST_RELEASE, tmp_path / "series"))
    fields = series.to_json() | {"format": 1, "code": hashlib.sha256().hexdigest()[:16]}
    for role in series.roles:
        del fields[role]["files"]
        fields[role]["fingerprint"] = hashlib.sha256(script.read_bytes()).hexdigest()[:16]
    (store.directory / "series.json").write_text(json.dumps(fields))
    if is_edited:
        script.write_text("#!/bin/sh\n./player --fast\n")
        series = build_series(Kind.RCSSSERVER, str(script), str(script), seed=8)
    claim = store.claim_directory(resume_series(series, store.read_series()))
    if is_edited:
        with pytest.raises(InputError, match=r"start\.sh is \w+, not \w+"), claim:
            pass
    else:
        with claim:
            assert list(store.read_results()) == [1, 2]


@pytest.mark.parametrize("pattern", EMBEDDED_SOURCES + SCORING_SOURCES)
def test_each_pattern_of_the_code_digest_matches_a_file(pattern):
    assert any(SOURCE_ROOT.glob(pattern))
