"""The conversions between player numberings, and the predicates on play modes."""

import pytest

from agents.game import modes, numbering
from agents.game.modes import Mode
from agents.game.pitch import LEFT, OURS, RIGHT, THEIRS


def test_player_index_round_trips_with_the_left_team_first():
    players = [(side, unum) for side in (LEFT, RIGHT) for unum in range(1, 12)]
    for player_index, (side, unum) in enumerate(players):
        assert numbering.get_player_index(side, unum) == player_index
        assert (numbering.get_side(player_index), numbering.get_unum(player_index)) == (side, unum)
        assert numbering.get_unum_index(unum) == player_index % 11


def test_team_index_and_valid_unums():
    assert [numbering.get_team_index(side) for side in (LEFT, RIGHT, OURS, THEIRS)] == [0, 1, 0, 1]
    assert list(filter(numbering.is_valid_unum, range(-1, 14))) == list(numbering.UNUMS)


@pytest.mark.parametrize(
    ("predicate", "first", "last"),
    [
        (modes.is_idle, Mode.BEFORE_KICK_OFF, Mode.TIME_OVER),
        (modes.is_restart, Mode.KICK_OFF, Mode.PENALTY_KICK),
        (modes.is_offence, Mode.OFFSIDE, Mode.ILLEGAL_DEFENSE),
        (modes.is_shootout, Mode.PENALTY_SETUP, Mode.PENALTY_SCORE),
        (modes.SIDED_MODES.__contains__, Mode.KICK_OFF, Mode.PENALTY_SCORE),
    ],
)
def test_a_mode_predicate_covers_its_whole_group_of_the_enum(predicate, first, last):
    assert list(filter(predicate, range(len(Mode)))) == list(range(first, last + 1))
