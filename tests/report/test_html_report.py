"""The page, in headless Chromium."""

import re

import pytest
from playwright.sync_api import expect

from agents.game.pitch import LEFT, RIGHT
from arena.analysis.statistics import compute_team_metrics, summarise_game
from arena.report.html_report import write_report
from arena.report.replay import MatchReplay, compute_heat_map, compute_pass_network
from arena.report.series_section import IntervalEstimate, SeriesSection
from tests.analysis.synthetic_log import SyntheticLog, make_two_goal_log

MARKUP_NAMES = ("</script><img/src=x>", "<b>&amp;{{7*7}}")


@pytest.fixture
def analysis(tmp_path):
    return make_two_goal_log().analyse(tmp_path)


@pytest.fixture
def page(open_report, analysis, tmp_path):
    write_report(tmp_path / "report.html", [MatchReplay(analysis)])
    return open_report(tmp_path / "report.html")


def get_cycle(page):
    return int(page.inner_text(".clock:visible").split()[1])


def make_series(analysis, match_count, names=("Formica", "Others")):
    metrics = (compute_team_metrics(analysis, LEFT), compute_team_metrics(analysis, RIGHT))
    estimates = [
        IntervalEstimate("Goal difference", 1.5, (0.25, 2.75)),
        IntervalEstimate("Wins", 0.5, None, True),
    ]
    scores = [(match % 30, 1) for match in range(match_count)]
    return SeriesSection(
        *names, scores, estimates, {"Server": names[0]}, names[1], [metrics] * match_count
    )


def test_step_moves_one_cycle_and_stops_at_the_ends(page):
    page.click("[data-action=stepForward]")
    page.keyboard.press("ArrowRight")
    assert get_cycle(page) == 3
    for _ in range(4):
        page.click("[data-action=stepBack]")
    assert get_cycle(page) == 1


@pytest.mark.parametrize("speed", [1, 4])
def test_play_runs_at_the_chosen_speed_until_paused(page, speed):
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 60)
    page.select_option(".speed", str(speed))
    page.get_by_role("button", name="Play").click()
    page.clock.run_for(2000)
    page.get_by_role("button", name="Pause").click()
    page.clock.run_for(2000)
    assert get_cycle(page) == pytest.approx(20 * speed, abs=2)


def test_jumps_land_shortly_before_each_goal(page, analysis):
    first, second = (goal.time for goal in analysis.goals)
    for action, goal in (("NextGoal", first), ("NextGoal", second), ("PreviousGoal", first)):
        page.click(f"[data-action=seek{action}]")
        assert get_cycle(page) == goal - 40
    assert page.inner_text(".score") == "0:0"
    page.select_option(".speed", "16")
    page.locator(".goals button").last.click()
    expect(page.locator(".mode")).to_have_text("time over")
    assert page.inner_text(".score") == "1:1"


def test_a_click_on_the_pitch_selects_the_player_there(page):
    box = page.locator("canvas").bounding_box()
    pos = {"x": box["width"] * (56 - 40) / 112, "y": box["height"] / 2}
    page.click("canvas", position=pos)
    assert page.inner_text(".debug") == "Right_2 no. 9 · stamina 5000"


def test_a_series_shows_its_intervals_and_switches_matches(open_report, analysis, tmp_path):
    replays = [
        MatchReplay(analysis, "First"),
        MatchReplay(SyntheticLog(("A", "B")).analyse(tmp_path), "Second"),
    ]
    write_report(tmp_path / "report.html", replays, [make_series(analysis, 4)])
    page = open_report(tmp_path / "report.html")
    assert page.inner_text(".record").split() == ["2", "won", "1", "drawn", "1", "lost"]
    assert re.search(r"Goal difference\s+1.50\s+0.25 to 2.75", page.inner_text(".estimates"))
    page.get_by_role("button", name="Second").click()
    expect(page.locator(".name:visible")).to_have_text(["A", "B"])
    expect(page.locator(".score:visible")).to_have_text("0:0")


def test_names_stay_text(open_report, tmp_path):
    analysis = make_two_goal_log(MARKUP_NAMES).analyse(tmp_path)
    replays = [MatchReplay(analysis, name) for name in MARKUP_NAMES]
    series = [make_series(analysis, 2, MARKUP_NAMES)]
    write_report(tmp_path / "report.html", replays, series, [summarise_game(analysis)] * 2)
    page = open_report(tmp_path / "report.html")
    page.select_option(".player:visible", "0")
    expect(page.locator(".name:visible")).to_have_text(list(MARKUP_NAMES))
    assert page.inner_text("h1") == " against ".join(MARKUP_NAMES)
    assert page.inner_text(".debug").startswith(MARKUP_NAMES[0])
    assert page.locator("img").count() == 0


def test_a_long_series_makes_no_larger_page(analysis, tmp_path):
    def measure_size(match_count):
        games, series = (
            [summarise_game(analysis)] * match_count,
            [make_series(analysis, match_count)],
        )
        write_report(tmp_path / "report.html", [MatchReplay(analysis)] * match_count, series, games)
        return (tmp_path / "report.html").stat().st_size

    assert measure_size(5000) < 1.01 * measure_size(200)


def test_the_maps_of_both_sides_attack_to_the_right(analysis):
    for side, passer in ((LEFT, 7), (RIGHT, 10)):
        network = compute_pass_network(analysis, side)
        assert network.pair_counts == {tuple(sorted((passer, 9))): 1}
        assert network.positions[9] == pytest.approx(40)
        corner, _, _ = max(compute_heat_map(analysis.game, side), key=lambda cell: cell[-1])
        assert corner.real < -45
