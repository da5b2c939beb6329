"""The features of the pass itself."""

import numpy as np
import pytest

from agents.strategy.models.pass_features import FEATURE_NAMES, PassFeature, compute_pass_features
from agents.world.intercept_margin import MAX_MARGIN, BallTrajectory
from tests.player.scenario_builder import PlayerScenario


def compute_features(opponents, target=20 + 0j, cycles=10):
    scenario = PlayerScenario()
    scenario.decide(-0.5 + 0j, 0j, {9: target}, opponents)
    world, model = scenario.mind.world, scenario.mind.reach_model
    trajectory = BallTrajectory(
        0j, complex(target / model.travel_factors[cycles]), cycles, 1.0, 0.0
    )
    row, receiver = np.zeros(len(FEATURE_NAMES)), model.teammates.motions[0]
    compute_pass_features(world, model, model.opponents, receiver, trajectory, row)
    return row


def test_the_geometry_of_a_pass_to_feet():
    row = compute_features({})
    assert row[PassFeature.LENGTH] == pytest.approx(20)
    assert row[PassFeature.CYCLES] == 10
    assert row[PassFeature.RECEIVER_RUN] == pytest.approx(0, abs=0.1)


def test_the_margin_is_negative_only_for_an_opponent_that_reaches_the_ball():
    assert compute_features({2: 12 + 1j})[PassFeature.MARGIN] < 0
    assert compute_features({2: 12 + 15j})[PassFeature.MARGIN] > 0


def test_the_interceptor_is_described_only_if_one_is_near():
    near, far = compute_features({2: 12 + 4j}), compute_features({2: -30 + 30j})
    assert 4 <= near[PassFeature.MARGIN_RUN] < 10
    assert far[PassFeature.MARGIN] == MAX_MARGIN and far[PassFeature.MARGIN_FACING] == 0
    assert np.isfinite(far).all()


def test_an_opponent_beyond_the_first_touch_does_not_lower_the_touch_margin():
    row = compute_features({2: 22 + 1j}, cycles=20)
    assert (
        row[PassFeature.TOUCH_LEAD] > 4
        and row[PassFeature.TOUCH_SPEED] > row[PassFeature.END_SPEED]
    )
    assert row[PassFeature.TOUCH_MARGIN] > row[PassFeature.MARGIN] + 4
