"""Spending stamina by urgency, and never so much that recovery decays."""

from agents.game.geometry import clamp
from agents.game.params import ServerParams
from agents.strategy.models.tactic_parameters import Tactics
from agents.world.world_model import SelfObject, WorldModel
from learning.compiled import compiled

CYCLES_PER_SECOND = 10
STAMINA_MARGIN = 150.0  # kept above the level at which recovery and effort decay
DASH_OVERDRAFT = 100.0  # of that margin, which one dash may spend
MIN_POWER_LIMIT = 20.0
TAPER_STAMINA = 600.0  # over which the power falls to the resting power
RESTING_FRACTION = 0.6  # of the stamina that one cycle restores
BASE_POWER, URGENCY_POWER = 0.55, 0.75  # fractions of the maximum: at urgency 0, and added at 1
UNRATIONED_URGENCY = 0.9  # from which a run ignores the stamina capacity
# The power falls as the spent fraction of the capacity exceeds the elapsed fraction of the half.
RATION_TOLERANCE, RATION_SLOPE, MIN_RATION = 0.02, 12.0, 0.3


@compiled
def count_sprint_cycles(server: ServerParams, player: SelfObject) -> int:
    """Return for how many cycles `player` can afford full power, at least 1."""
    drain = server.max_dash_power - player.player_type.stamina_inc_max * player.stamina.recovery
    return int(max(_get_spare_stamina(server, player), 0.0) / max(drain, 1.0)) + 1


@compiled
def get_power_limit(server: ServerParams, player: SelfObject) -> float:
    """Return the highest dash power that does not cost `player` recovery."""
    return max(_get_spare_stamina(server, player) + DASH_OVERDRAFT, MIN_POWER_LIMIT)


@compiled
def choose_dash_power(
    world: WorldModel, server: ServerParams, tactics: Tactics, urgency: float
) -> float:
    """Return a dash power. The lower `urgency`, from 0 to 1, the more stamina it leaves."""
    player_type, stamina = world.me.player_type, world.me.stamina
    reserve = (1.0 - urgency) * tactics.stamina_reserve
    freshness = clamp((_get_spare_stamina(server, world.me) - reserve) / TAPER_STAMINA, 0.0, 1.0)
    resting_power = RESTING_FRACTION * player_type.stamina_inc_max * stamina.recovery
    if stamina.capacity == 0.0:
        resting_power = player_type.extra_stamina  # which the server grants to any dash
    power = server.max_dash_power * min(1.0, BASE_POWER + URGENCY_POWER * urgency)
    if urgency < UNRATIONED_URGENCY:
        power *= _compute_ration(world, server)
    return resting_power + freshness * max(power - resting_power, 0.0)


@compiled
def _get_spare_stamina(server: ServerParams, player: SelfObject) -> float:
    if player.stamina.capacity == 0.0:  # no stamina will return, so recovery does not matter
        return player.stamina.level
    threshold = max(server.recover_dec_thr, server.effort_dec_thr) * server.stamina_max
    return player.stamina.level - threshold - STAMINA_MARGIN


@compiled
def _compute_ration(world: WorldModel, server: ServerParams) -> float:
    """Return a factor that is below 1 if the capacity would run out before the half ends."""
    half_cycles = server.half_time * CYCLES_PER_SECOND
    if server.stamina_capacity < 0.0 or half_cycles <= 0:
        return 1.0
    time_left = 1.0 - world.time % half_cycles / half_cycles
    capacity_left = world.me.stamina.capacity / server.stamina_capacity
    deficit = time_left - capacity_left - RATION_TOLERANCE
    return clamp(1.0 - RATION_SLOPE * deficit, MIN_RATION, 1.0)
