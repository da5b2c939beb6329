"""Drawing a match's heterogeneous player types."""

from dataclasses import dataclass

import numpy as np

from agents.game.params import Params, PlayerType
from learning.errors import InputError

MAX_DRAWS = 1000
NONZERO = ("stamina_inc_max", "player_decay", "dash_power_rate", "kickable_margin", "effort_max")


@dataclass
class PlayerTypeRanges:
    """The server's `player::` options. Each drawn `delta` changes another value by a `factor`."""

    player_decay_delta_min: float = -0.1
    player_decay_delta_max: float = 0.1
    inertia_moment_delta_factor: float = 25.0
    new_dash_power_rate_delta_min: float = -0.0012
    new_dash_power_rate_delta_max: float = 0.0008
    new_stamina_inc_max_delta_factor: float = -6000.0
    kickable_margin_delta_min: float = -0.1
    kickable_margin_delta_max: float = 0.1
    kick_rand_delta_factor: float = 1.0
    extra_stamina_delta_min: float = 0.0
    extra_stamina_delta_max: float = 50.0
    effort_max_delta_factor: float = -0.004
    effort_min_delta_factor: float = -0.004
    catchable_area_l_stretch_min: float = 1.0
    catchable_area_l_stretch_max: float = 1.3
    player_speed_max_min: float = 0.75


def draw_player_types(params: Params, ranges: PlayerTypeRanges, rng: np.random.Generator) -> None:
    """Fill every type in `params` but the first with a variation of the first."""
    types = np.asarray(params.types)
    default = dict(zip(PlayerType.__annotations__, types[0].item(), strict=True))
    for type_id in range(1, len(types)):
        draws = (_draw_type(default, ranges, rng) for _ in range(MAX_DRAWS))
        values = next((draw for draw in draws if _is_valid_type(draw, ranges, params)), None)
        if values is None:
            raise InputError("the options leave no player type with a maximum speed in range")
        # The server sends six digits, and the players should get the exact values.
        types[type_id] = tuple(float(f"{value:g}") for value in values.values())


def _draw_type(
    default: dict[str, float], ranges: PlayerTypeRanges, rng: np.random.Generator
) -> dict[str, float]:
    def draw_value(name: str) -> float:
        low, high = getattr(ranges, f"{name}_min"), getattr(ranges, f"{name}_max")
        return low + (high - low) * rng.random()

    decay, power = draw_value("player_decay_delta"), draw_value("new_dash_power_rate_delta")
    margin, stamina = draw_value("kickable_margin_delta"), draw_value("extra_stamina_delta")
    deltas = {
        "player_decay": decay,
        "inertia_moment": decay * ranges.inertia_moment_delta_factor,
        "dash_power_rate": power,
        "stamina_inc_max": power * ranges.new_stamina_inc_max_delta_factor,
        "kickable_margin": margin,
        "kick_rand": margin * ranges.kick_rand_delta_factor,
        "extra_stamina": stamina,
        "effort_max": stamina * ranges.effort_max_delta_factor,
        "effort_min": stamina * ranges.effort_min_delta_factor,
    }
    values = {name: value + deltas.get(name, 0.0) for name, value in default.items()}
    return values | {"catchable_area_l_stretch": draw_value("catchable_area_l_stretch")}


def _is_valid_type(values: dict[str, float], ranges: PlayerTypeRanges, params: Params) -> bool:
    if min(values.values()) < 0.0 or min(values[name] for name in NONZERO) == 0.0:
        return False
    accel = params.server.maxpower * values["dash_power_rate"] * values["effort_max"]
    drag = 1.0 - values["player_decay"]
    return ranges.player_speed_max_min * drag < accel < values["player_speed_max"] * drag
