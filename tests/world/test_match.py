"""All players' world models in an embedded match, with the team's view control and messages."""

import numpy as np
import pytest

from agents.game.pitch import LEFT, TEAM_SIZE
from agents.player.memory import MEMORY_DTYPE
from arena.bench.world import ErrorMetric, create_game, get_mean_error, measure_errors

MAX_ERRORS = {
    ErrorMetric.OWN_POSITION: 0.03,
    ErrorMetric.FACING: 0.1,
    ErrorMetric.BALL_KICKABLE: 0.025,
    ErrorMetric.BALL_KICKABLE_VELOCITY: 0.03,
    ErrorMetric.BALL_NEAR: 0.2,
    ErrorMetric.BALL_FAR: 0.4,
    ErrorMetric.BALL_LOST: 0.01,
    ErrorMetric.HOLDER_OPPONENT_NEAR: 0.6,
    ErrorMetric.HOLDER_TEAMMATE: 1.3,
}


@pytest.mark.parametrize("gaussian_see", [True, False])
def test_mean_errors(gaussian_see):
    errors = measure_errors(create_game(1, gaussian_see), 1200)
    max_errors = MAX_ERRORS if gaussian_see else MAX_ERRORS | {ErrorMetric.BALL_KICKABLE: 0.05}
    means = {metric: get_mean_error(errors, metric) for metric in max_errors}
    assert {
        metric.name: mean for metric, mean in means.items() if not mean < max_errors[metric]
    } == {}


def test_receivers_hear_a_pass_announcement_in_the_next_cycle():
    game = create_game(1)
    passes = game.memories[LEFT].view(MEMORY_DTYPE)[:, 0]["mind"]["world"]["announced_pass"]
    heard, receivers = [], []
    for _ in range(2000):
        game.run(1)
        heard += [passes["age"][receiver - 1] == 0 for receiver in receivers]
        is_passer = (passes["age"] == 0) & (passes["passer"] == np.arange(1, TEAM_SIZE + 1))
        receivers = list(passes["receiver"][is_passer])
    assert len(heard) > 10
    assert np.mean(heard) > 0.9
