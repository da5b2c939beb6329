"""The file of `formica team --pass-log`, and the source of its outcomes."""

import csv
import dataclasses
import multiprocessing
import os
import types

import numpy as np
import pytest

from agents.coach.coach import Coach, make_coach_step
from agents.game.numbering import UNUMS
from agents.game.pass_outcome import ARRIVED_CLASSES, PASS_CLASSES
from agents.game.pitch import RIGHT
from agents.player.memory import MEMORY_SIZE, view_memory
from agents.player.pass_log import HEADER, append_passes, check_pass_log, start_pass_log
from agents.player.team import load_team
from agents.trainer.kick_outcomes import KickOutcomes
from arena.analysis.statistics import analyse
from arena.series.frame_recorder import FrameRecorder
from arena.simulator.game import Game
from arena.simulator.play import lineup
from learning.compiled import first_class

MATCH_OPTIONS = {
    "server::half_time": os.environ.get("FORMICA_HALF_TIME", "60"),
    "server::nr_extra_halfs": "0",
    "server::penalty_shoot_outs": "off",
}
MIN_AGREEMENT = 0.9  # the trainer and the analysis resolve simultaneous events differently


@first_class
def observe_every_cycle(memory, params, percepts):
    return True


def play_logged_match(path):
    """Log the right team's passes as `formica team` does, and return the match's analysis."""
    team, outcomes = load_team(), KickOutcomes()
    step = outcomes.extend_coach_step(make_coach_step(Coach(team.coach)))
    coach = types.SimpleNamespace(memory=np.zeros(1, np.uint8), compute_commands=step)
    right = dataclasses.replace(lineup(team), coach=coach, watch=observe_every_cycle)
    game = Game(lineup(team), right, seed=1, options=MATCH_OPTIONS)
    recorder = FrameRecorder(game)
    game.run()
    for memory in game.memories[RIGHT]:
        append_passes(path, outcomes.get_outcome, memory)
    return analyse(recorder.build_game_log("Left", "Right"))


def append_one_pass(path, unum):
    memory = np.zeros(MEMORY_SIZE, np.uint8)
    mind = view_memory(memory).mind
    mind.world.me.number, mind.prediction_count, mind.predictions[0] = unum, 1, (250, 0.75, 9, 0)
    append_passes(path, lambda _unum, _cycle: "arrived", memory)


def test_separate_launches_write_the_header_once(tmp_path):
    path, context = tmp_path / "passes.csv", multiprocessing.get_context("fork")
    barrier = context.Barrier(len(UNUMS))

    def run_launch(unum):
        barrier.wait()
        start_pass_log(path)
        append_one_pass(path, unum)

    processes = [context.Process(target=run_launch, args=(unum,)) for unum in UNUMS]
    for process in processes:
        process.start()
    for process in processes:
        process.join()
    header, *rows = path.read_text().splitlines()
    assert header == "unum,cycle,probability,receiver,rule,outcome"
    assert sorted(rows) == sorted(f"{unum},250,0.75,9,1,arrived" for unum in UNUMS)
    check_pass_log(path)


def test_a_log_that_was_deleted_during_the_match_gets_a_header(tmp_path):
    append_one_pass(path := tmp_path / "passes.csv", 7)
    assert path.read_bytes() == HEADER + b"7,250,0.75,9,1,arrived\n"


def test_a_log_without_a_header_keeps_its_three_columns(tmp_path, caplog):
    (path := tmp_path / "passes.csv").write_text("11,30,0.93\n")
    check_pass_log(path)
    start_pass_log(path)
    append_one_pass(path, 7)
    assert path.read_text() == "11,30,0.93\n7,250,0.75\n"
    assert "has no header" in caplog.text


def test_the_log_of_a_match_agrees_with_its_analysis(tmp_path):
    analysis = play_logged_match(path := tmp_path / "passes.csv")
    rows, rules = list(csv.DictReader(path.read_text().splitlines())), load_team().rules.rules
    passes = {(each.passer, each.time): each for each in analysis.passes if each.side == RIGHT}
    is_equal, is_received = [], []
    for row in rows:
        probabilities = rules[int(row["rule"]) - 1].odds
        expected = sum(probabilities.get(PASS_CLASSES[label], 0) for label in ARRIVED_CLASSES)
        assert float(row["probability"]) == pytest.approx(expected, abs=1e-3)
        if event := passes.get((int(row["unum"]), int(row["cycle"]))):
            is_equal.append(row["outcome"] == event.outcome)
            is_received.append(event.receiver == int(row["receiver"]))
    print(f"{len(rows)} rows, {len(is_equal)} in the analysis, {sum(is_equal)} with its outcome")
    assert len(is_equal) > max(10, len(rows) / 2) and np.mean(is_equal) >= MIN_AGREEMENT
    assert np.mean(is_received) > 0.5
