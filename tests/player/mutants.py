"""Checks that disabling any one part of the strategy fails the test of that part.

Run `python -m tests.player.mutants [NAME...]`. It uses plain Python, so nothing is compiled.
"""

import os

os.environ["NUMBA_DISABLE_JIT"] = "1"

import contextlib
import io
import multiprocessing
import sys
from pathlib import Path

import pytest

import tests.player.scenario_builder  # noqa: F401 (imports every part)

TEST_PATHS = [
    str(Path(__file__).with_name(f"test_{name}.py"))
    for name in ("planner", "positioning", "set_plays")
]


def make_constant(value):
    return lambda *_: value


def make_projection(index):
    return lambda *arguments: arguments[index]


SKIP, ZERO, ONE, NEVER, ALWAYS = map(make_constant, (None, 0.0, 1.0, False, True))
# By module of `agents`: a function or constant, its replacement, and a part of its test's name.
MUTANTS = {
    "strategy.planner.shot_clear_generator": [
        ("generate_shots", SKIP, "shoots_at_the_corner"),
        ("PREPARATION_PROBABILITY", 0.0, "prepares_a_shot"),
        ("generate_clearance", SKIP, "clears_a_contested"),
    ],
    "strategy.planner.dribble_generator": [
        ("generate_hold", SKIP, "holds_the_ball"),
        ("generate_dribbles", SKIP, "dribbles_forward"),
        ("MAX_ROLL_CYCLES", 0, "rolling_ball"),
        ("_outplays_opponent", NEVER, "counts_as_an_outplay"),
        ("sigmoid", ONE, "dribble_through_a_line"),
        ("compute_stall_discount", ONE, "without_progress"),
    ],
    "strategy.planner.pass_generator": [
        ("generate_passes", SKIP, "free_teammate"),
        ("LEAD_DISTANCES", (), "leads_a_receiver"),
        ("_generate_through_passes", SKIP, "behind_a_high_line"),
        ("TWO_KICK_SPEED", 0.1, "two_kicks"),
        ("can_receive", ALWAYS, "that_is_offside"),
        ("discount_pass_value", make_projection(1), "opponent_behind_the_receiver"),
    ],
    "strategy.planner.lookahead": [
        ("evaluate_next_action", ZERO, "better_next_action"),
        ("_evaluate_shot", ZERO, "better_next_action and shot"),
        ("_evaluate_dribble", ZERO, "better_next_action and dribble"),
        ("_evaluate_pass", ZERO, "better_next_action and second_pass"),
        ("PRESSING_SPEED", 0.0, "close_in"),
    ],
    "strategy.planner.search": [
        ("_update_progress", SKIP, "makes_progress"),
        ("_is_contested", NEVER, "neither_holds"),
        ("estimate_loss_probability", ZERO, "holding_is_riskier"),
        ("is_release", NEVER, "prepared_pass"),
    ],
    "strategy.models.pass_model": [("predict_pass", make_constant((0, 1.0, 0.0)), "blocked_pass")],
    "strategy.models.field_evaluator": [
        ("evaluate_position", ZERO, "makes_progress"),
        ("evaluate_loss", ZERO, "lost_pass_costs"),
        ("compute_pressure_discount", ONE, "opponent_behind_the_receiver"),
    ],
    "strategy.models.value_network": [("predict_value", ZERO, "learned_value")],
    "strategy.models.coach_advice": [("get_advice_bias", ZERO, "advice_changes")],
    "strategy.models.stamina": [
        ("count_sprint_cycles", make_constant(99), "dribbles_less_far"),
        ("choose_dash_power", make_constant(100.0), "short_of_stamina"),
        ("_compute_ration", ONE, "short_of_stamina"),
        ("get_power_limit", make_constant(100.0), "keeps_its_recovery"),
    ],
    "strategy.models.formation": [("compute_home", make_constant(0j), "follow_the_ball")],
    "strategy.models.situation": [("clamp_onside", make_projection(2), "stays_onside")],
    "strategy.positioning.home_positions": [
        ("ATTACK_RATE", 0.0, "further_forward"),
        ("_compute_advance", ZERO, "advance_and_widen"),
        ("_get_absent_mask", make_constant(0), "absent_centre_back"),
        ("_swap_homes", SKIP, "swap_homes"),
    ],
    "strategy.positioning.offensive_positioning": [
        ("choose_support", SKIP, "from_a_marker"),
        ("_find_free_offset", make_constant(0j), "from_a_marker"),
        ("_score_position", ZERO, "from_a_marker"),
        ("_estimate_openness", ONE, "blocked_lane"),
        ("_compute_crowding", ZERO, "away_from_a_teammate"),
        ("_choose_urgency", ZERO, "more_urgently"),
        ("estimate_best_shot", ZERO, "shooting_position"),
        ("THROUGH_RANGE", -99.0, "goes_to_the_offside_line"),
        ("RUN_UP_CYCLES", 9999, "waits_behind"),
    ],
    "strategy.positioning.defensive_positioning": [
        ("_choose_blocker", make_constant(-1), "blocks_a_dribbler"),
        ("_compute_block_cost", ZERO, "second_player_presses"),
        ("_choose_block", SKIP, "blocks_a_dribbler"),
    ],
    "strategy.positioning.marking": [
        ("assign_marks", make_constant(-1), "marks_the_forward"),
        ("_compute_run_cost", ZERO, "outside_its_zone or do_not_mark_one"),
        ("choose_marking_position", make_constant(0j), "marks_the_forward"),
        ("evaluate_loss", ZERO, "more_dangerous"),
    ],
    "strategy.positioning.intercept_tackle": [
        ("should_intercept", NEVER, "fastest_teammate"),
        ("MAX_ANNOUNCEMENT_AGE", 0, "announced_receiver"),
        ("try_tackle", NEVER, "ball_in_front"),
        ("_is_tackle_justified", ALWAYS, "unlikely_tackle or does_not_tackle"),
        ("evaluate_loss", ZERO, "unlikely_tackle"),
    ],
    "strategy.positioning.goalie": [
        ("try_catch", NEVER, "goalie_catches"),
        ("_choose_save_cycle", make_constant(1), "nearest_point_of_a_shot"),
        ("_should_rush", NEVER, "leaves_the_goal"),
        ("choose_guard_position", SKIP, "near_post"),
    ],
    "player.decision": [("_is_teammate_nearer", NEVER, "nearer_teammate")],
    "strategy.set_plays.restarts": [
        ("choose_line_up", SKIP, "lines_up"),
        ("_choose_taker", make_constant(0), "nearest_home"),
        ("_try_kick", NEVER, "taker_looks_around"),
        ("NO_TOUCH_CYCLES", -99, "taker_looks_around"),
        ("DECOY_RANGE", 0.0, "draws_away"),
        ("_is_goal_kick_under_way", NEVER, "for_a_goal_kick"),
        ("_clamp_to_legal_position", make_projection(1), "legal_distance"),
    ],
    "strategy.set_plays.penalty_shootout": [
        ("_choose_taker", make_constant(11), "take_turns"),
        ("_take_penalty", SKIP, "take_turns"),
    ],
}


def run_tests(keyword):
    with contextlib.redirect_stdout(io.StringIO()):
        return pytest.main(["-x", "--tb=no", "-p", "no:cacheprovider", "-k", keyword, *TEST_PATHS])


def is_killed(module_name, index):
    """Apply one mutant in this process. Return whether its test then fails."""
    name, replacement, keyword = MUTANTS[module_name][index]
    owner = sys.modules[f"agents.{module_name}"]
    original = getattr(owner, name)
    is_defined_there = getattr(original, "__module__", None) == owner.__name__
    for module in list(sys.modules.values()) if is_defined_there else [owner]:
        if getattr(module, "__dict__", {}).get(name) is original:
            setattr(module, name, replacement)
    return run_tests(keyword) == pytest.ExitCode.TESTS_FAILED


def main(filters):
    """Try each mutant whose path contains one of `filters`. Return the number that survive."""
    survivor_count = 0
    with multiprocessing.get_context("fork").Pool(1, maxtasksperchild=1) as pool:
        assert filters or not pool.apply(run_tests, ["not every_mode"]), "a test fails unmutated"
        for module_name, mutants in MUTANTS.items():
            for index, (name, _, keyword) in enumerate(mutants):
                path = f"{module_name}.{name}"
                if not filters or any(text in path for text in filters):
                    has_failed = pool.apply(is_killed, [module_name, index])
                    survivor_count += not has_failed
                    print("killed  " if has_failed else "SURVIVED", path, keyword, flush=True)
    return survivor_count


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
