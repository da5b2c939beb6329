"""The cycles until the agent, its first teammate and the first opponent reach the ball."""

from typing import Annotated

from agents.game.catch_area import compute_catch_radius
from agents.game.geometry import Vec, get_distance, get_length
from agents.game.params import ServerParams
from agents.game.physics import get_kickable_radius, get_max_catch_length
from agents.game.pitch import OURS, TEAM_SIZE, THEIRS, is_in_their_penalty_area
from agents.world.reach_model import (
    PlayerMotion,
    compute_closest_approach,
    estimate_reach_cycles,
    fill_motion,
)
from agents.world.world_model import MAX_CYCLES, PlayerObject, WorldModel, get_self_index
from learning.compiled import compiled
from learning.records import Array, Record

HORIZON_CYCLES = 50  # after which a ball has almost stopped
MAX_PLAYER_AGE = 40  # from which a player is ignored
KICKABLE_MARGIN = 0.02  # metres inside the kickable area, for the error of the ball's position
TOUCH_MARGIN = 0.08  # the same for a predicted ball, which also has noise
COARSE_BONUS_CYCLES = 1.0  # makes the coarse estimate a lower bound of the fine one
MAX_CONTESTED_LAG = 3  # cycles behind a teammate, beyond which the coarse estimate suffices
NO_INDEX = -1


class PlayerMotionList(Record):
    """The recently observed players of one team, in the first `count` elements."""

    count: int
    motions: Annotated[Array[PlayerMotion], TEAM_SIZE]


class ReachModel(Record):
    """The values, derived once a cycle, for timing all players against any ball."""

    teammates: PlayerMotionList  # without the agent
    opponents: PlayerMotionList
    self_motion: PlayerMotion
    travel_factors: Annotated[Array[float], HORIZON_CYCLES + 1]  # by cycle, at a first speed of 1
    catch_radius: float  # of the opponent's goalie


@compiled
def update_intercept_table(world: WorldModel, server: ServerParams, model: ReachModel) -> None:
    """Update `model`, `world.race` and `world.me.reach`."""
    _update_reach_model(world, server, model)
    table = world.race
    table.teammate_index, table.teammate_cycles = _find_first_player(world, model, OURS)
    table.opponent_index, table.opponent_cycles = _find_first_player(world, model, THEIRS)
    world.me.reach = _compute_self_reach(world, server, model)
    cycles = min(world.me.reach, table.teammate_cycles, table.opponent_cycles)
    table.intercept_pos = predict_ball_pos(world, model, cycles)


@compiled
def predict_ball_pos(world: WorldModel, model: ReachModel, cycles: int) -> Vec:
    """Return the position of the untouched ball after `cycles`, at most HORIZON_CYCLES."""
    return world.ball.pos + world.ball.vel * model.travel_factors[min(cycles, HORIZON_CYCLES)]


@compiled
def can_kick(world: WorldModel, server: ServerParams) -> bool:
    """Return whether the agent can kick the ball in this cycle."""
    radius = get_kickable_radius(server, world.me.player_type) - KICKABLE_MARGIN
    is_near = get_distance(world.ball.pos, world.me.pos) < radius
    return is_near and world.me.frozen_cycles == 0 and not world.ball.is_lost


@compiled
def get_control_radius(model: ReachModel, opponent: PlayerMotion, point: Vec) -> float:
    """Return the distance at which `opponent` can kick or catch a ball at `point`."""
    can_catch = opponent.goalie and is_in_their_penalty_area(point, 0.0)
    return model.catch_radius if can_catch else opponent.radius


@compiled
def _update_reach_model(world: WorldModel, server: ServerParams, model: ReachModel) -> None:
    self_index = get_self_index(world)
    _fill_motions(server, world.teammates, self_index, model.teammates)
    _fill_motions(server, world.opponents, NO_INDEX, model.opponents)
    fill_motion(server, world.teammates[self_index], self_index, model.self_motion)
    catch_length = server.catchable_area_l
    for opponent in world.opponents:
        if opponent.is_known and opponent.goalie:
            catch_length = get_max_catch_length(server, opponent.player_type)
            break
    model.catch_radius = compute_catch_radius(server, catch_length)
    if model.travel_factors[2] != 1.0 + server.ball_decay:  # not yet computed for this decay
        for cycle in range(HORIZON_CYCLES):
            model.travel_factors[cycle + 1] = 1.0 + server.ball_decay * model.travel_factors[cycle]


@compiled
def _fill_motions(
    server: ServerParams, players: Array[PlayerObject], excluded_index: int, team: PlayerMotionList
) -> None:
    team.count = 0
    for index, player in enumerate(players):
        if player.is_known and player.age < MAX_PLAYER_AGE and index != excluded_index:
            fill_motion(server, player, index, team.motions[team.count])
            team.count += 1


@compiled
def _find_first_player(world: WorldModel, model: ReachModel, side: int) -> tuple[int, int]:
    """Return its index and cycles. Starting with the last cycle's result prunes most others."""
    team = model.teammates if side == OURS else model.opponents
    players = world.teammates if side == OURS else world.opponents
    previous_index = world.race.teammate_index if side == OURS else world.race.opponent_index
    best_index, min_cycles = 0, MAX_CYCLES
    for motion in team.motions[: team.count]:
        if motion.index == previous_index:
            best_index = previous_index
            min_cycles = _compute_reach(world, model, motion, players[best_index], MAX_CYCLES)
    for motion in team.motions[: team.count]:
        limit = min_cycles + (motion.index < best_index)  # a tie goes to the lower unum
        if motion.index != previous_index and _may_reach(world, model, motion, limit):
            cycles = _compute_reach(world, model, motion, players[motion.index], limit)
            if cycles < limit:
                best_index, min_cycles = motion.index, cycles
    return best_index, min(min_cycles, MAX_CYCLES)


@compiled
def _may_reach(world: WorldModel, model: ReachModel, motion: PlayerMotion, cycles: int) -> bool:
    """Test a necessary condition: the player is inside an ellipse around the ball's path."""
    start, end = world.ball.pos, predict_ball_pos(world, model, cycles)
    major_axis = get_distance(start, end) + 2.0 * (motion.speed * cycles + motion.radius)
    return get_distance(motion.pos, start) + get_distance(motion.pos, end) < major_axis


@compiled
def _compute_reach(
    world: WorldModel, model: ReachModel, motion: PlayerMotion, player: PlayerObject, limit: int
) -> int:
    if get_distance(player.pos, world.ball.pos) < motion.radius and player.frozen_cycles == 0:
        return 0
    return _find_intercept_cycle(world, model, motion, 0.0, limit)


@compiled
def _find_intercept_cycle(
    world: WorldModel, model: ReachModel, motion: PlayerMotion, bonus_cycles: float, limit: int
) -> int:
    """Return the first cycle at which the player can reach the ball, at most `limit`."""
    max_lag_change = 1.0 + get_length(world.ball.vel) / motion.accel  # in one cycle
    cycle = 1
    while cycle < limit:
        ball = predict_ball_pos(world, model, cycle)
        lag = estimate_reach_cycles(motion, ball, motion.radius) - bonus_cycles - cycle
        if lag <= 0.0:
            break
        cycle += max(1, int(lag / max_lag_change))
    return min(cycle, limit)


@compiled
def _compute_self_reach(world: WorldModel, server: ServerParams, model: ReachModel) -> int:
    if can_kick(world, server):
        return 0
    motion = model.self_motion
    min_cycles = _find_intercept_cycle(world, model, motion, COARSE_BONUS_CYCLES, MAX_CYCLES)
    if min_cycles > min(world.race.teammate_cycles + MAX_CONTESTED_LAG, HORIZON_CYCLES):
        return min_cycles + 1
    for cycle in range(min_cycles, HORIZON_CYCLES):
        ball = predict_ball_pos(world, model, cycle)
        if compute_closest_approach(server, world.me, ball, cycle) < motion.radius - TOUCH_MARGIN:
            return cycle
    return HORIZON_CYCLES
