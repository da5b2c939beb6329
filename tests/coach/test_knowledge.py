"""Knowledge files: formats, validation, and merging a match into one."""

import multiprocessing
import shutil
from pathlib import Path

import numpy as np
import pytest
import yaml

from agents.coach.coach import Coach
from agents.coach.knowledge import MAX_SAVED_ROUNDS, DuelRound, read_knowledge
from agents.game.coach_commands import AdviceMessage
from agents.game.modes import Mode
from agents.player.team import load_team
from learning.errors import InputError
from tests.coach.scenario_builder import (
    BLOCK,
    PASS,
    RANDOM_PLAYS,
    CoachScenario,
    press_after_dribble,
    reward_pass_against_press,
)
from tests.coach.test_roles import write_team

FORMAT_1_PATH = Path(__file__).with_name("knowledge-1.yaml")  # rounds in which a press succeeded
FORMAT_1_ROUND_COUNT = 120


def play_match(scenario, round_count):
    scenario.kick_off()
    for _ in range(round_count):
        scenario.play_duel(9, PASS, BLOCK)
    scenario.set_mode(Mode.TIME_OVER).set_mode(Mode.TIME_OVER)


def count_rounds(path):
    """Return the number of rounds in the attack table, and the history's length by match."""
    document = read_knowledge(path).document
    _, lengths = np.unique([row[0] for row in document["history"]], return_counts=True)
    return np.sum(document["attack"]["rounds"]), lengths.tolist()


def test_saved_knowledge_gives_the_same_advice_at_the_next_kick_off(tmp_path):
    path = tmp_path / "rivals.yaml"
    first = CoachScenario(save=str(path)).kick_off()
    first.play_random_duels(120, press_after_dribble, reward_pass_against_press)
    expected = first.wait_for_advice()["bias"]
    first.set_mode(Mode.TIME_OVER)
    (time, message), *_ = CoachScenario(knowledge=str(path)).kick_off().get_commands(AdviceMessage)
    assert time == 0
    assert expected.any() and np.array_equal(message.advice["bias"], expected)
    assert not message.advice["state"].any()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format: 2", "format: 3", "format 3"),
        ("[0.0, ", "[-1.0, ", r"attack: rounds\[1\]\[1\]\[1\]: expected a number from 0"),
        ("[0.0, ", "[", r"attack: rounds\[1\]\[1\]: expected a list of 4"),
        ("defence:", "defense:", "did you mean 'defence'"),
        ("history: []", "history: [[0, 12, 2, 0, 2.0]]", r"history\[1\]\[2\]"),
        ("history: []", "history: [[0, 9, 2, 0, .nan]]", r"history\[1\]\[5\]"),
        ("history: []", "history: [[0, 9, 2, 0, 2.0, 2.0]]", r"history\[1\]: .* at most 5"),
    ],
)
def test_an_invalid_knowledge_file_is_rejected(tmp_path, old, new, message):
    path = tmp_path / "rivals.yaml"
    Coach({}).knowledge.save(path)
    path.write_text(path.read_text().replace(old, new, 1))
    with pytest.raises(InputError, match=message):
        Coach({"knowledge": str(path)})


def test_format_1_loads_completely_and_gives_advice(tmp_path):
    scenario, new_path = CoachScenario(knowledge=str(FORMAT_1_PATH)), tmp_path / "new.yaml"
    pass_bias, dribble_bias = scenario.kick_off().wait_for_advice()[8].bias[0, RANDOM_PLAYS]
    assert pass_bias > 0.2 > -0.2 > dribble_bias
    scenario.coach.knowledge.save(new_path)
    old, new = (yaml.safe_load(path.read_text()) for path in (FORMAT_1_PATH, new_path))
    assert [row[:-1] for row in new["history"]] == old["history"]
    assert (new["attack"], new["defence"]) == (old["attack"], old["defence"])


@pytest.mark.parametrize(
    ("lengths", "expected_count"), [((400, 400, 400), 800), ((1200,), MAX_SAVED_ROUNDS)]
)
def test_a_long_history_is_truncated_by_whole_matches(tmp_path, lengths, expected_count):
    knowledge = Coach({}).knowledge
    for match, length in enumerate(lengths):
        knowledge.history += [DuelRound(match, 9, int(PASS), int(BLOCK), 2.0)] * length
    history = knowledge.history
    knowledge.save(tmp_path / "rivals.yaml")
    knowledge.restore(read_knowledge(tmp_path / "rivals.yaml"))
    assert knowledge.history == history[-expected_count:]


def test_numbers_in_a_knowledge_file_are_decimal(tmp_path):
    document = yaml.safe_load(FORMAT_1_PATH.read_text()) | {"history": "HISTORY"}
    path = tmp_path / "rivals.yaml"
    path.write_text(yaml.safe_dump(document).replace("HISTORY", "[[0, 010, 2, 0, 1e-3]]"))
    assert read_knowledge(path).document["history"] == [[0, 10, 2, 0, 0.001]]


def test_a_team_plays_with_the_knowledge_that_its_fingerprint_covers(tmp_path):
    path = shutil.copy(FORMAT_1_PATH, tmp_path / "rivals.yaml")
    team_path = write_team(tmp_path, f"coach: {{knowledge: {path}, save: {path}}}")
    team = load_team(team_path)
    play_match(CoachScenario(**team.coach), 3)
    assert path in team.files
    assert load_team(team_path).fingerprint != team.fingerprint
    assert len(Coach(team.coach).knowledge.history) == FORMAT_1_ROUND_COUNT
    team.knowledge.write(tmp_path / "copy.yaml")
    assert load_team(team_path, tmp_path / "copy.yaml").fingerprint == team.fingerprint


@pytest.mark.parametrize("save_name", ["rivals.yaml", "new/other.yaml"])
def test_overlapping_matches_are_each_merged_once(tmp_path, save_name):
    path = shutil.copy(FORMAT_1_PATH, tmp_path / "rivals.yaml")
    total, lengths = count_rounds(path)
    first, second = (CoachScenario(knowledge=path, save=tmp_path / save_name) for _ in range(2))
    play_match(first, 3)
    play_match(second, 4)
    assert count_rounds(tmp_path / save_name) == (total + 7, [*lengths, 3, 4])


def play_match_after_barrier(path, barrier):
    scenario = CoachScenario(save=path)
    barrier.wait()
    play_match(scenario, 2)


def test_concurrent_processes_lose_no_match(tmp_path):
    # Not "fork": after a test that uses Arrow, this process has threads.
    path, context = tmp_path / "rivals.yaml", multiprocessing.get_context("spawn")
    play_match(CoachScenario(save=path), 2)
    args = path, context.Barrier(6, timeout=300)
    processes = [context.Process(target=play_match_after_barrier, args=args) for _ in range(6)]
    for process in processes:
        process.start()
    for process in processes:
        process.join()
    assert count_rounds(path) == (14, [2] * 7)
    assert list(tmp_path.iterdir()) == [path]


def test_save_never_replaces_another_kind_of_file(tmp_path, caplog):
    path = write_team(tmp_path, f"coach: {{save: {tmp_path / 'team.yaml'}}}")
    content = path.read_bytes()
    with pytest.raises(InputError, match="replaces only a knowledge file"):
        load_team(path)
    play_match(CoachScenario(save=path), 1)
    assert path.read_bytes() == content and "replaces only a knowledge file" in caplog.text
    with pytest.raises(InputError, match="not a regular file"):
        load_team(write_team(tmp_path, f"coach: {{save: {tmp_path}}}"))
