"""Number 6 follows their number 11 everywhere, a step nearer to our goal."""

from agents.game.pitch import OUR_GOAL
from agents.player.footballer import Footballer, Move


def defend(player: Footballer) -> Move | None:
    for opponent in player.opponents:
        if (player.me.number, opponent.number) == (6, 11):
            return player.go_to(opponent.pos + (OUR_GOAL - opponent.pos) * 0.03, urgency=0.8)
    return None
