"""The purpose of a kick, inferred from the ball's trajectory and who can reach it first."""

from agents.game.advice import AttackerAction, is_outplaying
from agents.game.geometry import Vec, get_distance, get_length
from agents.game.numbering import PLAYER_COUNT, get_side
from agents.game.params import ServerParams
from agents.game.percept import FullState
from agents.game.pitch import GOAL_HALF_WIDTH, HALF_LENGTH, THEIR_GOAL
from learning.compiled import compiled

MAX_SHOT_DISTANCE = 25.0  # metres
MIN_SHOT_SPEED = 1.9  # m/cycle
MAX_SHOT_ERROR = 1.5  # metres outside a post

MAX_DRIBBLE_CYCLES = 15  # for which a player chases its own kick
RUN_SPEED = 0.95  # m/cycle
KICKER_REACH = 0.3  # metres: the kickable radius minus the distance lost in accelerating
RECEIVER_REACH = -0.5  # less, as a receiver must also see the ball and turn


@compiled
def classify_kick(
    server: ServerParams, before: FullState, now: FullState, kicker: int
) -> AttackerAction:
    """Return the action of the `player_index` `kicker`, which kicked between two cycles."""
    side, ball_pos, ball_vel = get_side(kicker), now.ball_pos, now.ball_vel
    if _is_shot(ball_pos * side, ball_vel * side):
        return AttackerAction.SHOOT
    for cycles in range(1, MAX_DRIBBLE_CYCLES):
        ball_pos += ball_vel
        ball_vel *= server.ball_decay
        if get_distance(now.players[kicker].pos, ball_pos) <= KICKER_REACH + RUN_SPEED * cycles:
            is_outplay = _outplays_any_opponent(before, side, ball_pos)
            return AttackerAction.OUTPLAY if is_outplay else AttackerAction.DRIBBLE
        for index in range(PLAYER_COUNT):
            player = now.players[index]
            can_reach = get_distance(player.pos, ball_pos) <= RECEIVER_REACH + RUN_SPEED * cycles
            if can_reach and player.present and get_side(index) == side:
                return AttackerAction.PASS
    return AttackerAction.PASS


@compiled
def _is_shot(pos: Vec, vel: Vec) -> bool:
    is_too_far = get_distance(pos, THEIR_GOAL) > MAX_SHOT_DISTANCE
    if vel.real <= 0.0 or get_length(vel) < MIN_SHOT_SPEED or is_too_far:
        return False
    goal_line_y = pos.imag + vel.imag * (HALF_LENGTH - pos.real) / vel.real
    return abs(goal_line_y) < GOAL_HALF_WIDTH + MAX_SHOT_ERROR


@compiled
def _outplays_any_opponent(before: FullState, side: int, target: Vec) -> bool:
    for index in range(PLAYER_COUNT):
        player = before.players[index]
        is_opponent = player.present and get_side(index) != side
        if is_opponent and is_outplaying(player.pos * side, before.ball_pos * side, target * side):
            return True
    return False
