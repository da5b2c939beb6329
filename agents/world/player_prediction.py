"""The prediction of players that are out of view."""

from agents.game.geometry import Vec, clamp_length, get_length, get_squared_length
from agents.game.modes import Mode
from agents.game.numbering import PLAYER_COUNT
from agents.game.pitch import TEAM_SIZE, clamp_to_pitch
from agents.world.observation_model import compute_cone_depth
from agents.world.world_model import (
    NO_HOME,
    PlayerObject,
    WorldModel,
    get_player,
    get_self_index,
    increment_age,
)
from learning.compiled import compiled

ERROR_PER_AGE = 0.22  # metres a cycle by which an unseen player diverges from the estimate
MAX_ERROR_AGE = 20  # cycles after which that error stops growing
# A momentum is the fraction of its displacement that a player repeats in the next cycle.
MAX_MOMENTUM = 0.97
MOMENTUM_LOSS_PER_AGE = 0.005
MIN_MOMENTUM = 0.8
CHASE_MOMENTUM = 0.6
# A gain is the fraction of the distance to its target that a player aims to cover in a cycle.
TEAMMATE_GAIN = 0.1
OPPONENT_GAIN = 0.06
CHASE_GAIN = 0.5
POSITIONING_SPEED = 0.5  # metres a cycle
CHASE_SPEED = 0.7

FORMATION_SHIFT_X = 0.8  # the fraction of the ball's position by which a formation follows it
FORMATION_SHIFT_Y = 0.3
BASE_POS_TIME_CONSTANT = 20.0  # cycles
HOME_MARGIN = 1.0  # metres inside the pitch

CONE_MARGIN_PER_AGE = 0.1  # metres outside the view cone at which a missing player is placed
RANGE_MARGIN = 1.0  # metres added to how far it can have run, for the error of its last position
RANGE_MARGIN_RATE = 0.05  # added for each metre from the agent
MAX_GHOST_COUNT = 3


@compiled
def get_pos_variance(player: PlayerObject) -> float:
    """Return the variance of `player.pos`."""
    return player.last_seen_variance + (ERROR_PER_AGE * min(player.age, MAX_ERROR_AGE)) ** 2


@compiled
def update_base_pos(world: WorldModel, opponent: PlayerObject) -> None:
    """Learn an opponent's formation position as a moving average of where it is seen."""
    gain = opponent.age / (opponent.age + BASE_POS_TIME_CONSTANT) if opponent.is_known else 1.0
    opponent.base_pos += (opponent.pos - _get_formation_shift(world) - opponent.base_pos) * gain


@compiled
def predict_players(world: WorldModel) -> None:
    """Advance all other players by one cycle."""
    table, is_play_on = world.race, world.referee.mode == Mode.PLAY_ON
    shift = _get_formation_shift(world)
    teammate_chases = is_play_on and table.teammate_cycles <= world.me.reach
    for index in range(TEAM_SIZE):
        teammate, opponent = world.teammates[index], world.opponents[index]
        home = clamp_to_pitch(opponent.base_pos + shift, HOME_MARGIN)
        opponent.home = NO_HOME if opponent.goalie else home
        if index != get_self_index(world):
            is_chasing = teammate_chases and index == table.teammate_index
            _predict_player(teammate, table.intercept_pos, is_chasing, TEAMMATE_GAIN)
        is_chasing = is_play_on and index == table.opponent_index
        _predict_player(opponent, table.intercept_pos, is_chasing, OPPONENT_GAIN)


@compiled
def _get_formation_shift(world: WorldModel) -> Vec:
    return complex(FORMATION_SHIFT_X * world.ball.pos.real, FORMATION_SHIFT_Y * world.ball.pos.imag)


@compiled
def _predict_player(player: PlayerObject, ball: Vec, is_chasing: bool, home_gain: float) -> None:
    player.age, player.body_age = increment_age(player.age), increment_age(player.body_age)
    if not player.is_known:
        return
    decay, step = player.player_type.player_decay, player.vel
    if player.frozen_cycles > 0:
        player.frozen_cycles -= 1
    elif is_chasing and not player.goalie:
        target_step = clamp_length(CHASE_GAIN * (ball - player.pos), CHASE_SPEED)
        step = step * (CHASE_MOMENTUM / decay) + target_step * (1.0 - CHASE_MOMENTUM)
    else:
        target_step = 0j
        if player.home != NO_HOME:
            target_step = clamp_length(home_gain * (player.home - player.pos), POSITIONING_SPEED)
        momentum = max(MAX_MOMENTUM - MOMENTUM_LOSS_PER_AGE * player.age, MIN_MOMENTUM)
        step = step * (momentum / decay) + target_step * (1.0 - momentum)
    player.pos += step
    player.vel = step * decay


@compiled
def update_missing_players(world: WorldModel) -> None:
    """Move each player that `see` should have included out of the view cone, or count a ghost."""
    for player_index in range(PLAYER_COUNT):
        player = get_player(world, player_index)
        if player.age == 0 or not player.is_known or player_index == get_self_index(world):
            continue
        offset = player.pos - world.me.pos
        depth, normal = compute_cone_depth(world, offset)
        if depth <= 0.0:
            continue
        pos = player.pos + normal * (depth + CONE_MARGIN_PER_AGE * min(player.age, MAX_ERROR_AGE))
        run_length = player.age * player.player_type.player_speed_max
        max_distance = run_length + RANGE_MARGIN + RANGE_MARGIN_RATE * get_length(offset)
        if get_squared_length(pos - player.last_seen_pos) < max_distance * max_distance:
            player.pos = pos
        else:
            player.ghost_count += 1
            player.is_known = player.ghost_count < MAX_GHOST_COUNT
