"""Shoot on sight from 20 m, at the post that their goalie has left."""

from agents.game.pitch import THEIR_GOAL
from agents.player.footballer import Footballer, Move


def on_ball(player: Footballer) -> Move | None:
    goalies = [opponent for opponent in player.opponents if opponent.goalie]
    if not goalies or abs(THEIR_GOAL - player.ball.pos) > 20:
        return None  # the planner decides
    return player.shoot(THEIR_GOAL + (6j if goalies[0].pos.imag < 0 else -6j))
