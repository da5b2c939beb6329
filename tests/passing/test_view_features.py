"""The paper's 174 view features, and the message that carries a view."""

import cmath
import math

import numpy as np
import pytest

from agents.game.command import SayMessage
from agents.game.numbering import PLAYER_COUNT
from agents.game.pitch import TEAM_SIZE
from agents.strategy.models.view_features import (
    UNKNOWN_POSITION,
    VIEW_FEATURE_NAMES,
    PlayerPositions,
    compute_view_features,
)
from agents.trainer.view_message import RESOLUTION, VIEW_MESSAGE_LENGTH, decode_view, encode_view
from learning.records import allocate_record

PASSER, RECEIVER = 0, 1


def make_view(positions):
    seen = allocate_record(PlayerPositions)
    seen.positions[:] = positions
    return seen


def compute_features(passer_view, receiver_view):
    row = np.zeros(len(VIEW_FEATURE_NAMES))
    compute_view_features(PASSER, make_view(passer_view), RECEIVER, make_view(receiver_view), row)
    return dict(zip(VIEW_FEATURE_NAMES, row, strict=True))


def draw_positions(seed, missing_fraction=0.0):
    rng = np.random.default_rng(seed)
    positions = rng.uniform(-30, 30, 2 * PLAYER_COUNT).view(complex)
    positions[2:][rng.random(PLAYER_COUNT - 2) < missing_fraction] = UNKNOWN_POSITION
    return positions


def compute_expected(positions, viewer):
    observer, other = (PASSER, RECEIVER) if viewer == "passer" else (RECEIVER, PASSER)
    line = positions[other] - positions[observer]
    seen = {"mate": [], "opponent": []}
    for index, position in enumerate(positions):
        if index != observer and not cmath.isnan(position):
            distance, radians = cmath.polar((position - positions[observer]) / line * abs(line))
            seen["mate" if index < TEAM_SIZE else "opponent"].append(
                (distance, abs(math.degrees(radians)))
            )
    expected = {}
    for team, players in seen.items():
        ranked = sorted(players, key=lambda player: player[viewer == "passer"])
        if (viewer, team) == ("passer", "mate"):
            expected["receiver_distance"] = ranked.pop(0)[0]
            expected["receiver_angle"] = abs(math.degrees(cmath.phase(line)))
        for rank, (distance, angle) in enumerate(ranked, 1):
            expected |= {f"{team}{rank}_distance": distance, f"{team}{rank}_angle": angle}
    groups = {"mates": seen["mate"], "opponents": seen["opponent"]}
    for name, players in (groups | {"players": seen["mate"] + seen["opponent"]}).items():
        for depth in (4, 8, 12):
            for width in (4, 8, 12, 24, 45):
                is_inside = [
                    abs(distance - abs(line)) <= depth and angle <= width
                    for distance, angle in players
                ]
                expected[f"{name}_{depth}m_{width}deg"] = sum(is_inside)
    return {f"from_{viewer}_{name}": value for name, value in expected.items()}


def test_each_view_has_87_features():
    assert len(set(VIEW_FEATURE_NAMES)) == 174
    assert sum(name.startswith("from_passer_") for name in VIEW_FEATURE_NAMES) == 87


@pytest.mark.parametrize("seed", range(8))
def test_each_half_comes_from_its_own_players_view(seed):
    passer_view, receiver_view = (
        draw_positions(seed, seed / 10),
        draw_positions(seed + 100, seed / 10),
    )
    expected = dict.fromkeys(VIEW_FEATURE_NAMES, math.nan)
    expected |= compute_expected(passer_view, "passer") | compute_expected(
        receiver_view, "receiver"
    )
    assert compute_features(passer_view, receiver_view) == pytest.approx(expected, nan_ok=True)


def test_a_receiver_view_without_the_passer_gives_missing_values():
    receiver_view = draw_positions(1)
    receiver_view[PASSER] = UNKNOWN_POSITION
    for name, value in compute_features(draw_positions(1), receiver_view).items():
        assert math.isnan(value) == name.startswith("from_receiver_")


def test_a_view_round_trips_through_an_alphanumeric_message():
    positions = draw_positions(3, missing_fraction=0.3)
    message, decoded = allocate_record(SayMessage), allocate_record(PlayerPositions)
    positions[0] = 57 - 39j
    encode_view(make_view(positions), message)
    decode_view(message, decoded)
    assert message.length == VIEW_MESSAGE_LENGTH
    assert message.text[:VIEW_MESSAGE_LENGTH].tobytes().isalnum()
    np.testing.assert_allclose(decoded.positions, positions, atol=RESOLUTION)
