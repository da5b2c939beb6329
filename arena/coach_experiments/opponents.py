"""The opponents of the coach experiments: static presets, and teams with hidden automata."""

import dataclasses

import numpy as np

from agents.coach.duel_advice import DuelAdvisor
from agents.coach.duel_detection import DEFENDER_ACTION_COUNT, DefenderAction
from agents.game.advice import AttackerAction
from agents.game.numbering import UNUMS
from agents.game.pitch import LEFT
from agents.player.team import Team
from agents.trainer.automaton_opponent import create_memory
from arena.simulator.game import Game
from arena.simulator.play import lineup, open_game
from arena.training_matches import get_our_side, load_cached_team, order_by_side
from learning.games.automaton import Automaton

STATIC_OPPONENTS = ("press", "block", "direct")
AUTOMATON_BASE_TEAM = "handset"
TRIGGERS = (AttackerAction.DRIBBLE, AttackerAction.OUTPLAY)
PRESS, RETREAT = DefenderAction.INTERCEPT, DefenderAction.RETREAT


def _build_automaton(initial: int, triggered: int, next_states: list[int]) -> Automaton:
    """TRIGGERS lead to state 1, other plays to `next_states[state]`. State 0 plays `initial`."""
    successor = [[1 if play in TRIGGERS else n for play in AttackerAction] for n in next_states]
    outputs = [initial] + [triggered] * (len(next_states) - 1)
    return Automaton.from_outputs(successor, outputs, DEFENDER_ACTION_COUNT)


AUTOMATA = {
    "daunted": _build_automaton(PRESS, RETREAT, [0, 2, 0]),
    "provoked": _build_automaton(RETREAT, PRESS, [0, 2, 0]),
    "grudging": _build_automaton(RETREAT, PRESS, [0, 2, 3, 4, 0]),
    "grim": _build_automaton(RETREAT, PRESS, [0, 1]),
}
OPPONENTS = (*STATIC_OPPONENTS, *AUTOMATA)


def play_match(team: Team, opponent: str, seed: int, options: dict[str, str]) -> Game:
    """Return a finished embedded match against one of OPPONENTS. `seed` also selects the sides."""
    their_team = load_cached_team(AUTOMATON_BASE_TEAM if opponent in AUTOMATA else opponent)
    theirs = lineup(their_team)
    if opponent in AUTOMATA:
        theirs = dataclasses.replace(theirs, memory=create_memory(their_team, AUTOMATA[opponent]))
        their_side = "r" if get_our_side(seed) == LEFT else "l"
        options = options | {f"server::fullstate_{their_side}": "on"}
    with open_game(order_by_side(lineup(team), theirs, seed), seed, options) as game:
        game.run()
    return game


def compute_agreement(advisor: DuelAdvisor, hidden: Automaton) -> float:
    """Return the fraction of a match's rounds in which the learned model predicts PRESS or not."""
    plays = [[play for play, _ in advisor.get_rounds(unum)] for unum in UNUMS]
    predicted, expected = (
        model.probabilities[[s for row in plays for s in model.compute_states(row)[:-1]], PRESS]
        for model in (advisor.general_learner.model, hidden)
    )
    return float(np.mean((predicted > 0.5) == (expected > 0.5)))
