import pytest

from agents.game.modes import Mode
from agents.game.pitch import LEFT, RIGHT
from arena.analysis.touches import Stoppage, Touch
from arena.series.pass_calibration import compute_pooled_calibration_error, count_pass_outcomes


def make_kick(time, side, unum, next_touch=None, mode=None):
    stoppage = mode and Stoppage(time + 5, mode, -side, 0j)
    return Touch(
        time, time, side, unum, False, "kick", Mode.PLAY_ON, 0j, 1 + 0j, next_touch, stoppage
    )


def test_a_pass_succeeds_if_a_teammate_touches_it_next():
    kicks = [
        make_kick(1, LEFT, 7, make_kick(5, LEFT, 8)),
        make_kick(2, LEFT, 7, make_kick(5, RIGHT, 8)),
        make_kick(3, LEFT, 7, make_kick(5, LEFT, 7)),
        make_kick(4, LEFT, 7, mode=Mode.KICK_IN),
        make_kick(5, LEFT, 7, mode=Mode.GOAL),
    ]
    predictions = [(7, time, 0.9) for time in range(1, 7)]
    assert count_pass_outcomes(predictions, kicks, LEFT) == {"0.900": [3, 1]}


def test_the_calibration_error_pools_all_matches():
    assert compute_pooled_calibration_error(
        [{"0.500": [1, 0]}, {"0.500": [0, 1], "0.900": [0, 2]}]
    ) == pytest.approx(0.05)
    assert compute_pooled_calibration_error([{}]) is None
