"""Constructed cases, each written as a log and read back."""

import pandas as pd
import pytest

from agents.game import flags
from agents.game.pass_outcome import PASS_CLASSES, PassOutcome
from agents.game.pitch import LEFT, RIGHT
from arena.analysis.statistics import compute_team_metrics, summarise_game
from tests.analysis.synthetic_log import SyntheticLog, make_two_goal_log


def list_passes(log, directory):
    events = log.analyse(directory).passes
    return [(p.passer, p.receiver, p.kind, p.direction, p.outcome) for p in events]


def list_losses(log, directory):
    return [(loss.side, loss.cause, loss.third) for loss in log.analyse(directory).losses]


@pytest.mark.parametrize(("letter", "sign"), [("l", 1), ("r", -1)])
@pytest.mark.parametrize(
    ("pos", "direction"), [(10 + 5j, "forward"), (2 + 12j, "sideways"), (-12 + 3j, "back")]
)
def test_direction_is_the_passers_own(tmp_path, letter, sign, pos, direction):
    log = (
        SyntheticLog(**{f"{letter}7": 0j, f"{letter}9": pos * sign})
        .kick(f"{letter}7", f"{letter}9")
        .trap(f"{letter}9")
    )
    assert list_passes(log, tmp_path) == [(7, 9, "direct", direction, "arrived")]
    assert log.analyse(tmp_path).passes[0].end == pytest.approx(pos)


def test_only_the_last_of_a_players_kicks_is_the_pass(tmp_path):
    log = SyntheticLog(l7=0j, l9=20j).kick("l7", 1j).kick("l7", 2j).kick("l7", "l9").trap("l9")
    (pass_,) = log.analyse(tmp_path).passes
    assert pass_.start == 2j


@pytest.mark.parametrize(
    ("start", "end", "kind"),
    [(0j, 15 + 9j, "leading"), (10 + 0j, 30 + 9j, "through"), (45 + 25j, 44 + 0j, "cross")],
)
def test_kinds_of_pass_into_space(tmp_path, start, end, kind):
    defence = {f"r{unum}": complex(20, unum) for unum in range(2, 12)}
    log = SyntheticLog(l7=start, l9=15 + 0j, **defence).kick("l7", end).trap("l9")
    assert [pass_.kind for pass_ in log.analyse(tmp_path).passes] == [kind]


def test_an_intercepted_pass_is_a_lost_ball(tmp_path):
    log = SyntheticLog(l7=-30 + 0j, l9=0j, r4=-20 + 0j).kick("l7", "r4").trap("r4")
    assert list_passes(log, tmp_path) == [(7, 0, "direct", "forward", "intercepted")]
    assert list_losses(log, tmp_path) == [(LEFT, "intercepted", "defence")]


def test_a_pass_out_of_play_fails_and_the_restart_is_no_pass(tmp_path):
    log = SyntheticLog(l7=20j, r2=34j, r3=10 + 20j).kick("l7", 34j).set_mode("kick_in_r").step()
    log.set_mode("play_on").kick("r2", "r3").trap("r3")
    assert list_passes(log, tmp_path) == [(7, 0, "leading", "sideways", "out")]
    assert list_losses(log, tmp_path) == [(LEFT, "out", "midfield")]


@pytest.mark.parametrize("state", [flags.KICK, flags.KICK | flags.KICK_FAULT])
def test_a_pass_to_a_player_who_is_offside_does_not_arrive(tmp_path, state):
    log = SyntheticLog(l7=0j, l9=20 + 0j).kick("l7", "l9").set_mode("offside_l").step(l9=state)
    metrics = compute_team_metrics(log.analyse(tmp_path), LEFT)
    keys = ("passes", "passes_offside", "offsides", "losses_offside")
    assert [metrics[key] for key in keys] == [1, 1, 1, 1]
    assert metrics["passes_arrived"] == 0


def test_a_missed_kick_is_no_touch(tmp_path):
    log = SyntheticLog(l7=0j, l9=20j).kick("l7", "l9").step(r4=flags.KICK | flags.KICK_FAULT)
    assert list_passes(log.trap("l9"), tmp_path) == [(7, 9, "direct", "sideways", "arrived")]


def test_a_duel_leaves_the_ball_with_its_owner(tmp_path):
    log = SyntheticLog(r7=0j, l4=1 + 0j).trap("r7").step(l4=flags.KICK, r7=flags.KICK).trap("r7")
    assert list_passes(log, tmp_path) == list_losses(log, tmp_path) == []


def test_a_tackle_counts_once_and_is_no_interception(tmp_path):
    log = SyntheticLog(l7=20 + 0j, r4=21 + 0j).trap("l7").tackle("r5", None).tackle("r4", 5 + 0j)
    metrics = compute_team_metrics(log.analyse(tmp_path), RIGHT)
    assert (metrics["tackles"], metrics["tackles_won"]) == (2, 1)
    assert list_passes(log, tmp_path) == []
    assert list_losses(log, tmp_path) == [(LEFT, "tackled", "attack")]


def test_a_foul_counts_against_the_offender(tmp_path):
    log = SyntheticLog(l7=0j, r4=1 + 0j).trap("l7").set_mode("foul_charge_r").tackle("r4", 0j)
    game = summarise_game(
        log.step(r4=flags.YELLOW_CARD).set_mode("free_kick_l").step().analyse(tmp_path)
    )
    assert [(game[s]["fouls"], game[s]["yellow_cards"]) for s in ("left", "right")] == [
        (0, 0),
        (1, 1),
    ]


def test_shots_are_not_passes(tmp_path):
    log = SyntheticLog(l9=36 + 0j, r1=50 + 0j, r3=42 + 0j).kick("l9", "r3").kick("r3", "l9")
    log.kick("l9", 53 + 9j).set_mode("goal_kick_r").step().set_mode("play_on").kick("r2", "l9")
    log.kick("l9", "r1").set_mode("free_kick_r").step(r1=flags.CATCH)
    analysis = log.analyse(tmp_path)
    shots = [(shot.outcome, shot.on_target) for shot in analysis.shots]
    assert shots == [("blocked", True), ("wide", False), ("saved", True)]
    assert compute_team_metrics(analysis, LEFT)["passes"] == 0


def test_possession_counts_open_play_only(tmp_path):
    log = (
        SyntheticLog(l7=-1 + 0j, r4=-19 + 0j)
        .kick("l7", "r4")
        .kick("r4", -13 + 0j)
        .set_mode("kick_in_r")
    )
    game = summarise_game(log.step().step().analyse(tmp_path))
    assert (game["left"]["possession"], game["right"]["possession"]) == (0.75, 0.25)
    assert (game["left"]["territory"], game["right"]["territory"]) == (0, 1)


def test_each_goal_is_traced_to_its_origin(tmp_path):
    goals = make_two_goal_log().analyse(tmp_path).goals
    assert [(goal.side, goal.scorer, goal.assist, goal.origin, goal.passes) for goal in goals] == [
        (LEFT, 9, 7, "interception", 1),
        (RIGHT, 9, 10, "kick_off", 1),
    ]
    assert goals[0].story.startswith("No. 9 scored from 12 m after a direct pass from no. 7.")


@pytest.mark.parametrize(
    ("defender", "scorer", "origin"), [(50 + 0j, 9, "interception"), (48 + 8j, 0, "own_goal")]
)
def test_a_deflection_is_an_own_goal_unless_the_shot_was_on_target(
    tmp_path, defender, scorer, origin
):
    log = SyntheticLog(l9=40 + 0j, r3=defender).kick("l9", "r3").tackle("r3", 53 + 1j).score("l")
    (goal,) = log.analyse(tmp_path).goals
    assert (goal.side, goal.scorer, goal.origin) == (LEFT, scorer, origin)


def test_a_goal_on_the_last_cycle_counts(tmp_path):
    game = summarise_game(
        SyntheticLog(l9=45 + 0j).kick("l9", 53 + 0j).score("l", "time_over").analyse(tmp_path)
    )
    assert (game["left"]["goals"], game["left"]["shots_goal"], game["finished"]) == (1, 1, True)


def test_the_shoot_out_is_left_out_of_the_metrics(tmp_path):
    log = SyntheticLog(l9=40 + 0j, r1=50 + 0j).set_mode("penalty_taken_l").step()
    assert log.kick("l9", "r1").trap("r1").analyse(tmp_path).touches == []


@pytest.mark.parametrize(
    ("mode", "toucher", "outcome", "pass_class", "reported"),
    [
        ("play_on", "l9", PassOutcome.ARRIVED, "Success", ["arrived"]),
        ("play_on", "r4", PassOutcome.INTERCEPTED, "Failure", ["intercepted"]),
        ("play_on", "l7", PassOutcome.UNRECEIVED, "Miss", []),
        ("kick_in_r", None, PassOutcome.OUT, "Miss", ["out"]),
        ("offside_l", "l9", PassOutcome.OFFSIDE, "Miss", ["offside"]),
        ("free_kick_fault_l", None, PassOutcome.FAULT, "Miss", []),
        # A call at the reception is a Miss for the rules, but `analyze` heeds only offside.
        ("back_pass_l", "l1", PassOutcome.FAULT, "Miss", ["arrived"]),
        ("time_over", None, PassOutcome.VOID, None, []),
    ],
)
def test_one_outcome_gives_both_spellings(tmp_path, mode, toucher, outcome, pass_class, reported):
    log = SyntheticLog(l7=0j).kick("l7", 20j).set_mode(mode)
    analysis = (log.trap(toucher) if toucher else log.step()).analyse(tmp_path)
    assert analysis.touches[0].classify() is outcome
    assert pass_class is None or PASS_CLASSES[outcome.class_index] == pass_class
    assert [pass_.outcome for pass_ in analysis.passes] == reported


def test_the_position_table_has_a_row_for_each_frame_and_present_object(tmp_path):
    game = make_two_goal_log().analyse(tmp_path).game
    game.frames["players"]["state"][:, 21] = 0
    game.to_pandas().to_parquet(tmp_path / "positions.parquet")
    table = pd.read_parquet(tmp_path / "positions.parquet")
    assert len(table) == 22 * len(game.frames)
    ball = table[table["object"] == "ball"]
    assert (ball.x + 1j * ball.y).tolist() == game.frames["ball_pos"].tolist()
    assert (ball.vx + 1j * ball.vy).tolist() == game.frames["ball_vel"].tolist()
    striker = table.query("object == 'right' and unum == 9").iloc[-1]
    assert striker[["mode", "x", "y", "stamina"]].tolist() == ["time_over", -40, 0, 5000]
    assert (striker.frame, striker.time) == (len(game.frames) - 1, game.frames["time"][-1])


def test_event_tables_convert_to_parquet_even_if_empty(tmp_path):
    analysis = make_two_goal_log().analyse(tmp_path)
    for table, row_count in {"teams": 2, "passes": 2, "shots": 2, "losses": 0, "goals": 2}.items():
        analysis.to_pandas(table).to_parquet(tmp_path / "table.parquet")
        assert len(pd.read_parquet(tmp_path / "table.parquet")) == row_count
    assert analysis.to_pandas("passes")[["start_y", "end_x"]].iloc[0].tolist() == [20, 40]
    assert "spot_x" in analysis.to_pandas("losses")
    with pytest.raises(ValueError, match="'game', not one of teams, passes"):
        analysis.to_pandas("game")


def test_reprs_are_short(tmp_path):
    analysis = make_two_goal_log().analyse(tmp_path)
    assert "'Left_1' 1, 'Right_2' 1" in repr(analysis.game)
    assert repr(analysis).endswith("2 passes, 2 shots, 0 losses, 2 goals>")
    assert len(repr(analysis)) < 200 + len(str(tmp_path))
    assert repr(analysis.touches[0]).count("Touch(") == 1
