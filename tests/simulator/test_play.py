import gzip
import re

import pytest

from agents.game.extension_scope import ExtensionError
from agents.player.team import load_team
from arena.analysis.rcg import read_game
from arena.simulator.play import play
from learning.errors import InputError

SHOOT_OUT = {"server::half_time": "1", "server::extra_half_time": "1", "server::pen_nr_kicks": "1"}


def test_a_drawn_match_goes_to_a_shoot_out_and_logging_does_not_change_it(tmp_path):
    team = load_team()
    plain, logged = (play(team, team, 7, SHOOT_OUT, logs) for logs in (None, tmp_path))
    assert plain.goals == logged.goals == (0, 0)
    assert (
        plain.penalties == logged.penalties == tuple(read_game(logged.game_log).penalties.values())
    )
    assert plain.game_log is None and "penalty_taken" in logged.text_log.read_text()


def test_compressed_log_has_the_same_frames(tmp_path):
    team = load_team()
    options = SHOOT_OUT | {"server::penalty_shoot_outs": "off"}
    plain = play(team, team, 7, options, tmp_path)
    compressed = play(team, team, 7, options | {"server::game_log_compression": "9"}, tmp_path)
    assert (compressed.game_log.name, compressed.text_log.name) == ("match.rcg.gz", "match.rcl")
    expected = plain.game_log.read_bytes().replace(
        b"game_log_compression 0", b"game_log_compression 9"
    )
    assert gzip.decompress(compressed.game_log.read_bytes()) == expected


def test_match_in_which_an_extension_raised_has_no_result(tmp_path):
    (tmp_path / "extension.py").write_text("def set_play(player):\n    raise KeyError('x')\n")
    (tmp_path / "team.yaml").write_text("format: 1\nextension: extension.py\n")
    with pytest.raises(ExtensionError, match="KeyError"):
        play(load_team(tmp_path / "team.yaml"), load_team(), 7, SHOOT_OUT)


@pytest.mark.parametrize(
    ("arguments", "expected_message"),
    [
        ({"options": {"server::half_time": "-1"}}, "never ends"),
        ({"options": {"server::coach": "on"}}, "needs a referee"),
        ({"names": ("my team", "B")}, "names"),
    ],
)
def test_a_match_that_cannot_be_played_is_refused(arguments, expected_message):
    team = load_team()
    with pytest.raises(InputError, match=expected_message):
        play(team, team, **arguments)


def test_teams_and_logs_may_be_names_or_paths(tmp_path):
    (path := tmp_path / "team.yaml").write_text("format: 1\nbase: press\n")
    options = {"server::half_time": "3", "server::nr_extra_halfs": "0"}
    options["server::penalty_shoot_outs"] = "off"
    expected = play(load_team(), load_team(path), 7, options, tmp_path / "loaded")
    for team in (path, str(path)):
        result = play("formica", team, 7, options, str(tmp_path / "named"))
        assert result.text_log.read_bytes() == expected.text_log.read_bytes()
    result = play("formica", "press", 7, options)
    assert re.fullmatch(r"PlayResult\(goals=\(0, 0\), cpu_seconds=\d+\.\d\d?\)", repr(result))
