"""The update of the world model from a teammate's message."""

from agents.game.geometry import Vec, get_distance
from agents.game.numbering import get_unum_index, is_valid_unum
from agents.game.params import Params
from agents.game.percept import HeardMessage
from agents.game.pitch import OURS
from agents.world import say_codec as codec
from agents.world.ball_correction import update_ball_by_hear
from agents.world.observation_model import ROUNDING_VARIANCE
from agents.world.player_matching import NO_MATCH, update_player_by_hear
from agents.world.world_model import WorldModel
from learning.compiled import compiled

SEE_ERROR_RATE = 0.015  # the speaker's error, for each metre from it to the reported object
BALL_ERROR = 0.08  # metres: the grid, the speaker's own position and a kick's noise
KICKER_VARIANCE = 0.6**2  # of a kicker's position, which is taken to be where the ball was
GRID_VARIANCE = ROUNDING_VARIANCE * codec.PLAYER_GRID[0] ** 2


@compiled
def apply_teammate_message(world: WorldModel, params: Params, heard: HeardMessage) -> None:
    """Apply `heard`, unless its speaker has ever used another team's protocol."""
    payload, topic = codec.decode_message(heard.message)
    if topic == codec.NO_TOPIC or not is_valid_unum(heard.number):
        return
    ball, speaker = world.ball, world.teammates[get_unum_index(heard.number)]
    speaker.uses_foreign_codec |= topic == codec.FOREIGN_TOPIC
    if speaker.uses_foreign_codec:
        return
    speaker_pos = speaker.pos
    if topic == codec.BALL_TOPIC:
        payload, pos, vel, receiver = codec.unpack_ball(payload)
        ball.last_said_cycle, ball.last_said_pos, ball.last_said_vel = world.cycle, pos, vel
        if receiver != codec.BALL_SEEN:
            _apply_kick_report(world, params, heard.number, receiver, pos, vel)
        elif ball.is_lost or (ball.vel_age > 1 and not world.me.kicked):
            # The report is one cycle old, so it adds nothing to a `see` or a kick of that cycle.
            error = BALL_ERROR + SEE_ERROR_RATE * get_distance(speaker_pos, pos)
            update_ball_by_hear(world, params, pos, vel, error)
    for _ in range(1 if topic == codec.BALL_TOPIC else codec.PLAYERS_PER_MESSAGE):
        payload, player_id, pos, age = codec.unpack_player(payload)
        if player_id != codec.NO_PLAYER:
            player_index = NO_MATCH if player_id == codec.UNIDENTIFIED_OPPONENT else player_id
            variance = GRID_VARIANCE + (SEE_ERROR_RATE * get_distance(speaker_pos, pos)) ** 2
            update_player_by_hear(world, player_index, pos, variance, age + 1)


@compiled
def _apply_kick_report(
    world: WorldModel, params: Params, kicker: int, receiver: int, pos: Vec, vel: Vec
) -> None:
    if receiver != codec.BALL_KICKED:
        announcement = world.announced_pass
        announcement.age, announcement.passer, announcement.receiver = 0, kicker, receiver
    if not world.me.kicked:
        update_ball_by_hear(world, params, pos, vel, BALL_ERROR)
        world.ball.uncertainty_cycles = 0
    world.last_touch_side = OURS
    kicker_pos = pos - vel / params.server.ball_decay
    update_player_by_hear(world, get_unum_index(kicker), kicker_pos, KICKER_VARIANCE, 1)
