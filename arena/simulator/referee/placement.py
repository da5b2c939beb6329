"""Moving players to the positions that the rules allow."""

import math

from agents.game.geometry import Vec, clamp, get_distance, get_length, scale_to_length
from agents.game.modes import Mode, is_foul
from agents.game.pitch import (
    FLAG_MARGIN,
    HALF_LENGTH,
    HALF_WIDTH,
    PENALTY_AREA_HALF_WIDTH,
    PENALTY_AREA_X,
    RESTART_CLEARANCE,
)
from arena.simulator.motion import MAX_COLLISION_ITERATIONS, resolve_collisions
from arena.simulator.referee import areas
from arena.simulator.rng import draw_symmetric, draw_uniform
from arena.simulator.state import Match, SimulatedPlayer
from learning.compiled import compiled

BOUNDARY_X = HALF_LENGTH + FLAG_MARGIN
BOUNDARY_Y = HALF_WIDTH + FLAG_MARGIN
CLEARANCE_EPSILON = 1e-5
OFFSIDE_CLEARANCE = 2.5


@compiled
def project_onto_circle(pos: Vec, centre: Vec, radius: float) -> Vec:
    """Return the point at `radius` from `centre` that is nearest to `pos`."""
    return centre + scale_to_length(pos - centre, radius)


@compiled
def clear_players_from_ball(match: Match) -> None:
    """Move all but the side that takes the restart away from the ball."""
    match.restart.must_clear = False
    mode, ball = match.mode, match.ball.pos
    is_close = mode == Mode.BACK_PASS or mode == Mode.ILLEGAL_DEFENSE
    is_close = is_close or (is_foul(mode) and areas.is_ball_in_penalty_area(match, match.side))
    clearance = areas.GOAL_AREA_LENGTH if is_close else RESTART_CLEARANCE
    allows_goal_line = is_foul(mode) or mode == Mode.BACK_PASS or mode == Mode.INDIRECT_FREE_KICK
    for _ in range(MAX_COLLISION_ITERATIONS):
        has_moved = False
        for player in match.players:
            is_on_goal_line = allows_goal_line and abs(player.pos.real) >= HALF_LENGTH
            if not player.present or player.side == match.restart.taker_side or is_on_goal_line:
                continue
            if get_distance(player.pos, ball) <= clearance + player.size:
                player.pos = _find_clear_pos(player, ball, clearance, allows_goal_line)
                player.vel = player.accel = 0j
                has_moved = True
        if not has_moved:
            return
        resolve_collisions(match)


@compiled
def _find_clear_pos(
    player: SimulatedPlayer, ball: Vec, clearance: float, allows_goal_line: bool
) -> Vec:
    """Return the nearest clear position inside the boundary, or on the goal line if allowed."""
    radius = clearance + player.size
    offset = scale_to_length(player.pos - ball, radius + CLEARANCE_EPSILON)
    is_corner = abs(ball.real) > BOUNDARY_X - clearance and abs(ball.imag) > BOUNDARY_Y - clearance
    pos = ball + offset
    if is_corner and abs(pos.real) > HALF_LENGTH and abs(pos.imag) > HALF_WIDTH:
        offset = -offset
    x, y = (ball + offset).real, (ball + offset).imag
    if allows_goal_line and abs(x) > HALF_LENGTH:
        x = areas.get_sign(x) * HALF_LENGTH
        y = ball.imag + offset.imag / offset.real * (x - ball.real)
    if abs(x) > BOUNDARY_X:
        x = areas.get_sign(x) * BOUNDARY_X
        y = ball.imag + math.copysign(_compute_half_chord(radius, x - ball.real), y - ball.imag)
    if abs(y) > BOUNDARY_Y:
        y = areas.get_sign(y) * BOUNDARY_Y
        x = ball.real + math.copysign(_compute_half_chord(radius, y - ball.imag), x - ball.real)
    return 2.0 * ball - complex(x, y) if abs(x) > BOUNDARY_X else complex(x, y)


@compiled
def _compute_half_chord(radius: float, centre_distance: float) -> float:
    return math.sqrt(max(0.0, radius**2 - centre_distance**2)) + CLEARANCE_EPSILON


@compiled
def place_in_own_halves(match: Match) -> None:
    """Move players into their own half, and the defending side out of the centre circle."""
    keeps_y = match.rules.forbid_kick_off_offside and match.mode == Mode.KICK_OFF
    for player in match.players:
        if not player.present:
            continue
        if player.pos.real * player.side > 0.0:
            if keeps_y:
                player.pos = complex(-player.side * player.size, player.pos.imag)
            else:
                x = -player.side * HALF_LENGTH * draw_uniform(match.rng)
                player.pos = complex(x, draw_symmetric(match.rng, HALF_WIDTH))
        radius = RESTART_CLEARANCE + player.size
        if player.side != match.restart.taker_side and get_length(player.pos) <= radius:
            player.pos = scale_to_length(player.pos, radius)


@compiled
def clear_penalty_area(match: Match) -> None:
    """Move the opponents out of the penalty area for a goal kick."""
    side = match.side
    for player in match.players:
        if player.side == side or not areas.is_in_penalty_area(side, player.pos, player.size):
            continue
        depth, y = -side * player.pos.real, player.pos.imag
        front, edge = PENALTY_AREA_X - player.size, PENALTY_AREA_HALF_WIDTH + player.size
        is_edge_nearest = min(depth - front, HALF_LENGTH + player.size - depth) >= edge - abs(y)
        if is_edge_nearest:
            y = areas.get_sign(y) * edge
        if not is_edge_nearest or depth >= HALF_LENGTH:
            depth = front
        player.pos = complex(-side * depth, y)


@compiled
def place_behind_offside_line(match: Match) -> None:
    """Move the offending side onto the pitch, behind the position of its offside."""
    side, pos = match.side, match.offside.offence_pos
    for player in match.players:
        if not player.present or player.side != side:
            continue
        if get_distance(player.pos, pos) <= OFFSIDE_CLEARANCE:
            player.pos = project_onto_circle(player.pos, pos, OFFSIDE_CLEARANCE)
        depth, line = side * player.pos.real, side * pos.real
        if not -HALF_LENGTH <= depth <= line or abs(player.pos.imag) > HALF_WIDTH:
            nearer_line = line if abs(depth - line) < abs(depth + HALF_LENGTH) else -HALF_LENGTH
            x = side * (nearer_line - match.rules.offside_kick_margin)
            player.pos = complex(x, clamp(player.pos.imag, -HALF_WIDTH, HALF_WIDTH))
