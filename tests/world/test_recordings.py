"""The world model against rcssserver's `fullstate`, which the player does not get.

The recorded players turn their necks at random, so these errors exceed those of a match.
"""

import functools

import pytest

from agents.game.modes import Mode
from agents.game.numbering import get_player_index
from arena.bench.world import ErrorAccumulator, ErrorMetric, add_errors, get_mean_error
from learning.records import allocate_record
from tests.world.replay import replay_traffic

for_each_vision_model = pytest.mark.parametrize(
    "client", ["left", "right"], ids=["quantised", "gaussian"]
)
MAX_ERRORS = {
    ErrorMetric.OWN_POSITION: 0.03,
    ErrorMetric.OWN_VELOCITY: 0.005,
    ErrorMetric.FACING: 0.2,
    ErrorMetric.BALL_FAR: 0.5,
    ErrorMetric.BALL_FAR_VELOCITY: 0.17,
    ErrorMetric.PLAYER_SEEN: 0.7,
    ErrorMetric.PLAYER_NEAR: 3.0,
    ErrorMetric.PLAYER_MEDIUM: 4.2,
}


@functools.cache
def measure_errors(client: str, uses_fullstate: bool = False) -> ErrorAccumulator:
    errors = allocate_record(ErrorAccumulator)
    for world, percept in replay_traffic(client, uses_fullstate):
        add_errors(errors, world, percept.full, percept.side)
    return errors


@for_each_vision_model
@pytest.mark.parametrize("metric", MAX_ERRORS, ids=lambda metric: metric.name.lower())
def test_mean_error(client, metric):
    assert measure_errors(client).counts[metric] > 400
    assert 0.0 < get_mean_error(measure_errors(client), metric) < MAX_ERRORS[metric]


def test_full_state_replaces_every_estimate():
    assert (
        max(get_mean_error(measure_errors("right", True), metric) for metric in MAX_ERRORS) < 1e-6
    )


@for_each_vision_model
def test_a_seen_ball_has_a_small_error(client):
    position_errors, velocity_errors = [], []
    for world, percept in replay_traffic(client):
        if world.referee.mode != Mode.PLAY_ON or not percept.sight.fresh:
            continue
        truth, side = percept.full, percept.side
        offset = (truth.ball_pos - truth.players[get_player_index(side, 11)].pos) * side
        if percept.sight.has_ball and abs(offset) < 3.0:
            position_errors.append(abs(world.ball.pos - world.me.pos - offset))
        if percept.sight.has_ball and percept.sight.ball.in_cone and abs(offset) < 20.0:
            velocity_errors.append(abs(world.ball.vel - truth.ball_vel * side))
    assert len(position_errors) > 5
    assert sum(position_errors) / len(position_errors) < 0.08
    assert sum(velocity_errors) / len(velocity_errors) < (0.03 if client == "right" else 0.08)


@for_each_vision_model
def test_recovery_and_neck_are_simulated(client):
    for world, percept in replay_traffic(client):
        if world.referee.mode == Mode.PLAY_ON:
            truth = percept.full.players[get_player_index(percept.side, 11)]
            assert world.me.stamina.recovery == pytest.approx(truth.stamina.recovery, abs=0.011)
            assert world.me.neck == pytest.approx(truth.neck, abs=1.0)
