"""The agent's position and body direction: dead reckoning, corrected by lines and landmarks."""

import math

from agents.game.geometry import (
    Vec,
    from_polar,
    get_heading,
    get_length,
    get_squared_length,
    wrap_angle,
)
from agents.game.modes import Mode
from agents.game.params import Params
from agents.game.percept import Percept, SeeMessage, SenseBody
from agents.game.pitch import LANDMARKS, LINE_NORMALS
from agents.world import observation_model as vision
from agents.world.observation_model import DIRECTION_VARIANCE, GATE_SIGMAS, get_ray, get_unit_vector
from agents.world.sense_body_update import untruncate_angle
from agents.world.world_model import UNKNOWN_VARIANCE, WorldModel
from learning.compiled import compiled

STEP_VARIANCE = 0.008**2  # speed is reported in steps of 0.01
COLLISION_VARIANCE = 0.2**2
COLLISION_STEP_FACTOR = -10.0  # the server multiplies the velocity by -0.1 in a collision
STOPPAGE_VARIANCE = 0.05**2  # the referee moves players away from a restart
MIN_LATERAL_VARIANCE = 1e-4  # bounds the weight of a very near landmark
PAIR_VARIANCE = 2.0**2  # square degrees, of a face direction from two landmarks
SQUARE_RADIAN = math.degrees(1.0) ** 2
JUMP_MARGIN = 0.2  # metres by which one landmark must contradict the prediction, beyond its error
JUMP_MARGIN_RATE = 0.012  # added for each metre to the landmark, for the noise of `see`


@compiled
def localize_self(world: WorldModel, params: Params, percept: Percept) -> None:
    """Update `pos`, `vel` and `body` of the agent, and the view state."""
    see = percept.sight
    world.me.pos_correction = 0j
    if see.fresh:
        _correct_body_direction(world, see)
    _predict_position(world, percept.body)
    vision.update_view_state(world)
    if see.fresh and see.landmark_count > 0:
        _detect_jump(world, see)
        _fit_landmarks(world, params, see)
        vision.update_view_state(world)
        world.me.is_known, world.me.age = True, 0


@compiled
def _correct_body_direction(world: WorldModel, see: SeeMessage) -> None:
    """Make the error small enough for the fit to landmarks to be linear."""
    player = world.me
    if see.line_count > 0:
        face, variance = _estimate_face_from_line(see), vision.ROUNDING_VARIANCE
    elif see.landmark_count > 1:
        face, variance = _estimate_face_from_pair(see), PAIR_VARIANCE
    else:
        return
    error = wrap_angle(face + (0.0 if world.frame_sign > 0 else 180.0) - player.neck - player.body)
    if error * error > GATE_SIGMAS**2 * (player.body_variance + variance):
        player.body_variance = UNKNOWN_VARIANCE
    gain = player.body_variance / (player.body_variance + variance)
    player.body, player.body_age = wrap_angle(player.body + gain * error), 0
    player.body_variance *= 1.0 - gain


@compiled
def _estimate_face_from_line(see: SeeMessage) -> float:
    """Use the farthest line: from outside the pitch two are in view, and it is seen from inside."""
    line = see.lines[0]
    for other in see.lines[1 : see.line_count]:
        if other.distance > line.distance:
            line = other
    return LINE_NORMALS[line.index] - line.direction + (-90.0 if line.direction < 0 else 90.0)


@compiled
def _estimate_face_from_pair(see: SeeMessage) -> float:
    """Use the first landmark and the one farthest from it."""
    first = see.landmarks[0]
    origin = get_unit_vector(first.direction) * first.distance
    seen_baseline, true_baseline = 0j, 0j
    for landmark in see.landmarks[1 : see.landmark_count]:
        baseline = get_unit_vector(landmark.direction) * landmark.distance - origin
        if get_squared_length(baseline) > get_squared_length(seen_baseline):
            seen_baseline = baseline
            true_baseline = LANDMARKS[landmark.index] - LANDMARKS[first.index]
    return get_heading(true_baseline * seen_baseline.conjugate())


@compiled
def _predict_position(world: WorldModel, sense: SenseBody) -> None:
    """The sensed velocity is the last displacement, including its noise, times the decay."""
    player = world.me
    direction = player.body + player.neck + untruncate_angle(sense.speed_direction)
    player.vel = from_polar(sense.speed, direction)
    step = player.vel / player.player_type.player_decay
    if sense.hit_ball or sense.hit_player or sense.hit_post:
        step *= COLLISION_STEP_FACTOR
        player.pos_variance += COLLISION_VARIANCE
    if world.referee.mode != Mode.PLAY_ON:
        player.pos_variance += STOPPAGE_VARIANCE
    player.pos += step
    lateral_variance = get_squared_length(step) * player.body_variance / SQUARE_RADIAN
    player.pos_variance += STEP_VARIANCE + lateral_variance


@compiled
def _detect_jump(world: WorldModel, see: SeeMessage) -> None:
    """Drop the prior if the nearest landmark shows that referee or trainer has moved the agent."""
    player, nearest = world.me, see.landmarks[0]
    for landmark in see.landmarks[1 : see.landmark_count]:
        if landmark.distance < nearest.distance:
            nearest = landmark
    offset = get_ray(world, nearest.direction) * nearest.distance
    pos = LANDMARKS[nearest.index] * world.frame_sign - offset
    angle_error = GATE_SIGMAS * math.sqrt(player.body_variance / SQUARE_RADIAN)
    margin = JUMP_MARGIN + nearest.distance * (JUMP_MARGIN_RATE + angle_error)
    if get_length(pos - player.pos) > margin + GATE_SIGMAS * math.sqrt(player.pos_variance):
        player.pos_variance = UNKNOWN_VARIANCE


@compiled
def _fit_landmarks(world: WorldModel, params: Params, see: SeeMessage) -> None:
    """Solve weighted least squares for a shift and a small turn, with the prediction as prior.

    In the normal equations the shift's symmetric 2x2 matrix maps v to `even * v + odd * conj(v)`.
    """
    player = world.me
    even, odd, shift_rhs = 1.0 / player.pos_variance, 0j, 0j
    turn_weight, turn_rhs, coupling = SQUARE_RADIAN / player.body_variance, 0.0, 0j
    for landmark in see.landmarks[: see.landmark_count]:
        ray, distance = get_ray(world, landmark.direction), landmark.distance
        offset = LANDMARKS[landmark.index] * world.frame_sign - player.pos
        error = offset * ray.conjugate() - distance
        radial = 1.0 / vision.compute_radial_variance(world, params, ray * distance, distance, True)
        lateral = 1.0 / (distance * distance * DIRECTION_VARIANCE + MIN_LATERAL_VARIANCE)
        even += 0.5 * (radial + lateral)
        odd += 0.5 * (radial - lateral) * ray * ray
        shift_rhs += complex(radial * error.real, lateral * error.imag) * ray
        turn_weight += lateral * distance * distance
        turn_rhs += lateral * distance * error.imag
        coupling += lateral * distance * ray * 1j

    # Eliminate the turn, then solve for the shift.
    even -= 0.5 * get_squared_length(coupling) / turn_weight
    odd -= coupling * coupling * (0.5 / turn_weight)
    shift_rhs -= coupling * (turn_rhs / turn_weight)
    shift = _solve_shift(even, odd, shift_rhs)
    turn = (turn_rhs - (coupling.conjugate() * shift).real) / turn_weight
    coupled_variance = (coupling.conjugate() * _solve_shift(even, odd, coupling)).real

    player.pos += shift
    player.pos_correction = shift if player.pos_variance < UNKNOWN_VARIANCE else 0j
    player.pos_variance = even / (even * even - get_squared_length(odd))
    player.body = wrap_angle(player.body + math.degrees(turn))
    player.body_variance = SQUARE_RADIAN * (1.0 + coupled_variance / turn_weight) / turn_weight


@compiled
def _solve_shift(even: float, odd: Vec, rhs: Vec) -> Vec:
    return (even * rhs - odd * rhs.conjugate()) * (1.0 / (even * even - get_squared_length(odd)))
