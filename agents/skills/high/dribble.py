"""Dribbling: one kick, then dashes until the agent reaches the ball again."""

from agents.game.command import Command
from agents.game.geometry import EPSILON, Vec, cross, get_distance, get_length
from agents.game.params import ServerParams
from agents.skills.intermediate.go_to_point import arrive_at_point
from agents.skills.low.ball_commands import kick_ball
from agents.world.intercept_table import ReachModel
from agents.world.reach_model import compute_turning_sprint, get_body_angle, predict_drift
from agents.world.world_model import WorldModel
from learning.compiled import compiled

FORWARD_OFFSET = 0.45  # metres from the agent to the ball, when it reaches the ball again
LATERAL_OFFSET = 0.45
COLLISION_DISTANCE = 0.47  # metres; a ball that passes nearer may collide with the agent
PATH_OFFSET = COLLISION_DISTANCE + 0.08  # from the ball's path to the agent's, allowing for noise
ARRIVAL_RADIUS = 0.25  # metres
SPRINT_FRACTION = 0.96  # of the sprint distance, which allows for dash noise
MIN_MOVING_SPEED = 0.1  # metres a cycle; a slower ball has no path to avoid


@compiled
def compute_dribble_target(
    world: WorldModel, server: ServerParams, direction: Vec, cycles: int
) -> Vec:
    """Return where the ball should be after `cycles`. It stays on its side of the agent."""
    player = world.me
    angle = abs(get_body_angle(player, direction))
    run_length = max(0.0, compute_turning_sprint(server, player, cycles - 1, angle))
    run_end = predict_drift(player, cycles) + direction * SPRINT_FRACTION * run_length
    y_sign = 1.0 if cross(direction, world.ball.pos - player.pos) > 0.0 else -1.0
    return run_end + direction * complex(FORWARD_OFFSET, y_sign * LATERAL_OFFSET)


@compiled
def collides_with_self(world: WorldModel, model: ReachModel, vel: Vec) -> bool:
    """Return whether a ball kicked at `vel` may collide with the agent in the next cycle."""
    next_pos = world.ball.pos + vel * model.travel_factors[1]
    return get_distance(next_pos, world.me.pos + world.me.vel) < COLLISION_DISTANCE


@compiled
def dribble_ball(
    world: WorldModel, server: ServerParams, target: Vec, vel: Vec, cycles: int, command: Command
) -> None:
    """Kick the ball at `vel`. If it has that velocity, run beside it to `target` in `cycles`."""
    player, ball, speed = world.me, world.ball, get_length(world.ball.vel)
    if get_length(vel - ball.vel) > EPSILON:
        kick_ball(world, server, vel, command)
    elif speed < MIN_MOVING_SPEED:
        arrive_at_point(server, player, target, cycles, FORWARD_OFFSET + LATERAL_OFFSET, command)
    else:
        rotation = 1j if cross(ball.vel, player.pos - ball.pos) > 0.0 else -1j
        point = target + ball.vel * rotation * (PATH_OFFSET / speed)
        arrive_at_point(server, player, point, cycles, ARRIVAL_RADIUS, command)
