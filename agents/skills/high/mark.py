"""The positions for marking an opponent and for blocking a dribble."""

from agents.game.geometry import Vec, clamp, scale_to_length
from agents.game.pitch import HALF_LENGTH, OUR_GOAL, PENALTY_AREA_X
from agents.world.reach_model import PlayerMotion, estimate_reach_cycles
from agents.world.world_model import MAX_CYCLES, PlayerObject
from learning.compiled import compiled

VELOCITY_LEAD = 3.0  # times `vel`, which has decayed: a little more than the opponent's next step
DRIBBLE_TARGET_X = 2.0 - HALF_LENGTH  # just in front of our goal line
# A dribbler's aim moves toward the goal's centre between this depth in our half and the area.
CONVERGENCE_DEPTH = 10.0
MIN_CONVERGENCE = 0.3
MAX_BLOCK_CYCLES = 36
MIN_BLOCK_X = 3.0 - HALF_LENGTH  # a block nearer to the goal line is too late
BLOCK_RADIUS = 0.5  # metres


@compiled
def compute_marking_position(
    opponent: PlayerObject, ball: Vec, to_goal: float, to_ball: float
) -> Vec:
    """Return the opponent's next position, moved `to_goal` and `to_ball` metres toward those."""
    pos = opponent.pos + opponent.vel * VELOCITY_LEAD
    return pos + scale_to_length(OUR_GOAL - pos, to_goal) + scale_to_length(ball - pos, to_ball)


@compiled
def predict_dribble_direction(ball: Vec) -> Vec:
    """Return the most dangerous direction: along the pitch, and at the goal from near the area."""
    progress = (-ball.real - CONVERGENCE_DEPTH) / (PENALTY_AREA_X - CONVERGENCE_DEPTH)
    target_y = (1.0 - clamp(progress, MIN_CONVERGENCE, 1.0)) * ball.imag
    return scale_to_length(complex(DRIBBLE_TARGET_X, target_y) - ball, 1.0)


@compiled
def find_block_position(motion: PlayerMotion, ball: Vec, step: Vec, delay: int) -> tuple[Vec, int]:
    """Return where and when a player reaches a ball that moves by `step` after `delay` cycles.

    The cycle is MAX_CYCLES if it cannot.
    """
    for cycle in range(delay, delay + MAX_BLOCK_CYCLES):
        if estimate_reach_cycles(motion, ball, BLOCK_RADIUS) <= cycle:
            return ball, cycle
        if ball.real < MIN_BLOCK_X:
            break
        ball += step
    return ball, MAX_CYCLES
