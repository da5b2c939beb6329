import multiprocessing
from pathlib import Path

import pytest

from agents.game.command import BodyCommandType
from agents.game.extension_scope import ExtensionError, find_extension_error, supervise_extensions
from agents.game.pitch import LEFT
from agents.player.team import load_team
from agents.strategy.action import ActionType
from arena.simulator.game import Game
from arena.simulator.play import lineup
from learning.errors import InputError
from tests.player.scenario_builder import DISTANT_DEFENDERS, PlayerScenario

EXAMPLES = Path(__file__).parents[2] / "examples"


def write_extension(directory, source):
    (directory / "mine.py").write_text(source)
    (directory / "mine.yaml").write_text("format: 1\nextension: mine.py\n")
    return directory / "mine.yaml"


def test_long_shots_shoots_where_the_planner_would_not():
    positions = (33, 33.5, {}, {1: 51 + 1j})
    assert PlayerScenario(11).decide(*positions).aim != ActionType.SHOOT
    shot = PlayerScenario(11, team=EXAMPLES / "long_shots.yaml").decide(*positions)
    assert (shot.aim, shot.target) == (ActionType.SHOOT, 52.5 - 6j)


def test_shadow_follows_its_opponent_out_of_its_zone():
    opponents = DISTANT_DEFENDERS | {7: 10 + 0j, 11: -20 + 28j}
    run = PlayerScenario(6, team=EXAMPLES / "shadow.yaml").decide(-5, 10.5, {8: 9 + 1j}, opponents)
    assert abs(run.target - opponents[11]) < 2


def test_short_passes_keeps_the_ball_from_a_distant_teammate():
    positions = (0, 0.6, {11: 25 + 0j}, DISTANT_DEFENDERS | {4: -3 + 0j})
    assert PlayerScenario().decide(*positions).aim == ActionType.PASS
    action = PlayerScenario(team=EXAMPLES / "short_passes.yaml").decide(*positions)
    assert action.aim != ActionType.PASS or abs(action.target) < 16


@pytest.mark.parametrize(
    ("skill", "action"),
    [
        ("hold()", BodyCommandType.KICK),
        ("dribble(20j)", BodyCommandType.KICK),
        ("pass_to(player.teammates[0])", BodyCommandType.KICK),
        ("pass_to(player.teammates[0], 20 + 10j)", BodyCommandType.KICK),
        ("clear()", BodyCommandType.KICK),
        ("tackle()", BodyCommandType.TACKLE),
        ("go_to(30)", BodyCommandType.DASH),
    ],
)
def test_each_skill_becomes_its_command(tmp_path, caplog, skill, action):
    scenario = PlayerScenario(
        team=write_extension(tmp_path, f"def on_ball(player): return player.{skill}")
    )
    aim = scenario.decide(0, 0.6, {8: 10 + 10j}).aim
    expected_name = {"pass_to": "pass", "go_to": "position"}.get(
        name := skill.partition("(")[0], name
    )
    assert (ActionType(aim).name.lower(), scenario.command.action) == (expected_name, action)
    assert not caplog.text


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("def on_ball(player): return 1 / 0", "ZeroDivisionError"),
        ("def on_ball(player): return 'shoot'", "expected a move"),
        ("def defend(player): return player.go_to(0)._replace(target='x')", "ValueError"),
        ("def support(player): return player.shoot()", "without the ball"),
        ("def defend(player): player.ball.pos = 0", "read-only"),
        ("def defend(player): return player.go_to(float('nan'))", "expected a finite point"),
        ("def pass_odds(player, candidate): return 2", "from 0 to 1"),
    ],
)
def test_an_exception_is_reported_once_and_the_built_in_decision_plays(
    tmp_path, caplog, source, cause
):
    teams = load_team(), load_team(write_extension(tmp_path, source))
    games = [
        Game(lineup(team), lineup(teams[0]), 1, {"server::kick_off_wait": "5"}) for team in teams
    ]
    games[0].run(400)
    with pytest.raises(ExtensionError, match=cause):
        games[1].run(400)
    assert games[0].match.ball.pos == games[1].match.ball.pos != 0
    assert len(caplog.records) == 1
    assert cause in caplog.text


def run_kick_off(team):
    Game(lineup(team), lineup(team), 1, {"server::kick_off_wait": "5"}).run(20)


def test_every_match_in_which_an_extension_raises_is_invalid(tmp_path, caplog):
    team = load_team(write_extension(tmp_path, "def set_play(player): return 1 / 0"))
    for _ in range(2):
        with pytest.raises(ExtensionError) as raised:
            run_kick_off(team)
        assert str(raised.value) == find_extension_error(caplog.text)
    assert str(raised.value).startswith("extension error: mine.py: set_play, for player ")
    assert str(raised.value).endswith("raised ZeroDivisionError: division by zero")


def test_an_exception_in_a_forked_player_invalidates_the_match(tmp_path):
    team = load_team(write_extension(tmp_path, "def set_play(player): return 1 / 0"))
    game = Game(lineup(team), lineup(team), 1, {"server::kick_off_wait": "5"})
    run_kick_off(load_team())
    child = multiprocessing.get_context("fork").Process(target=game._run_steps, args=(20,))

    def run_child():
        child.start()
        child.join()

    with pytest.raises(ExtensionError, match="ZeroDivisionError"), supervise_extensions():
        run_child()


def test_each_match_starts_with_fresh_globals(tmp_path):
    source = """
import itertools, pathlib
calls = itertools.count(1)
def set_play(player):
    pathlib.Path(__file__).with_name("count").write_text(str(next(calls)))
"""
    team = load_team(write_extension(tmp_path, source))
    call_counts = []
    for _ in range(2):
        run_kick_off(team)
        call_counts.append(int((tmp_path / "count").read_text()))
    assert call_counts[0] == call_counts[1] > 0


def test_each_player_has_its_own_notes(tmp_path):
    source = """
def set_play(player):
    player.notes.setdefault("target", complex(-30, 3 * player.me.number))
    return player.go_to(player.notes["target"])
"""
    team = load_team(write_extension(tmp_path, source))
    game = Game(lineup(team), lineup(load_team()), 1, {"server::kick_off_wait": "5"})
    game.run(95)
    for player in game.match.players[:8]:
        assert player.side == LEFT
        assert abs(player.pos - complex(-30, 3 * player.unum)) < 4


def test_an_interrupt_within_an_extension_ends_the_game(tmp_path):
    team = load_team(write_extension(tmp_path, "def set_play(player): raise KeyboardInterrupt"))
    with pytest.raises(KeyboardInterrupt):
        Game(lineup(team), lineup(team)).run()


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("def on_bal(player): pass", "did you mean 'on_ball'"),
        ("x = 1", "defines none of"),
        ("def on_ball(:", "SyntaxError"),
        ("\nimport no_such_module", "line 2: ModuleNotFoundError"),
    ],
)
def test_a_broken_file_is_refused_before_the_match(tmp_path, source, cause):
    with pytest.raises(InputError, match=cause):
        load_team(write_extension(tmp_path, source))
