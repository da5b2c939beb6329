"""The update of the world model from one cycle's percept."""

from agents.game.command import Command
from agents.game.geometry import Vec, wrap_angle
from agents.game.modes import is_shootout
from agents.game.numbering import PLAYER_COUNT, get_player_index, get_side, get_unum, is_valid_unum
from agents.game.params import PLAYER_TYPE_COUNT, Params, ServerParams
from agents.game.percept import Percept
from agents.game.pitch import HALF_LENGTH, PENALTY_AREA_HALF_WIDTH, PENALTY_AREA_X, TEAM_SIZE
from agents.world.ball_correction import update_ball_by_see
from agents.world.ball_prediction import apply_kick, predict_ball, reset_ball
from agents.world.hear_update import apply_teammate_message
from agents.world.observation_model import MIN_VARIANCE, mark_seen_sectors
from agents.world.player_matching import NO_MATCH, update_players_by_see
from agents.world.player_prediction import predict_players, update_missing_players
from agents.world.referee_update import apply_referee_messages
from agents.world.self_localization import localize_self
from agents.world.sense_body_update import apply_sense_body
from agents.world.world_model import (
    NO_HOME,
    PlayerObject,
    WorldModel,
    get_player,
    get_self_index,
    increment_age,
)
from learning.compiled import compiled
from learning.records import Array

# Coaches field the fastest types, so an unknown type is assumed a little better than the default.
UNKNOWN_TYPE_DASH_FACTOR = 1.04
UNKNOWN_TYPE_KICKABLE_BONUS = 0.04  # metres
MIRRORED_BALL_VARIANCES = (1.0, 1.0)  # the referee places the ball when the frame changes


@compiled
def update_world(world: WorldModel, params: Params, percept: Percept, last: Command) -> None:
    """Advance `world` by one cycle. `last` is the command that was sent in the previous one."""
    if not is_valid_unum(percept.number):
        return
    world.time = percept.time
    world.cycle += 1
    world.announced_pass.age = increment_age(world.announced_pass.age)
    world.view_state.is_gaussian = percept.gaussian_see
    _update_rosters(world, params, percept)
    apply_referee_messages(world, percept)
    _update_frame(world, percept.side)

    apply_sense_body(world, params.server, percept.body, last)
    if world.me.kicked:  # before the pose is updated, since the kick was made from the old one
        apply_kick(world, params, last)
    localize_self(world, params, percept)
    predict_ball(world, params, percept.body, last)
    predict_players(world)
    apply_teammate_message(world, params, percept.teammate)
    if percept.sight.fresh and world.me.is_known:
        mark_seen_sectors(world)
        update_ball_by_see(world, params, percept.sight)
        update_players_by_see(world, params, percept)
        update_missing_players(world)
    if percept.full.fresh:
        _apply_fullstate(world, params.server, percept)

    _copy_self_to_teammates(world)
    if not world.is_their_goalie_seen:
        _guess_their_goalie(world)
    world.offside_line = _compute_offside_line(world) if params.server.use_offside else HALF_LENGTH


@compiled
def set_teammate_homes(world: WorldModel, homes: Array[Vec]) -> None:
    """Make the next update move each unseen teammate toward its position in `homes`."""
    for index in range(TEAM_SIZE):
        world.teammates[index].home = homes[index]


@compiled
def _update_rosters(world: WorldModel, params: Params, percept: Percept) -> None:
    self_player = world.me
    self_player.number, self_player.goalie = percept.number, percept.goalie
    self_player.two_legs = percept.two_legs
    for index in range(TEAM_SIZE):
        world.teammates[index].number = get_unum(index)
        _set_type(world.teammates[index], params, percept.our_types[index])
        _set_type(world.opponents[index], params, percept.advice.their_types[index])
    entry = world.teammates[get_self_index(world)]
    if self_player.type_id != entry.type_id:
        self_player.type_id, self_player.player_type = entry.type_id, entry.player_type
    if world.cycle == 1:  # by convention, until a `see` shows otherwise
        world.teammates[0].goalie = not self_player.goalie


@compiled
def _set_type(player: PlayerObject, params: Params, type_id: int) -> None:
    if player.type_id == type_id:
        return
    is_known = 0 <= type_id < PLAYER_TYPE_COUNT
    player.type_id, player.player_type = type_id, params.types[type_id if is_known else 0]
    if not is_known:
        player.player_type.dash_power_rate *= UNKNOWN_TYPE_DASH_FACTOR
        player.player_type.kickable_margin += UNKNOWN_TYPE_KICKABLE_BONUS


@compiled
def _update_frame(world: WorldModel, our_side: int) -> None:
    """In a shoot-out the goal is at +x for our kicks, and at -x for theirs."""
    referee = world.referee
    shootout_sign = -referee.shootout_goal_side * referee.side  # 0 if either is NEITHER
    sign = shootout_sign if is_shootout(referee.mode) and shootout_sign else our_side
    is_reversed, world.frame_sign = world.frame_sign == -sign, sign
    if not is_reversed:
        return
    world.me.pos, world.me.vel = -world.me.pos, -world.me.vel
    world.me.body = wrap_angle(world.me.body + 180.0)
    reset_ball(world.ball, -world.ball.pos, -world.ball.vel, MIRRORED_BALL_VARIANCES)
    for player_index in range(PLAYER_COUNT):
        player = get_player(world, player_index)
        player.pos, player.last_seen_pos = -player.pos, -player.last_seen_pos
        player.vel, player.body, player.home = -player.vel, wrap_angle(player.body + 180.0), NO_HOME


@compiled
def _apply_fullstate(world: WorldModel, server: ServerParams, percept: Percept) -> None:
    """Replace the estimates of the ball and all players by the true values."""
    full, sign, self_player = percept.full, world.frame_sign, world.me
    rotation = 0.0 if sign > 0 else 180.0
    reset_ball(world.ball, full.ball_pos * sign, full.ball_vel * sign, (MIN_VARIANCE, MIN_VARIANCE))
    for player_index in range(PLAYER_COUNT):
        player, unum = get_player(world, player_index), get_unum(player_index)
        truth = full.players[get_player_index(get_side(player_index) * percept.side, unum)]
        player.is_known = truth.present and not world.referee.sent_off[player_index]
        player.number, player.goalie, player.is_unum_guessed = unum, truth.goalie, False
        player.pos = player.last_seen_pos = truth.pos * sign
        player.vel, player.body = truth.vel * sign, wrap_angle(truth.body + rotation)
        player.age = player.body_age = player.ghost_count = 0
        player.last_seen_variance = MIN_VARIANCE
        if not (truth.tackling or truth.fouled):
            player.frozen_cycles = 0
        elif player.frozen_cycles == 0:
            cycles = server.tackle_cycles if truth.tackling else server.foul_cycles
            player.frozen_cycles = cycles - 1
        if truth.kicked:
            world.last_touch_side = get_side(player_index)
        if player_index == get_self_index(world):
            self_player.pos, self_player.vel, self_player.body = player.pos, player.vel, player.body
            self_player.neck, self_player.stamina.recovery = truth.neck, truth.stamina.recovery
    world.is_their_goalie_seen = self_player.is_known = True
    self_player.age = self_player.body_age = 0
    self_player.pos_variance = self_player.body_variance = MIN_VARIANCE


@compiled
def _copy_self_to_teammates(world: WorldModel) -> None:
    self_player, entry = world.me, world.teammates[get_self_index(world)]
    entry.is_known, entry.goalie = self_player.is_known, self_player.goalie
    entry.pos, entry.vel, entry.body = self_player.pos, self_player.vel, self_player.body
    entry.age, entry.body_age, entry.frozen_cycles = 0, 0, self_player.frozen_cycles


@compiled
def _guess_their_goalie(world: WorldModel) -> None:
    """Take the deepest opponent in their penalty area: the goalie flag is not seen from afar."""
    goalie_index, max_x = NO_MATCH, PENALTY_AREA_X
    for index, opponent in enumerate(world.opponents):
        opponent.goalie = False
        is_central = abs(opponent.pos.imag) < PENALTY_AREA_HALF_WIDTH
        if opponent.is_known and opponent.pos.real > max_x and is_central:
            goalie_index, max_x = index, opponent.pos.real
    if goalie_index != NO_MATCH:
        world.opponents[goalie_index].goalie = True


@compiled
def _compute_offside_line(world: WorldModel) -> float:
    last_x, second_last_x, is_goalie_known = 0.0, 0.0, False
    for opponent in world.opponents:
        if opponent.is_known:
            second_last_x = max(second_last_x, min(last_x, opponent.pos.real))
            last_x = max(last_x, opponent.pos.real)
            is_goalie_known |= opponent.goalie
    # An unknown goalie is assumed to be behind all known opponents.
    return min(HALF_LENGTH, max(second_last_x if is_goalie_known else last_x, world.ball.pos.real))
