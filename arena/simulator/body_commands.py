"""The body commands, of which a player can give one in each cycle."""

import math

import numpy as np

from agents.game import flags, physics
from agents.game.catch_area import compute_catch_probability, is_in_catch_area
from agents.game.command import BodyCommandType, Command, LegDash
from agents.game.geometry import (
    Vec,
    clamp,
    dot,
    from_polar,
    get_heading,
    get_length,
    rotate_vector,
    scale_to_length,
    wrap_angle,
)
from agents.game.modes import Mode, is_clock_stopped, is_shootout
from arena.simulator.motion import resolve_collisions
from arena.simulator.referee.fouls import is_kickable, judge_tackle
from arena.simulator.referee.offside import judge_missed_touch
from arena.simulator.referee.touch_rules import judge_catch, judge_touch
from arena.simulator.rng import draw_bernoulli, draw_noise_vector, draw_symmetric
from arena.simulator.state import NO_PLAYER, Match, SimulatedPlayer, has_referee
from learning.compiled import compiled

MIN_DASH_COST = 1e-5


@compiled
def execute_body_command(match: Match, player: SimulatedPlayer, command: Command) -> None:
    """Execute `command` if its arguments are finite. A dash is left pending for `execute_dash`."""
    action = command.action
    if player.tackle_expires or player.foul_expires:
        return
    if action == BodyCommandType.DASH:
        left, right = command.left, command.right
        if math.isfinite(left.power + left.direction + right.power + right.direction):
            player.dash_cycle = match.cycle
    elif action == BodyCommandType.MOVE:
        _execute_move(match, player, command.spot * player.side)
    elif action != BodyCommandType.NONE and math.isfinite(command.direction):
        limit = match.params.server.maxmoment
        direction = clamp(command.direction, -limit, limit)
        if action == BodyCommandType.TURN:
            player_type = match.params.types[player.type_id]
            turn_rate = physics.get_turn_rate(player_type, get_length(player.vel))
            _rotate_body(match, player, direction * turn_rate)
            player.counts.turn += 1
        elif action == BodyCommandType.TACKLE:
            _execute_tackle(match, player, direction, command.foul)
        elif action == BodyCommandType.CATCH:
            _execute_catch(match, player, direction)
        elif math.isfinite(command.power):
            _execute_kick(match, player, command.power, direction)


@compiled
def execute_dash(match: Match, player: SimulatedPlayer, left: LegDash, right: LegDash) -> None:
    """Execute a dash. Dashes follow all other commands, and the referee's response to those."""
    server, player_type = match.params.server, match.params.types[player.type_id]
    player.counts.dash += 1
    left_cost = clamp(left.power, 0.0, server.max_dash_power) / 2.0
    right_cost = clamp(right.power, 0.0, server.max_dash_power) / 2.0
    if left_cost + right_cost < MIN_DASH_COST:
        return
    cost = min(left_cost + right_cost, player.stamina.level + player_type.extra_stamina)
    # The server scales the second leg by the first's new cost, so an exhausted player veers.
    left_cost *= cost / (left_cost + right_cost)
    right_cost *= cost / (left_cost + right_cost)
    left_accel = _compute_accel(match, player, 2.0 * left_cost, left.direction)
    right_power = min(2.0 * right_cost, server.max_dash_power)
    right_accel = _compute_accel(match, player, right_power, right.direction)
    player.accel += rotate_vector((left_accel + right_accel) * 0.5, player.body)
    _rotate_body(match, player, physics.compute_leg_rotation(player_type, left_accel, right_accel))
    player.stamina.level = max(0.0, player.stamina.level - cost)


@compiled
def _compute_accel(match: Match, player: SimulatedPlayer, power: float, direction: float) -> Vec:
    """Return one leg's acceleration, with `direction` quantized to `dash_angle_step`."""
    server, player_type = match.params.server, match.params.types[player.type_id]
    direction, step = clamp(direction, -180.0, 180.0), server.dash_angle_step
    direction = step * np.rint(direction / step) if step > 0.0 else direction
    return physics.compute_leg_accel(server, player_type, player.stamina.effort, power, direction)


@compiled
def _rotate_body(match: Match, player: SimulatedPlayer, angle: float) -> None:
    noise = draw_symmetric(match.rng, match.params.server.player_rand)
    player.next_body = wrap_angle(player.body + angle * (1.0 + noise))


@compiled
def _execute_move(match: Match, player: SimulatedPlayer, pos: Vec) -> None:
    if not math.isfinite(get_length(pos)):
        return
    if match.mode == Mode.BEFORE_KICK_OFF or match.mode == Mode.GOAL:
        player.pos = pos
        resolve_collisions(match)
    elif match.mode == Mode.FREE_KICK and match.ball_holder == player.index:
        if player.moves_with_ball != match.params.server.goalie_max_moves:
            player.pos = pos
            player.moves_with_ball += 1
    else:
        return
    player.counts.move += 1


@compiled
def _execute_kick(match: Match, player: SimulatedPlayer, power: float, direction: float) -> None:
    server, player_type = match.params.server, match.params.types[player.type_id]
    player.kick_cycle = match.cycle
    player.state_flags |= flags.KICK
    if is_clock_stopped(match.mode) or not is_kickable(match, player):
        player.state_flags |= flags.KICK_FAULT
        judge_missed_touch(match, player)
        return
    player.counts.kick += 1
    power = clamp(power, -server.maxpower, server.maxpower)
    to_ball = match.ball.pos - player.pos
    kick_rate = physics.compute_kick_rate(server, player_type, to_ball, player.body)
    accel = from_polar(power * kick_rate, player.body + direction)
    loss = physics.compute_kick_loss(server, player_type, to_ball, player.body)
    _push_ball(match, player, accel, power / server.maxpower, loss)


@compiled
def _push_ball(match: Match, player: SimulatedPlayer, accel: Vec, rate: float, loss: float) -> None:
    """Apply `accel` with noise that is proportional to `rate`, and grows with `loss` and speed."""
    server, ball = match.params.server, match.ball
    speed_rate = get_length(ball.vel) / (server.ball_speed_max * server.ball_decay)
    noise = match.params.types[player.type_id].kick_rand * rate * (1.0 + loss + speed_rate / 2.0)
    accel += draw_noise_vector(match.rng, noise)
    ball.accel += accel
    match.ball_holder = NO_PLAYER
    if has_referee(match):
        judge_touch(match, player, get_length(accel), True)


@compiled
def _execute_tackle(match: Match, player: SimulatedPlayer, direction: float, foul: bool) -> None:
    server, to_ball = match.params.server, match.ball.pos - player.pos
    player.counts.tackle += 1
    player.tackle_expires = server.tackle_cycles
    is_deliberate = False  # the `foul` argument counts only against a player with the ball
    for other in match.players:
        if foul and other.side != player.side and is_kickable(match, other):
            is_deliberate = True
    exponent = server.foul_exponent if is_deliberate else server.tackle_exponent
    probability = physics.compute_tackle_probability(server, to_ball, player.body, exponent)
    if probability > 0.0:
        player.state_flags |= flags.TACKLE
    if not draw_bernoulli(match.rng, probability):
        player.state_flags |= flags.TACKLE_FAULT
        if dot(to_ball, from_polar(1.0, player.body)) > 0.0:
            judge_missed_touch(match, player)
    elif not is_clock_stopped(match.mode):
        if is_deliberate:
            player.tackle_expires = 0
        accel = physics.compute_tackle_accel(server, to_ball, player.body, direction)
        _push_ball(match, player, accel, server.tackle_rand_factor, probability / 2.0)
        if has_referee(match):
            judge_tackle(match, player, is_deliberate)


@compiled
def _execute_catch(match: Match, goalie: SimulatedPlayer, direction: float) -> None:
    server, player_type, ball = match.params.server, match.params.types[goalie.type_id], match.ball
    goalie.state_flags |= flags.CATCH | flags.CATCH_FAULT
    is_in_play = match.mode == Mode.PLAY_ON or is_shootout(match.mode)
    if not goalie.goalie or goalie.catch_ban or not is_in_play:
        return
    goalie.catch_ban = server.catch_ban_cycle
    direction = clamp(direction, -server.max_catch_angle, server.max_catch_angle)
    axis, to_ball = from_polar(1.0, goalie.body + direction), ball.pos - goalie.pos
    offset = to_ball * axis.conjugate()
    if not is_in_catch_area(server, player_type, offset):
        return
    goalie.counts.catch += 1
    goalie.moves_with_ball = 0
    probability = server.catch_probability * compute_catch_probability(server, player_type, offset)
    is_caught = draw_bernoulli(match.rng, probability)
    if is_caught:
        goalie.state_flags &= ~flags.CATCH_FAULT
        shift = scale_to_length(to_ball, get_length(to_ball) - ball.size - goalie.size)
        goalie.pos, goalie.vel, goalie.next_body = goalie.pos + shift, 0j, get_heading(shift)
    else:
        ball.accel -= axis * (2.0 * dot(ball.vel, axis))
    if has_referee(match):
        judge_catch(match, goalie, is_caught)
