"""A trainer's commands, for use between two cycles from Python or from compiled code."""

from agents.game.geometry import Vec, wrap_angle
from agents.game.modes import Mode
from agents.game.numbering import get_player_index
from arena.simulator.motion import resolve_collisions
from arena.simulator.referee.mode_changes import change_mode, place_ball
from arena.simulator.referee.placement import clear_players_from_ball
from arena.simulator.referee.time_rules import kick_off
from arena.simulator.roster import refresh_all, substitute_player
from arena.simulator.state import Match, has_referee
from learning.compiled import compiled

__all__ = ["kick_off", "move_ball", "move_player", "refresh_all", "set_mode", "set_type"]


@compiled
def set_mode(match: Match, mode: Mode, side: int) -> None:
    """Set the play mode without moving the ball. A restart moves opponents away from it at once."""
    change_mode(match, mode, side)
    if match.restart.must_clear and has_referee(match):
        clear_players_from_ball(match)


@compiled
def move_ball(match: Match, pos: Vec, vel: Vec) -> None:
    """Set the ball's position in metres and velocity in metres per cycle, in the global frame."""
    place_ball(match, pos)
    match.ball.vel = vel


@compiled
def move_player(match: Match, side: int, unum: int, pos: Vec, body: float, vel: Vec) -> None:
    """Place a player, with `body` in degrees. It displaces what it hits, so move the ball last."""
    player = match.players[get_player_index(side, unum)]
    player.pos, player.vel = pos, vel
    player.body = player.next_body = wrap_angle(body)
    resolve_collisions(match)


@compiled
def set_type(match: Match, side: int, unum: int, type_id: int) -> None:
    """Replace a player with a rested one of `type_id`, 0 to 17, ignoring the coach's limits."""
    substitute_player(match, match.players[get_player_index(side, unum)], type_id)
