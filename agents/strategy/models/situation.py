"""Possession and offside, as the world model implies them."""

from agents.game.geometry import Vec
from agents.game.modes import Mode, is_offence, is_restart
from agents.game.pitch import OURS, THEIRS, clamp_to_pitch
from agents.strategy.models.tactic_parameters import Tactics
from agents.world.world_model import WorldModel
from learning.compiled import compiled

LINE_MARGIN = 1.0  # metres that positions and pass targets keep from the edge of the pitch
OFFSIDE_RISK_MARGIN = 0.3  # metres short of the offside line from which a player risks offside


@compiled
def get_possession(world: WorldModel) -> int:
    """Return OURS or THEIRS: the side that has the ball, or will have it next."""
    referee, race = world.referee, world.race
    if is_restart(referee.mode):
        return referee.side
    if is_offence(referee.mode):
        return -referee.side
    lead = race.opponent_cycles - min(race.teammate_cycles, world.me.reach)
    return OURS if lead > 0 or (lead == 0 and world.last_touch_side == OURS) else THEIRS


@compiled
def is_offside_waived(world: WorldModel) -> bool:
    """Return whether nobody can be offside from the current restart."""
    mode = world.referee.mode
    return mode == Mode.KICK_IN or mode == Mode.CORNER_KICK or mode == Mode.GOAL_KICK


@compiled
def is_risking_offside(world: WorldModel) -> bool:
    """Return whether this player is at or beyond the offside line."""
    return world.me.pos.real > world.offside_line - OFFSIDE_RISK_MARGIN


@compiled
def clamp_onside(world: WorldModel, tactics: Tactics, position: Vec) -> Vec:
    """Return the nearest point to `position` that is onside and on the pitch."""
    max_x = world.offside_line - tactics.offside_caution
    return clamp_to_pitch(complex(min(position.real, max_x), position.imag), LINE_MARGIN)
