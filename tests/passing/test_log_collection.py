"""`formica collect --logs`."""

import json
from pathlib import Path

import numpy as np
import pytest

from agents.game import flags
from agents.game.pass_outcome import PassClass
from agents.player.team import load_team
from agents.strategy.models.pass_features import FEATURE_NAMES
from arena.analysis.log_set import LogSet
from arena.pass_training.log_collection import LogSelection, collect_log_table
from arena.pass_training.pass_inference import BLOCKING_MARGIN
from arena.pass_training.trial_table import TrialTable, read_trials, write_trials
from learning.errors import InputError
from tests.analysis.synthetic_log import SyntheticLog
from tests.tuning.helpers import ignore_progress, run_formica

REAL_LOG = Path(__file__).parents[1] / "simulator/recordings/helios.rcg.gz"
PLAYED_ONLY = LogSelection(unplayed_count=0)


def collect_rows(directory, log, selection=PLAYED_ONLY):
    for _ in range(6):  # until the last reception is settled
        log.step()
    log_set = LogSet([log.save(directory / "game.rcg")])
    collect_log_table(directory / "passes.parquet", log_set, selection, ignore_progress)
    return read_trials(directory / "passes.parquet").trials


def get_feature(trials, name):
    return trials["features"][:, FEATURE_NAMES.index(name)]


def make_log(**positions):
    """Return a log in which l7 has the ball at the centre, with l9 standing 16 m ahead."""
    return SyntheticLog(**{"l7": 0j, "l9": 16 + 0j, "r4": 10 + 6j} | positions)


def receive_pass(log):
    return log.kick("l7", "l9").trap("l9")


@pytest.mark.parametrize(
    ("play", "expected"),
    [
        (receive_pass, PassClass.SUCCESS),
        (lambda log: log.kick("l7", 10 + 0j).trap("r4"), PassClass.FAILURE),
        (lambda log: log.kick("l7", 8 + 0j).trap("l10"), PassClass.DIVERTED),
        (
            lambda log: receive_pass(log).move("r4", 16 + 0j).kick("r4", 17 + 0j),
            PassClass.DISPOSSESSED,
        ),
        (lambda log: log.kick("l7", "l9").set_mode("offside_l").step(), PassClass.MISS),
        (
            lambda log: log.kick("l7", "l9").set_mode("free_kick_r").step(r1=flags.CATCH),
            PassClass.FAILURE,
        ),
    ],
)
def test_the_same_kick_has_the_same_features_whatever_its_outcome(tmp_path, play, expected):
    arrived = collect_rows(tmp_path, receive_pass(make_log()))
    trials = collect_rows(tmp_path, play(make_log()))
    assert trials["outcome"].tolist() == [expected]
    assert np.array_equal(trials["features"], arrived["features"], equal_nan=True)
    assert get_feature(trials, "from_passer_receiver_distance") == pytest.approx(16)
    assert get_feature(trials, "length") == pytest.approx(16, abs=0.7)


def test_the_right_teams_passes_are_mirrored(tmp_path):
    log = SyntheticLog(r7=0j, r9=-16 + 0j, l4=-10 - 6j).kick("r7", "r9").trap("r9")
    right, left = collect_rows(tmp_path, log), collect_rows(tmp_path, receive_pass(make_log()))
    assert right["outcome"].tolist() == [PassClass.SUCCESS]
    for name in ("target_x", "direction", "length", "offside_margin"):
        assert get_feature(right, name) == pytest.approx(get_feature(left, name))


def test_a_kick_into_space_has_the_runner_as_its_receiver(tmp_path):
    trials = collect_rows(tmp_path, make_log(l9=12 - 9j).kick("l7", 20 + 0j).trap("l9"))
    assert get_feature(trials, "from_passer_receiver_distance") == pytest.approx(15)
    assert get_feature(trials, "receiver_run") > 9


def test_a_faster_player_type_has_a_smaller_margin(tmp_path):
    margins = []
    for rate in (0.005, 0.0068):
        log = receive_pass(make_log())
        log.lines.insert(1, f"(player_type (id 3)(dash_power_rate {rate}))")
        log.lines = [line.replace("((r 4) 0 ", "((r 4) 3 ") for line in log.lines]
        margins += get_feature(collect_rows(tmp_path, log), "margin").tolist()
    assert margins[0] > margins[1] + 0.5


@pytest.mark.parametrize(
    "log",
    [
        make_log().kick("l7", 0.8 + 0j).trap("l9"),
        make_log(l7=35 + 0j, l9=45 + 0j).kick("l7", "l9").trap("l9"),
        make_log(l7=-25j).kick("l7", -35j).set_mode("kick_in_r").step(),
        make_log().set_mode("free_kick_l").step().set_mode("play_on").kick("l7", "l9").trap("l9"),
        make_log().kick("l7", "l9").set_mode("foul_charge_r").step(),
    ],
    ids=["dribble", "shot", "clearance", "restart", "void"],
)
def test_other_kicks_are_left_out(tmp_path, log):
    with pytest.raises(InputError, match="no pass"):
        collect_rows(tmp_path, log)
    assert not (tmp_path / "passes.parquet").exists()


def test_unplayed_passes_are_added_only_where_an_opponent_blocks_them(tmp_path):
    selection = LogSelection(unplayed_count=3)
    assert len(collect_rows(tmp_path, receive_pass(make_log(r4=45 + 30j)), selection)) == 1
    blockers = {f"l{unum}": complex(unum - 6, 24) for unum in (2, 3, 4, 5, 6, 8, 10, 11)}
    trials = collect_rows(tmp_path, receive_pass(make_log(r4=10j, **blockers)), selection)
    assert trials["outcome"].tolist() == [PassClass.SUCCESS, *[PassClass.FAILURE] * 3]
    assert (get_feature(trials[1:], "margin") <= BLOCKING_MARGIN).all()


def test_a_team_is_selected_by_its_name(tmp_path):
    def make_two_passes():
        log = make_log(r5=10 - 14j).kick("l7", 10 + 0j).trap("r4")
        return log.kick("r4", "r5").trap("r5")

    for name, expected in (("Left_1", PassClass.FAILURE), ("Right_2", PassClass.SUCCESS)):
        trials = collect_rows(tmp_path, make_two_passes(), LogSelection(name, 0))
        assert trials["outcome"].tolist() == [expected]
    with pytest.raises(InputError, match=r"'left' did not play; the teams are 'Left_1' and"):
        collect_rows(tmp_path, make_two_passes(), LogSelection("left"))


def test_a_scenarios_table_is_not_replaced(tmp_path):
    trials, path = collect_rows(tmp_path, receive_pass(make_log())), tmp_path / "passes.parquet"
    write_trials(path, TrialTable(trials, digest=123, seed=1))
    with pytest.raises(InputError, match="exists and is not a pass table from logs"):
        collect_rows(tmp_path, receive_pass(make_log()))
    assert read_trials(path).digest == 123


def test_rules_from_a_real_log_can_be_fielded(tmp_path, caplog):
    damaged, table = tmp_path / "damaged.rcg", tmp_path / "passes.csv"
    damaged.write_text("no log")
    process = run_formica("collect", "--logs", REAL_LOG, damaged, "--out", table, "--json")
    result = json.loads(process.stdout)
    assert (result["games"], result["skipped"][0]["log"]) == (1, str(damaged))
    assert result["played"] + result["unplayed"] == len(read_trials(table).trials)
    assert result["unplayed"] > 0 and result["success"] > 0.5
    assert run_formica("train", table, "--out", tmp_path / "rules.yaml").returncode == 0
    (tmp_path / "team.yaml").write_text("format: 1\nrules: rules.yaml\n")
    assert load_team(tmp_path / "team.yaml").rules.about["rows"] == result["trials"]
    assert not caplog.text


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--logs game.rcg -n 10", "--trials is for a scenario"),
        ("--logs game.rcg --team Left_1", "--team-name selects a team"),
        ("--team-name Left_1", "--team-name needs --logs"),
        ("game.rcg", "game logs follow --logs"),
    ],
)
def test_conflicting_options_are_refused(tmp_path, arguments, cause):
    result = run_formica("collect", *arguments.split(), cwd=tmp_path)
    assert result.returncode == 1 and cause in result.stderr and result.stderr.count("\n") == 1
