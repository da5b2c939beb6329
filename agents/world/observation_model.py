"""The geometry and the noise of `see`. An `offset` is a position relative to the agent."""

import math

import numpy as np

from agents.game.command import get_view_angle
from agents.game.geometry import Vec, from_polar, get_distance
from agents.game.params import Params
from agents.game.percept import SeenObject
from agents.world.world_model import SECTOR_COUNT, WorldModel
from learning.compiled import compiled

MIN_VARIANCE = 1e-6  # of an exact value; keeps divisors above zero
ROUNDING_VARIANCE = 1.0 / 12.0  # of rounding to an integer
DIRECTION_VARIANCE = ROUNDING_VARIANCE * math.radians(1.0) ** 2  # square radians
DISTANCE_STEP = 0.1  # metres; the last rounding of quantised vision
GATE_SIGMAS = 3.0  # standard deviations beyond which an observation contradicts the estimate
SECTOR_WIDTH = 360.0 / SECTOR_COUNT

_UNIT_VECTORS = np.exp(1j * np.radians(np.arange(360)))


@compiled
def get_unit_vector(degrees: float) -> Vec:
    """Look up the unit vector of an integer angle, as the server reports directions."""
    return complex(_UNIT_VECTORS[int(degrees) % 360])


@compiled
def get_ray(world: WorldModel, direction: float) -> Vec:
    """Return the unit vector of a seen `direction`, in the team's frame."""
    return world.view_state.facing * get_unit_vector(direction)


@compiled
def update_view_state(world: WorldModel) -> None:
    """Derive the face direction and the focus point from `world.me`."""
    state, face = world.view_state, world.me.body + world.me.neck
    state.face, state.facing = face, from_polar(1.0, face)
    state.focus_offset = get_ray(world, world.me.focus_direction) * world.me.focus_distance


@compiled
def mark_seen_sectors(world: WorldModel) -> None:
    """Record that the sectors in the view cone are seen in this cycle."""
    width = get_view_angle(world.me.view_width)
    first = round((world.view_state.face - 0.5 * width) / SECTOR_WIDTH)
    for sector in range(first, first + int(width / SECTOR_WIDTH)):
        world.view_state.last_seen_cycles[sector % SECTOR_COUNT] = world.cycle


@compiled
def compute_radial_variance(
    world: WorldModel, params: Params, offset: Vec, distance: float, is_landmark: bool
) -> float:
    """Return the variance of the reported `distance` of an object at `offset`."""
    defocus, observer = get_distance(offset, world.view_state.focus_offset), world.me.player_type
    if not world.view_state.is_gaussian:
        step = params.server.quantize_step_l if is_landmark else params.server.quantize_step
        return ROUNDING_VARIANCE * ((0.5 * step * (distance + defocus)) ** 2 + DISTANCE_STEP**2)
    rate, focus_rate = observer.dist_noise_rate, observer.focus_dist_noise_rate
    if is_landmark:
        rate, focus_rate = observer.land_dist_noise_rate, observer.land_focus_dist_noise_rate
    error = rate * distance + focus_rate * defocus
    return error * error + MIN_VARIANCE


@compiled
def compute_lateral_variance(world: WorldModel, distance: float) -> float:
    """Return the variance of an object's position across the line of sight."""
    face_variance = world.me.body_variance * math.radians(1.0) ** 2
    return distance * distance * (DIRECTION_VARIANCE + face_variance) + MIN_VARIANCE


@compiled
def compute_motion_rate(seen: SeenObject) -> Vec:
    """Return the relative velocity along and across the line of sight, per metre of distance."""
    radial_rate = seen.distance_change / max(seen.distance, DISTANCE_STEP)
    return complex(radial_rate, math.radians(seen.direction_change))


@compiled
def compute_cone_depth(world: WorldModel, offset: Vec) -> tuple[float, Vec]:
    """Return how far `offset` is inside the view cone, and the nearer edge's outward normal."""
    local_offset = offset * world.view_state.facing.conjugate()
    edge = get_unit_vector(0.5 * get_view_angle(world.me.view_width))
    depth = local_offset.real * edge.imag - abs(local_offset.imag) * edge.real
    normal = complex(-edge.imag, math.copysign(edge.real, local_offset.imag))
    return depth, normal * world.view_state.facing
