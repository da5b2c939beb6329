"""The server's `see`, with quantised or Gaussian distances.

An `offset` is a position in the frame of the face: the observer at 0, looking along +x.
"""

import math

import numpy as np

from agents.game.command import get_view_angle
from agents.game.geometry import (
    Vec,
    dot,
    from_polar,
    get_distance,
    get_heading,
    get_length,
    wrap_angle,
)
from agents.game.percept import SeeMessage, SeenObject, SeenPlayer
from agents.game.pitch import HALF_LENGTH, HALF_WIDTH, LANDMARKS, LINE_NORMALS, NEITHER
from arena.simulator.rng import RandomState, draw_bernoulli, draw_normal
from arena.simulator.rounding import quantize, round_to_six_digits
from arena.simulator.state import Match, SimulatedPlayer, is_pointing
from learning.compiled import compiled

MAX_SEE_DISTANCE = math.hypot(2.0 * HALF_LENGTH, 2.0 * HALF_WIDTH)
FAR_LENGTH = 20.0  # unums and velocities become invisible between these two distances
TOO_FAR_LENGTH = 40.0
ARM_NOISE = 1.25  # standard deviation in degrees, at distance 0
LOG_EPSILON = 1e-10
LINE_OUTWARD = np.exp(1j * np.radians(LINE_NORMALS)).round()


@compiled
def fill_see_message(match: Match, observer: SimulatedPlayer, see: SeeMessage) -> None:
    """Fill `see` with the landmarks, ball, players and lines that `observer` sees."""
    face = from_polar(1.0, observer.body + observer.neck)
    to_face = face.conjugate()
    cone_edge = from_polar(1.0, get_view_angle(observer.view_width) / 2.0)
    focus = from_polar(observer.focus_distance, observer.focus_direction)
    visible_distance = match.params.server.visible_distance
    see.fresh, see.landmark_count, see.player_count = True, 0, 0

    for index in range(len(LANDMARKS)):
        offset = (LANDMARKS[index] - observer.pos) * to_face
        if _is_in_cone(offset, cone_edge):
            landmark = see.landmarks[see.landmark_count]
            landmark.index, landmark.direction = index, quantize(get_heading(offset), 1.0)
            landmark.distance = draw_seen_distance(match, observer, offset, focus, True)
            see.landmark_count += 1

    offset = (match.ball.pos - observer.pos) * to_face
    is_in_cone = _is_in_cone(offset, cone_edge)
    see.has_ball = is_in_cone or get_length(offset) <= visible_distance
    if see.has_ball:
        see.ball.in_cone, vel = is_in_cone, (match.ball.vel - observer.vel) * to_face
        _fill_object(match, observer, see.ball, offset, vel, focus)

    for other in match.players:
        offset = (other.pos - observer.pos) * to_face
        is_in_cone = _is_in_cone(offset, cone_edge)
        is_seen = is_in_cone or dot(offset, offset) <= visible_distance**2
        if is_seen and other.present and other.index != observer.index:
            seen = see.players[see.player_count]
            seen.in_cone, vel = is_in_cone, (other.vel - observer.vel) * to_face
            _fill_object(match, observer, seen, offset, vel, focus)
            _fill_player(match, observer, seen, other)
            see.player_count += 1
    _fill_lines(match, observer.pos, face, see)


@compiled
def _is_in_cone(offset: Vec, cone_edge: Vec) -> bool:
    is_in_angle = abs(offset.imag) * cone_edge.real < offset.real * cone_edge.imag
    return is_in_angle and dot(offset, offset) < MAX_SEE_DISTANCE**2


@compiled
def draw_seen_distance(
    match: Match, observer: SimulatedPlayer, offset: Vec, focus: Vec, is_landmark: bool
) -> float:
    """Return the reported distance to `offset`. Its error grows with the distance from `focus`."""
    distance, focus_distance = get_length(offset), get_distance(offset, focus)
    if observer.gaussian_see:
        player_type = match.params.types[observer.type_id]
        rate, focus_rate = player_type.dist_noise_rate, player_type.focus_dist_noise_rate
        if is_landmark:
            rate = player_type.land_dist_noise_rate
            focus_rate = player_type.land_focus_dist_noise_rate
        deviation = distance * rate + focus_distance * focus_rate
        return round_to_six_digits(max(0.0, distance + deviation * draw_normal(match.rng)))
    step = match.params.server.quantize_step_l if is_landmark else match.params.server.quantize_step
    error = _quantize_distance(distance, step) - distance
    if focus != 0j:
        error = (error + _quantize_distance(focus_distance, step) - focus_distance) / 2.0
    return quantize(max(0.0, distance + error), 10.0)


@compiled
def _quantize_distance(distance: float, step: float) -> float:
    if step <= 0.0:
        return distance
    return math.exp(quantize(math.log(distance + LOG_EPSILON), 1.0 / step))


@compiled
def draw_detail_visibility(rng: RandomState, distance: float) -> bool:
    """Return whether the unum and velocity of an object at `distance` metres are seen."""
    return draw_bernoulli(rng, (TOO_FAR_LENGTH - distance) / (TOO_FAR_LENGTH - FAR_LENGTH))


@compiled
def compute_changes(offset: Vec, vel: Vec, distance: float, gaussian: bool) -> tuple[float, float]:
    """Return the changes per cycle of the seen `distance` and direction, for a relative `vel`."""
    rates = vel * offset.conjugate() * (1.0 / dot(offset, offset))  # radial, tangential; per metre
    if gaussian:
        distance_change = quantize(distance * rates.real, 100.0)
    else:
        distance_change = round_to_six_digits(distance * quantize(rates.real, 50.0))
    return distance_change, quantize(math.degrees(rates.imag), 10.0)


@compiled
def _fill_object(
    match: Match, observer: SimulatedPlayer, seen: SeenObject, offset: Vec, vel: Vec, focus: Vec
) -> None:
    seen.distance = draw_seen_distance(match, observer, offset, focus, False)
    seen.direction = quantize(get_heading(offset), 1.0)
    seen.distance_change = seen.direction_change = math.nan
    if seen.in_cone and draw_detail_visibility(match.rng, seen.distance):
        changes = compute_changes(offset, vel, seen.distance, observer.gaussian_see)
        seen.distance_change, seen.direction_change = changes


@compiled
def _fill_player(
    match: Match, observer: SimulatedPlayer, seen: SeenPlayer, other: SimulatedPlayer
) -> None:
    face = observer.body + observer.neck
    has_detail = not math.isnan(seen.distance_change)
    seen.side = other.side if seen.in_cone else NEITHER
    seen.number = other.unum if has_detail else 0
    seen.goalie = has_detail and other.goalie
    seen.tackling = seen.in_cone and other.tackle_expires > 0
    seen.kicked = seen.in_cone and not seen.tackling and other.kick_cycle == match.cycle - 1
    seen.body = seen.head = seen.arm = math.nan
    if has_detail:
        seen.body = quantize(wrap_angle(other.body - face), 1.0)
        seen.head = quantize(wrap_angle(other.body + other.neck - face), 1.0)
    if seen.in_cone and is_pointing(match, other):
        range_fraction = get_distance(observer.pos, other.pos) / MAX_SEE_DISTANCE
        deviation = ARM_NOISE + (180.0 - ARM_NOISE) * range_fraction**4
        arm = get_heading(other.arm_target - other.pos) + deviation * draw_normal(match.rng)
        seen.arm = quantize(wrap_angle(arm - face), 1.0)


@compiled
def _fill_lines(match: Match, pos: Vec, face: Vec, see: SeeMessage) -> None:
    """A line is seen where the ray from `pos` along the unit vector `face` crosses it."""
    see.line_count = 0
    for index in range(len(LINE_NORMALS)):
        outward = LINE_OUTWARD[index]
        is_goal_line = outward.real != 0.0
        distance = (HALF_LENGTH if is_goal_line else HALF_WIDTH) - dot(pos, outward)
        approach = dot(face, outward)
        if approach == 0.0 or (distance >= 0.0) != (approach > 0.0):
            continue
        crossing = pos + face * (distance / approach)
        if abs(crossing.imag) <= HALF_WIDTH if is_goal_line else abs(crossing.real) <= HALF_LENGTH:
            angle = get_heading(outward * math.copysign(1.0, approach) * face.conjugate())
            line, step = see.lines[see.line_count], match.params.server.quantize_step_l
            line.index = index
            line.direction = quantize(angle - 90.0 if angle > 0.0 else angle + 90.0, 1.0)
            line.distance = quantize(_quantize_distance(distance / approach, step), 10.0)
            see.line_count += 1
