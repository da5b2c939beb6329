import statistics

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agents.game.command import Command
from agents.game.geometry import from_polar, wrap_angle
from agents.game.params import ServerParams
from agents.game.physics import compute_kick_rate, compute_leg_accel, compute_leg_rotation
from agents.player.team import load_team
from agents.skills.low.ball_commands import (
    compute_max_kick_accel,
    compute_max_kick_speed,
    kick_ball,
)
from agents.skills.low.movement import dash_with_turn
from agents.world.world_model import WorldModel
from arena.bench import skills
from learning.records import allocate_record

SERVER = allocate_record(ServerParams)
seeded_settings = settings(derandomize=True, deadline=None, max_examples=60)
angles = st.floats(-180, 180)


@seeded_settings
@given(st.floats(-95, 95).filter(lambda angle: abs(angle) >= 2))
def test_a_two_legged_dash_turns_by_the_angle_and_accelerates(angle):
    player, command = allocate_record(WorldModel).me, allocate_record(Command)
    dash_with_turn(SERVER, player, 100.0, angle, command)
    legs = command.left, command.right
    left, right = (
        compute_leg_accel(SERVER, player.player_type, 1.0, leg.power, leg.direction) for leg in legs
    )
    assert compute_leg_rotation(player.player_type, left, right) == pytest.approx(angle, abs=4)
    assert ((left + right) / from_polar(1.0, angle)).real > 0


@seeded_settings
@given(angles, st.floats(0.4, 1.05), angles, st.floats(0, 1.3), angles)
def test_a_kick_reaches_the_computed_maximum_speed(
    bearing, distance, ball_heading, speed, direction
):
    world, command = allocate_record(WorldModel), allocate_record(Command)
    world.ball.pos, world.ball.vel = from_polar(distance, bearing), from_polar(speed, ball_heading)
    unit_vector = from_polar(1.0, direction)
    max_accel = compute_max_kick_accel(world, SERVER, world.ball.pos)
    expected_vel = unit_vector * compute_max_kick_speed(
        SERVER, world.ball.vel, max_accel, unit_vector
    )
    kick_ball(world, SERVER, expected_vel, command)
    rate = compute_kick_rate(SERVER, world.me.player_type, world.ball.pos, 0.0)
    assert world.ball.vel + from_polar(command.power * rate, command.direction) == pytest.approx(
        expected_vel
    )
    assert command.direction == pytest.approx(wrap_angle(command.direction))


@pytest.mark.parametrize(
    ("run_episode", "low", "high"),
    [
        (skills.run_interception, 5, 16),
        (skills.run_dribble, 0.7, 1.05),
        (skills.run_one_on_one, 0.8, 1.0),
        (skills.run_save, 0.6, 1.0),
    ],
)
def test_skill_scenario_means(run_episode, low, high):
    team = load_team()
    assert low <= statistics.fmean(run_episode(team, seed) for seed in range(20)) <= high
