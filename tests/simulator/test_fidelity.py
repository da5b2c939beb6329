"""The simulator against recordings of rcssserver 19. `record.py` plays the scripted ones.

`helios` is the first 250 cycles of helios-base against itself, with the options in NOISE_OFF.
"""

import itertools
import math
import re
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from agents.game.flags import CATCH, CATCH_FAULT, KICK, TACKLE, TACKLE_FAULT
from agents.game.pitch import LANDMARKS, LEFT, RIGHT
from agents.protocol.inbox import Inbox
from arena.fidelity.log_reader import RecordedMatch
from arena.fidelity.replay import LogReplay
from arena.simulator.game import Game, Lineup
from arena.simulator.serialization import format_parameter_messages
from arena.simulator.settings import SimulatorSettings
from arena.simulator.vision import fill_see_message
from learning.errors import InputError
from tests.traffic import TEAM_NAMES, load_traffic

RECORDINGS = Path(__file__).parent / "recordings"
SIGNIFICANCE_LEVEL = 0.001


def load_recording(name):
    return RecordedMatch(RECORDINGS / f"{name}.rcg.gz")


@pytest.mark.parametrize(
    ("name", "expected_messages"),
    [
        ("helios", "kick_off_l play_on"),
        (
            "laws",
            "kick_in corner_kick goal_kick goal_l drop_ball offside_l offside_r goalie_catch_ball"
            " back_pass catch_fault free_kick_fault indirect_free_kick foul_charge yellow_card"
            " red_card illegal_defense",
        ),
        ("shoot_out", "time_extended penalty_score penalty_miss penalty_foul time_over"),
    ],
)
def test_each_step_without_noise_gives_the_logged_state_and_messages(name, expected_messages):
    real = load_recording(name)
    steps = list(LogReplay(real).iterate_steps())
    assert len(steps) > 200
    determinate = [step for step in steps if not step.is_indeterminate]
    assert len(determinate) > 0.98 * len(steps)
    assert [
        (step.game_time, step.compute_errors())
        for step in determinate
        if not step.is_within_tolerance()
    ] == []
    for prefix in expected_messages.split():
        assert any(message.startswith(prefix) for _, message in real.referee_messages)


def test_the_replay_detects_different_physics_and_rules():
    slower = load_recording("helios")
    slower.options["server::ball_decay"] = "0.939"
    assert not all(step.is_within_tolerance() for step in LogReplay(slower).iterate_steps())
    shorter_wait = load_recording("laws")
    shorter_wait.options["server::drop_ball_time"] = "99"
    with pytest.raises(InputError, match="drop_ball"):
        list(LogReplay(shorter_wait).iterate_steps())


def test_clients_get_the_parameters_of_rcssserver():
    real = load_recording("noise")
    settings = SimulatorSettings(real.options)
    game = Game(Lineup(0), Lineup(0), 0, settings)
    server, player, default_type, *_ = format_parameter_messages(settings, game.match.params)
    received = [text.rstrip(b"\0").decode() for text in load_traffic("left")[0].received[1:4]]
    names = [re.findall(r"\((\w+) ", text) for text in (server, player, *received[:2])]
    assert names[:2] == names[2:]
    assert default_type == received[2]
    defaults = SimulatorSettings({}).get_published_values("server")
    changed = {
        name
        for name, value in settings.get_published_values("server").items()
        if value != defaults[name]
    }
    assert changed == {"coach", "half_time", "synch_mode", "game_log_fixed", "text_log_fixed"}


@pytest.fixture(scope="module")
def noisy_steps():
    return list(LogReplay(load_recording("noise"), as_logged=False).iterate_steps())


def find_trials(steps, player_index, flag):
    """Return the steps in which `flag` became set for the player."""
    return [
        step
        for before, step in itertools.pairwise(steps)
        if step.logged.state[player_index] & flag and not before.logged.state[player_index] & flag
    ]


def assert_same_distribution(steps, measure):
    ours, theirs = (
        [measure(getattr(step, source)) for step in steps] for source in ("simulated", "logged")
    )
    assert len(steps) >= 100
    assert np.std(theirs) > 0
    assert stats.ks_2samp(ours, theirs).pvalue > SIGNIFICANCE_LEVEL
    assert np.std(ours) == pytest.approx(np.std(theirs), rel=0.25)


def test_noise_of_kicks_turns_and_motion_has_the_same_distribution(noisy_steps):
    kicks = find_trials(noisy_steps, 1, KICK)
    assert_same_distribution(kicks, lambda frame: frame.ball_pos.real)
    assert_same_distribution(kicks, lambda frame: frame.ball_pos.imag)
    # Each trial begins with a ball and a player that coast, two and three steps before the kick.
    at_kicks = [index for index, step in enumerate(noisy_steps) if step.logged.state[1] & KICK][1:]
    rolls, turns = ([noisy_steps[index - lag] for index in at_kicks] for lag in (3, 2))
    assert_same_distribution(turns, lambda frame: frame.body[2])
    assert_same_distribution(rolls, lambda frame: abs(frame.ball_pos - 2))
    assert_same_distribution(rolls, lambda frame: frame.ball_pos.imag)
    assert_same_distribution(rolls, lambda frame: abs(frame.pos[2] - (0.4 - 20j)))


@pytest.mark.parametrize(
    ("player_index", "flag", "fault"), [(12, TACKLE, TACKLE_FAULT), (11, CATCH, CATCH_FAULT)]
)
def test_tackles_and_catches_succeed_as_often(noisy_steps, player_index, flag, fault):
    steps = find_trials(noisy_steps, player_index, flag)
    ours = sum(not step.simulated.state[player_index] & fault for step in steps)
    theirs = sum(not step.logged.state[player_index] & fault for step in steps)
    assert 0.25 * len(steps) < theirs < 0.75 * len(steps)
    table = [[ours, len(steps) - ours], [theirs, len(steps) - theirs]]
    assert stats.fisher_exact(table).pvalue > SIGNIFICANCE_LEVEL


def iterate_see_pairs(client, side):
    """Yield rcssserver's see messages, each with the simulator's for the same true state."""
    inbox, game = Inbox(TEAM_NAMES[client]), Game(Lineup(), Lineup(), seed=1)
    received, player_index = inbox.percepts[0], 10 if side == LEFT else 21
    players, observer = np.asarray(game.match.players), game.match.players[player_index]
    for cycle in load_traffic(client):
        received.sight.fresh = received.full.fresh = False
        for datagram in cycle.received:
            inbox.take(datagram)
        if received.sight.fresh and received.full.fresh:
            for name in ("present", "goalie", "pos", "vel", "body", "neck"):
                players[name] = received.full.players[name]
            game.match.ball.pos, game.match.ball.vel = (
                received.full.ball_pos,
                received.full.ball_vel,
            )
            observer.view_width, observer.gaussian_see = (
                received.body.view_width,
                received.gaussian_see,
            )
            observer.focus_distance = received.body.focus_distance
            observer.focus_direction = received.body.focus_direction
            fill_see_message(game.match, observer, game.percepts[player_index].sight)
            yield received.sight, game.percepts[player_index].sight, game.match


def list_seen_objects(see):
    """Return distances and directions in an order that both servers share, and the movers."""
    landmarks = np.sort(see.landmarks[: see.landmark_count], order="index")
    movers = [*([see.ball] if see.has_ball else []), *see.players[: see.player_count]]
    objects = [*landmarks, *movers, *see.lines[: see.line_count]]
    return [(seen.distance, seen.direction) for seen in objects], movers


def test_quantised_vision_equals_that_of_rcssserver():
    same, motion, details = [], [], []
    for theirs, ours, _ in iterate_see_pairs("left", LEFT):
        (their_rows, their_movers), (our_rows, our_movers) = (
            list_seen_objects(theirs),
            list_seen_objects(ours),
        )
        if len(their_rows) != len(our_rows):
            same.append(False)
            continue
        same += [a == b for a, b in zip(their_rows, our_rows, strict=True)]
        for pair in zip(their_movers, our_movers, strict=True):
            details.append([not math.isnan(seen.distance_change) for seen in pair])
            if all(details[-1]):
                a, b = ((seen.distance_change, seen.direction_change) for seen in pair)
                motion.append(a == pytest.approx(b))
    # The true state is sent with six digits, so a few values fall on the other side of a step.
    assert len(same) > 3000 and np.mean(same) > 0.995
    assert len(motion) > 500 and np.mean(motion) > 0.99
    their_fraction, our_fraction = np.mean(details, axis=0)
    assert our_fraction == pytest.approx(their_fraction, abs=0.03)


def test_gaussian_vision_has_the_errors_of_rcssserver():
    errors = {"landmarks": ([], []), "ball": ([], [])}
    for *pair, match in iterate_see_pairs("right", RIGHT):
        observer = match.players[21]
        for see, landmarks, balls in zip(pair, errors["landmarks"], errors["ball"], strict=True):
            seen = see.landmarks[: see.landmark_count]
            landmarks += list(seen["distance"] / abs(LANDMARKS[seen["index"]] - observer.pos))
            if see.has_ball and observer.gaussian_see:
                balls.append(see.ball.distance / abs(match.ball.pos - observer.pos))
    for (theirs, ours), tolerance in zip(errors.values(), (0.05, 0.25), strict=True):
        assert len(theirs) > 150
        assert stats.ks_2samp(theirs, ours).pvalue > SIGNIFICANCE_LEVEL
        assert stats.iqr(ours) == pytest.approx(stats.iqr(theirs), rel=tolerance)
