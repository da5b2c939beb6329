"""Our players' stamina, which `see_global` omits, estimated from their accelerations."""

import math

import numpy as np

from agents.game.geometry import Vec, dot, get_heading, get_length, rotate_vector, wrap_angle
from agents.game.numbering import UNUMS
from agents.game.params import PlayerType, ServerParams
from agents.game.percept import FullStatePlayer
from agents.game.physics import Stamina, get_dash_rate, recover_stamina
from learning.compiled import compiled

# A player is exhausted below either limit.
MIN_RECOVERY = 0.8  # it does not rise again within a half
MIN_ENDURANCE_CYCLES = 700  # at its mean consumption; usable stoppages can be this far apart
CONSUMPTION_FACTOR = 1.05  # turns and collisions hide some dashes
MIN_REMAINING_CYCLES = 50  # for a substitution to be useful


@compiled
def update_stamina(
    stamina: Stamina,
    server: ServerParams,
    player_type: PlayerType,
    before: FullStatePlayer,
    now: FullStatePlayer,
) -> None:
    """Subtract the dash power that explains one cycle's displacement, and apply recovery."""
    displacement = now.pos - before.pos
    accel = displacement - before.vel
    is_noise = get_length(accel) <= server.player_rand * get_length(displacement)
    if not is_noise and dot(displacement, now.vel) > 0.0:  # otherwise a collision or a `move`
        accel = rotate_vector(accel, -before.body)
        # In a dash that turns the body, the two legs differ from the mean by this acceleration.
        offset = math.radians(wrap_angle(now.body - before.body)) * player_type.player_size
        rate = player_type.dash_power_rate * min(stamina.effort, player_type.effort_max)
        first_power = _compute_leg_power(server, accel + offset, rate)
        power = (first_power + _compute_leg_power(server, accel - offset, rate)) / 2.0
        stamina.level = max(0.0, stamina.level - power)
    recover_stamina(server, player_type, stamina)


@compiled
def _compute_leg_power(server: ServerParams, accel: Vec, rate: float) -> float:
    power = get_length(accel) / (rate * get_dash_rate(server, get_heading(accel)))
    return min(power, server.max_dash_power)


@compiled
def reset_stamina(stamina: Stamina, server: ServerParams) -> None:
    """Restore `stamina`, as for a new half or a substitute."""
    stamina.level, stamina.capacity = server.stamina_max, server.stamina_capacity
    stamina.effort, stamina.recovery = 1.0, server.recover_init


def find_exhausted_players(
    stamina: np.ndarray, max_capacity: float, elapsed: int, remaining: int
) -> list[int]:
    """Return the unums to substitute, worst first, after `elapsed` cycles of a half."""
    if remaining < MIN_REMAINING_CYCLES:
        return []
    endurance = np.full(len(stamina), np.inf)
    if max_capacity >= 0.0:  # a negative `stamina_capacity` is unlimited
        consumed = np.maximum(max_capacity - stamina["capacity"], 1.0) * CONSUMPTION_FACTOR
        endurance = (max_capacity - consumed + stamina["level"] / 2.0) * elapsed / consumed
    min_endurance = min(MIN_ENDURANCE_CYCLES, remaining - MIN_REMAINING_CYCLES)
    is_exhausted = (endurance < min_endurance) | (stamina["recovery"] < MIN_RECOVERY)
    order = np.lexsort((endurance, stamina["recovery"]))
    return [UNUMS[index] for index in order if is_exhausted[index]]
