"""Use the rules for passes of up to 15 m, and reject all longer ones."""

from agents.player.extension import Pass
from agents.player.footballer import Footballer


def pass_odds(player: Footballer, candidate: Pass) -> float:
    return candidate.odds if candidate.length <= 15 else 0.0
