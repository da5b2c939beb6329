"""The choice of `say` and `attentionto`. The holder is the first teammate to reach the ball."""

import numpy as np

from agents.game.command import ATTENTION_OFF, BodyCommandType, Command
from agents.game.geometry import Vec, dot, from_polar, get_distance, get_squared_length
from agents.game.modes import Mode, is_restart
from agents.game.numbering import PLAYER_COUNT, get_side, get_unum
from agents.game.params import Params
from agents.game.physics import predict_position
from agents.game.pitch import OURS, TEAM_SIZE
from agents.world import say_codec as codec
from agents.world.ball_prediction import predict_kick
from agents.world.say_codec import AGE_COUNT, NO_PLAYER
from agents.world.world_model import WorldModel, get_player
from learning.compiled import compiled
from learning.scratch import allocate_scratch

SPEAKING_PERIOD = 3  # a player's turn is one cycle in this many, so that few messages collide
PLAYER_REPORT_RANGE = 30.0  # metres from the ball, of speakers and of the players they report
BALL_REPORT_RANGE = 18.0  # metres within which the ball is seen precisely enough to report
MIN_BALL_REPORT_ERROR = 1.5  # metres between the last report and the estimate, both extrapolated
EXTRAPOLATION_CYCLES = 3
PATH_CYCLES = 4.0  # a ball report includes the opponent nearest to the ball this much later

# The value of reporting a player is at most 1.
MIN_MESSAGE_VALUE = 1.0
REPEAT_CYCLES = 6  # after which a reported player has its full value again
IN_FRONT_FACTOR = 0.6  # for a player that the holder can see by itself
TEAMMATE_FACTOR = 0.7
VALUE_LOSS_PER_AGE = 0.2


@compiled
def announce_pass(
    world: WorldModel, params: Params, receiver: int, ball_pos: Vec, ball_vel: Vec, command: Command
) -> None:
    """Announce a pass to the unum `receiver`. The ball's state is that of the next cycle."""
    if params.server.say_msg_size >= codec.MESSAGE_LENGTH:
        _say_ball(world, ball_pos, ball_vel, receiver, command)
        announcement = world.announced_pass
        announcement.age, announcement.passer, announcement.receiver = 0, world.me.number, receiver


@compiled
def choose_say_message(world: WorldModel, params: Params, command: Command) -> None:
    """Set `command.attention`, and `command.say` if it is empty and a message is useful."""
    player, ball, mode = world.me, world.ball, world.referee.mode
    if not player.is_known or ball.is_lost or not (mode == Mode.PLAY_ON or is_restart(mode)):
        return
    is_holder = player.reach <= world.race.teammate_cycles
    # Attention to the holder guarantees that its pass announcement is heard.
    attention = 0 if is_holder else get_unum(world.race.teammate_index)
    if attention != player.attention and attention != player.number:
        command.attention = attention if attention else ATTENTION_OFF
    if command.say.length > 0 or params.server.say_msg_size < codec.MESSAGE_LENGTH:
        return
    decay, distance = params.server.ball_decay, get_distance(player.pos, ball.pos)
    has_turn = (world.time + player.number) % SPEAKING_PERIOD == 0
    may_report_ball = (is_holder or has_turn) and distance < BALL_REPORT_RANGE
    if command.action == BodyCommandType.KICK:
        vel, _ = predict_kick(world, params, command)
        _say_ball(world, ball.pos + vel, vel * decay, codec.BALL_KICKED, command)
    elif may_report_ball and _is_report_stale(world, decay):
        _say_ball(world, ball.pos + ball.vel, ball.vel * decay, codec.BALL_SEEN, command)
    elif has_turn and not is_holder and distance < PLAYER_REPORT_RANGE:
        _say_players(world, command)


@compiled
def _is_report_stale(world: WorldModel, decay: float) -> bool:
    """Return whether the team's last report mispredicts a ball that the agent has just seen."""
    ball = world.ball
    if ball.age > 0 or ball.vel_age > 0 or world.race.teammate_cycles == 0:
        return False
    cycles = world.cycle - ball.last_said_cycle + EXTRAPOLATION_CYCLES
    reported = predict_position(ball.last_said_pos, ball.last_said_vel, decay, cycles)
    estimated = predict_position(ball.pos, ball.vel, decay, EXTRAPOLATION_CYCLES)
    return get_distance(reported, estimated) > MIN_BALL_REPORT_ERROR


@compiled
def _say_ball(world: WorldModel, pos: Vec, vel: Vec, receiver: int, command: Command) -> None:
    later_pos = pos + PATH_CYCLES * vel
    nearest, min_squared_distance = NO_PLAYER, PLAYER_REPORT_RANGE**2
    for player_index in range(TEAM_SIZE, PLAYER_COUNT):
        player = get_player(world, player_index)
        squared_distance = get_squared_length(player.pos - later_pos)
        if player.is_known and player.age < AGE_COUNT and squared_distance < min_squared_distance:
            nearest, min_squared_distance = player_index, squared_distance
    payload = codec.pack_ball(_report_player(world, 0, nearest), pos, vel, receiver)
    codec.encode_message(payload, codec.BALL_TOPIC, command.say)
    ball = world.ball
    ball.last_said_cycle, ball.last_said_pos, ball.last_said_vel = world.cycle + 1, pos, vel


@compiled
def _say_players(world: WorldModel, command: Command) -> None:
    values = allocate_scratch(np.float64, PLAYER_COUNT)
    holder = world.teammates[world.race.teammate_index]
    holder_facing = from_polar(1.0, holder.body)
    for player_index in range(PLAYER_COUNT):
        values[player_index] = _compute_report_value(world, player_index, holder.pos, holder_facing)
    total, first, second, third = 0.0, NO_PLAYER, NO_PLAYER, NO_PLAYER
    for _ in range(codec.PLAYERS_PER_MESSAGE):
        best = 0
        for player_index in range(PLAYER_COUNT):
            if values[player_index] > values[best]:
                best = player_index
        if values[best] > 0.0:
            total, first, second, third = total + values[best], second, third, best
            values[best] = 0.0
    if total >= MIN_MESSAGE_VALUE:
        payload = _report_player(world, _report_player(world, 0, first), second)
        payload = _report_player(world, payload, third)
        codec.encode_message(payload, codec.PLAYERS_TOPIC, command.say)


@compiled
def _compute_report_value(world: WorldModel, player_index: int, holder: Vec, facing: Vec) -> float:
    """Return up to 1 for an opponent near and behind the holder that was not reported recently."""
    player, is_teammate = get_player(world, player_index), get_side(player_index) == OURS
    if not player.is_known or player.age >= AGE_COUNT or player_index == world.race.teammate_index:
        return 0.0
    if is_teammate and player.is_unum_guessed:
        return 0.0
    value = 1.0 - get_distance(player.pos, world.race.intercept_pos) / PLAYER_REPORT_RANGE
    value *= min(world.cycle - player.last_said_cycle, REPEAT_CYCLES) / REPEAT_CYCLES
    value *= 1.0 if dot(player.pos - holder, facing) < 0.0 else IN_FRONT_FACTOR
    value *= TEAMMATE_FACTOR if is_teammate else 1.0
    return value * (1.0 - VALUE_LOSS_PER_AGE * player.age)


@compiled
def _report_player(world: WorldModel, payload: int, player_index: int) -> int:
    """Append a player's next position, or NO_PLAYER, to `payload`, and record the report."""
    if player_index == NO_PLAYER:
        return codec.pack_player(payload, NO_PLAYER, 0j, 0)
    player = get_player(world, player_index)
    player.last_said_cycle = world.cycle
    player_id = codec.UNIDENTIFIED_OPPONENT if player.is_unum_guessed else player_index
    next_pos = player.pos + player.vel / player.player_type.player_decay
    return codec.pack_player(payload, player_id, next_pos, player.age)
