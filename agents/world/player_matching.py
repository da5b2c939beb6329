"""The identification of seen and heard players, and the correction of their estimates.

An `offset` is a position relative to the agent, and `variance` is along the line of sight.
A cost is twice a negative log likelihood, up to a constant.
"""

import math

from agents.game.geometry import (
    EPSILON,
    Vec,
    clamp_length,
    dot,
    get_length,
    get_squared_length,
    wrap_angle,
)
from agents.game.numbering import PLAYER_COUNT, get_player_index, get_side, get_unum, is_valid_unum
from agents.game.params import Params
from agents.game.percept import Percept, SeenPlayer
from agents.game.pitch import NEITHER, OURS, TEAM_SIZE, THEIRS
from agents.world import observation_model as vision
from agents.world.player_prediction import get_pos_variance, update_base_pos
from agents.world.world_model import (
    MAX_CYCLES,
    NO_HOME,
    PlayerObject,
    WorldModel,
    get_player,
    get_self_index,
)
from learning.compiled import compiled
from learning.records import Array, Record, get_dtype
from learning.scratch import allocate_scratch

NO_MATCH = -1
NEW_PLAYER_COST = 16.0  # of a match with a player that is not known yet
HOME_COST_RATE = 1e-3  # added for each square metre from that player's home, to break ties
MIN_MATCH_VARIANCE = 0.2  # added to a prediction's, for an unexpected dash
COST_SCALE = 25.0  # 1 / MIN_MATCH_VARIANCE**2, so that a perfect match costs 0
SWAP_MARGIN = 4.0  # the cost by which another estimate must fit better for the two to be swapped
MIN_SWAP_DISTANCE = 1.0  # metres; a smaller error needs no explanation
CROSSING_THRESHOLD = 80.0  # square metres: two players' distance times that of their homes

KNOWN_STEP_VARIANCE = 0.08**2  # of a displacement that is derived from a seen velocity
RESET_THRESHOLD = 12.0  # squared standard errors above which the prediction is discarded
RESET_VARIANCE = 1e6
VELOCITY_GAIN = 0.45  # the fraction of a position error that is attributed to the velocity
KICK_RANGE = 4.5  # metres from a player to the ball, one cycle after its kick
MAX_TACKLE_AGE = 2  # cycles unseen, after which a tackle is too old to count as the last touch


class UnidentifiedPlayer(Record):
    """A player in `see` whose unum is not seen."""

    seen_index: int  # in the message's `players`
    offset: Vec
    variance: float
    match: int  # the best player_index, or NO_MATCH
    cost: float


UNIDENTIFIED_DTYPE = get_dtype(UnidentifiedPlayer)


@compiled
def update_players_by_see(world: WorldModel, params: Params, percept: Percept) -> None:
    """Correct the players whose unum is seen, then match the others by position."""
    unidentified, count = allocate_scratch(UNIDENTIFIED_DTYPE, PLAYER_COUNT), 0
    for index, seen in enumerate(percept.sight.players[: percept.sight.player_count]):
        offset = vision.get_ray(world, seen.direction) * seen.distance
        variance = vision.compute_radial_variance(world, params, offset, seen.distance, False)
        if seen.side == NEITHER or not is_valid_unum(seen.number):
            entry = unidentified[count]
            entry.seen_index, entry.match = index, NO_MATCH
            entry.offset, entry.variance = offset, variance
            count += 1
            continue
        player_index = get_player_index(seen.side * percept.side, seen.number)
        _repair_identity(world, player_index, offset, variance)
        _apply_seen_player(world, params, player_index, seen, variance)
        player = get_player(world, player_index)
        player.number, player.is_unum_guessed = seen.number, False
        if seen.goalie:
            _set_goalie(world, player_index)
    _match_greedily(world, params, percept, unidentified[:count])
    _swap_crossed_teammate(world, world.teammates[world.cycle % TEAM_SIZE])


@compiled
def update_player_by_hear(
    world: WorldModel, player_index: int, pos: Vec, variance: float, age: int
) -> None:
    """Apply a teammate's report. `player_index` is NO_MATCH for an unidentified opponent."""
    is_identified = player_index != NO_MATCH
    if not is_identified:
        player_index, _ = _find_match(world, THEIRS, pos - world.me.pos, variance)
    is_self = player_index == get_self_index(world)
    if player_index == NO_MATCH or is_self or world.referee.sent_off[player_index]:
        return
    if is_identified:
        _repair_identity(world, player_index, pos - world.me.pos, variance)
    player = get_player(world, player_index)
    player.last_said_cycle = world.cycle
    if player.is_known and player.age <= age:
        return
    gain = 1.0 / (1.0 + variance / (get_pos_variance(player) if player.is_known else math.inf))
    player.pos += (pos - player.pos) * gain
    player.last_seen_pos, player.last_seen_variance = player.pos, variance * gain
    player.is_known, player.age, player.ghost_count = True, age, 0
    if is_identified:
        player.number = get_unum(player_index)


@compiled
def _match_greedily(
    world: WorldModel, params: Params, percept: Percept, entries: Array[UnidentifiedPlayer]
) -> None:
    """Apply the cheapest match first, and recompute the matches that it makes invalid."""
    players = percept.sight.players
    for count in range(len(entries), 0, -1):
        best_index = 0
        for index, entry in enumerate(entries[:count]):
            if entry.match == NO_MATCH or get_player(world, entry.match).age == 0:
                side = players[entry.seen_index].side * percept.side
                entry.match, entry.cost = _find_match(world, side, entry.offset, entry.variance)
            if entry.cost < entries[best_index].cost:
                best_index = index
        best = entries[best_index]
        if best.match != NO_MATCH:
            _apply_seen_player(world, params, best.match, players[best.seen_index], best.variance)
            get_player(world, best.match).is_unum_guessed = True
        entries[best_index] = entries[count - 1]


@compiled
def _find_match(world: WorldModel, side: int, offset: Vec, variance: float) -> tuple[int, float]:
    """Return the cheapest player of `side`, or of any for NEITHER, not yet seen, and its cost."""
    best, min_cost = NO_MATCH, math.inf
    pos, ray = world.me.pos + offset, offset * (1.0 / (get_length(offset) + EPSILON))
    start, stop = TEAM_SIZE if side == THEIRS else 0, TEAM_SIZE if side == OURS else PLAYER_COUNT
    for player_index in range(start, stop):
        player, is_self = get_player(world, player_index), player_index == get_self_index(world)
        if player.age == 0 or is_self or world.referee.sent_off[player_index]:
            continue
        if player.is_known:
            cost = _compute_cost(player, pos, ray, variance, min_cost)
        elif side != NEITHER:
            cost = NEW_PLAYER_COST + HOME_COST_RATE * get_squared_length(pos - player.home)
        else:
            continue
        if cost < min_cost:
            best, min_cost = player_index, cost
    return best, min_cost


@compiled
def _compute_cost(player: PlayerObject, pos: Vec, ray: Vec, variance: float, limit: float) -> float:
    """Return the cost of seeing `player` at `pos`, or a lower bound if it is above `limit`."""
    error = (pos - player.pos) * ray.conjugate()
    prior = get_pos_variance(player) + MIN_MATCH_VARIANCE
    variance += prior
    cost = error.real * error.real / variance + error.imag * error.imag / prior
    return cost if cost > limit else cost + math.log(COST_SCALE * variance * prior)


@compiled
def _repair_identity(world: WorldModel, player_index: int, offset: Vec, variance: float) -> None:
    """Swap two estimates if a unum shows that this player was tracked under a guessed one."""
    player, pos = get_player(world, player_index), world.me.pos + offset
    is_near = player.is_known and get_squared_length(pos - player.pos) < MIN_SWAP_DISTANCE**2
    if player.age == 0 or is_near:
        return
    match, cost = _find_match(world, get_side(player_index), offset, variance)
    if match == NO_MATCH or match == player_index or not get_player(world, match).is_unum_guessed:
        return
    own_cost = NEW_PLAYER_COST + SWAP_MARGIN
    if player.is_known:
        ray = offset * (1.0 / (get_length(offset) + EPSILON))
        own_cost = _compute_cost(player, pos, ray, variance, math.inf)
    if cost + SWAP_MARGIN < own_cost:
        _swap_estimates(player, get_player(world, match))


@compiled
def _swap_crossed_teammate(world: WorldModel, teammate: PlayerObject) -> None:
    """Swap two teammates with guessed unums whose positions are the reverse of their homes."""
    if not (teammate.is_known and teammate.is_unum_guessed) or teammate.home == NO_HOME:
        return
    for other in world.teammates:
        is_crossed = dot(teammate.pos - other.pos, teammate.home - other.home) < -CROSSING_THRESHOLD
        if is_crossed and other.is_known and other.is_unum_guessed and other.home != NO_HOME:
            _swap_estimates(teammate, other)
            return


@compiled
def _swap_estimates(a: PlayerObject, b: PlayerObject) -> None:
    a.is_known, b.is_known = b.is_known, a.is_known
    a.pos, b.pos = b.pos, a.pos
    a.vel, b.vel = b.vel, a.vel
    a.last_seen_pos, b.last_seen_pos = b.last_seen_pos, a.last_seen_pos
    a.last_seen_variance, b.last_seen_variance = b.last_seen_variance, a.last_seen_variance
    a.age, b.age = b.age, a.age
    a.body_age = b.body_age = MAX_CYCLES


@compiled
def _set_goalie(world: WorldModel, player_index: int) -> None:
    first = get_player_index(get_side(player_index), 1)
    for other_index in range(first, first + TEAM_SIZE):
        get_player(world, other_index).goalie = other_index == player_index
    world.is_their_goalie_seen |= get_side(player_index) == THEIRS


@compiled
def _apply_seen_player(
    world: WorldModel, params: Params, player_index: int, seen: SeenPlayer, variance: float
) -> None:
    player, distance = get_player(world, player_index), seen.distance
    ray, decay = vision.get_ray(world, seen.direction), player.player_type.player_decay
    motion_rate = ray * vision.compute_motion_rate(seen)
    has_rates = not math.isnan(seen.distance_change)

    predicted, prior = player.pos, get_pos_variance(player)
    if has_rates and player.age == 1:
        predicted = player.last_seen_pos + (world.me.vel + motion_rate * distance) * (1.0 / decay)
        prior = player.last_seen_variance + KNOWN_STEP_VARIANCE
    error = (world.me.pos + ray * distance - predicted) * ray.conjugate()
    is_outlier = get_squared_length(error) > RESET_THRESHOLD * (prior + variance)
    is_reset = is_outlier or not player.is_known
    if is_reset:
        prior = RESET_VARIANCE
    gain = prior / (prior + variance)
    lateral_gain = prior / (prior + vision.compute_lateral_variance(world, distance))
    pos = predicted + complex(gain * error.real, lateral_gain * error.imag) * ray

    max_speed = player.player_type.player_speed_max * decay
    if has_rates:
        vel = world.me.vel + motion_rate * dot(pos - world.me.pos, ray)
        player.vel = clamp_length(vel, max_speed)
        player.body, player.body_age = wrap_angle(world.view_state.face + seen.body), 0
    elif not is_reset:
        vel = player.vel + (pos - predicted) * (VELOCITY_GAIN * decay / max(player.age, 1))
        player.vel = clamp_length(vel, max_speed)
    if seen.in_cone:
        _apply_seen_flags(world, params, player_index, seen)
    player.pos = player.last_seen_pos = pos
    player.last_seen_variance = variance * gain
    if get_side(player_index) == THEIRS:
        update_base_pos(world, player)
    player.is_known, player.age, player.ghost_count = True, 0, 0


@compiled
def _apply_seen_flags(
    world: WorldModel, params: Params, player_index: int, seen: SeenPlayer
) -> None:
    player, has_touched = get_player(world, player_index), seen.kicked
    if not seen.tackling:
        player.frozen_cycles = 0
    elif player.frozen_cycles == 0:  # assume that it began halfway through the unseen cycles
        cycles = params.server.tackle_cycles
        player.frozen_cycles = max(1, cycles - (1 + min(player.age, cycles)) // 2)
        has_touched |= player.age <= MAX_TACKLE_AGE  # most tackles succeed
    if has_touched and get_squared_length(player.pos - world.ball.pos) < KICK_RANGE**2:
        world.last_touch_side = get_side(player_index)
