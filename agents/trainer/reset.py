"""Invalidates a world model after the trainer has moved the ball and the players."""

from agents.game.numbering import PLAYER_COUNT
from agents.world.world_model import MAX_CYCLES, UNKNOWN_VARIANCE, WorldModel, get_player
from learning.compiled import compiled


@compiled
def reset_world_model(world: WorldModel) -> None:
    """Mark every position estimate as unknown and every view sector as unseen."""
    world.me.pos_variance = world.me.body_variance = UNKNOWN_VARIANCE
    world.ball.age = world.ball.vel_age = world.announced_pass.age = MAX_CYCLES
    world.ball.is_lost = True
    for index in range(PLAYER_COUNT):
        player = get_player(world, index)
        player.is_known, player.vel, player.frozen_cycles = False, 0j, 0
        player.age = player.body_age = MAX_CYCLES
    world.view_state.last_seen_cycles[:] = world.cycle - MAX_CYCLES
