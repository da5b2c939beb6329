"""Trust the rules up to 15 m, and no longer pass at all."""

from agents.player.extension import Pass
from agents.player.footballer import Footballer


def pass_odds(player: Footballer, candidate: Pass) -> float:
    return candidate.odds if candidate.length <= 15 else 0.0
