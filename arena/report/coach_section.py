"""The coach's section of the report: its payoffs, its opponent models and its advice."""

import cmath
import math
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from agents.game.advice import AttackerAction
from agents.game.numbering import UNUMS
from agents.game.pitch import TEAM_SIZE
lazy from agents.coach.coach import Coach
lazy from agents.coach.settings import ATTACKER_ACTION_NAMES, DEFENDER_ACTION_NAMES
lazy from learning.games.automaton import Automaton

# No duel with the ball has the action INTERCEPT.
BALL_ACTIONS = [action for action in AttackerAction if action != AttackerAction.INTERCEPT]
RING_RADIUS = 72.0  # on which states are drawn, in a diagram 260 wide
STATE_RADIUS = 21.0
# The control points of an edge as multiples of its chord. Opposite edges bend apart.
ARC = (0.35 + 0.2j, 0.65 + 0.2j)
LOOP = (55 - 33j, 55 + 33j)  # those of a self-loop, with +x pointing out of the ring


class AutomatonDiagram(NamedTuple):
    """An automaton laid out for SVG."""

    nodes: list[tuple[complex, str, float]]  # the centre, the likeliest reply and its probability
    edges: list[tuple[str, list[complex]]]  # the actions' initials, and a cubic Bézier curve
    radius: float = STATE_RADIUS


class CoachSection(NamedTuple):
    """The data of `assets/coach.html`."""

    replies: list[str]
    opponent_shape: str
    # By title, the team first: a list of the payoff and the rounds of each reply, by action.
    payoffs: dict[str, dict[str, list[tuple[float, int]]]]
    diagrams: dict[str, AutomatonDiagram]  # by title
    times: list[int]  # the cycle of each advice message, and then the last cycle
    advice: dict[str, list[float]]  # each action's bias, and the risk, by message


def build_coach_section(coach: Coach, last_cycle: int) -> CoachSection:
    """Return what `coach` has learned and advised by `last_cycle`."""
    table = coach.knowledge.attack
    payoffs = {"The team": _label_payoffs(table.compute_team_matrix(), table.rounds.sum(axis=0))}
    matrices = table.compute_player_matrices()
    for unum, matrix, rounds in zip(UNUMS, matrices, table.rounds, strict=True):
        payoffs[f"No. {unum}"] = _label_payoffs(matrix, rounds)
    models = coach.advisor.update_models()
    automata = {"The general learner": coach.advisor.general_learner.model}
    for unum, model in zip(UNUMS, models, strict=True):
        if model.learner == "Mor":
            automata[f"Mor's learner, no. {unum}"] = model.automaton
    diagrams = {title: build_diagram(automaton) for title, automaton in automata.items()}
    shape = "-".join(str(len(line)) for line in coach.opponent_lines)
    messages = [np.asarray(message.advice) for message in coach.advice_messages]
    times = [int(message["issued"][0]) for message in messages] + [last_cycle]
    # The mean over the outfield players, each in its automaton's state at the time.
    biases = [m["bias"][range(TEAM_SIZE), m["state"]][1:].mean(axis=0) for m in messages]
    advice = {name: [bias[i] for bias in biases] for i, name in enumerate(ATTACKER_ACTION_NAMES)}
    advice["risk"] = [message["risk"][0] for message in messages]
    return CoachSection(DEFENDER_ACTION_NAMES, shape, payoffs, diagrams, times, advice)


def _label_payoffs(payoffs: np.ndarray, rounds: np.ndarray) -> dict[str, list[tuple[float, int]]]:
    return {
        action.name.lower(): list(zip(payoffs[action], rounds[action].astype(int), strict=True))
        for action in BALL_ACTIONS
    }


def build_diagram(automaton: Automaton) -> AutomatonDiagram:
    """Lay out the states of `automaton` on a ring, with the initial state on the left."""
    state_count = len(automaton)
    normals = [-cmath.rect(1.0, math.tau * state / state_count) for state in range(state_count)]
    centres = [normal * RING_RADIUS * (state_count > 1) for normal in normals]
    nodes = [
        (centre, DEFENDER_ACTION_NAMES[row.argmax()], float(row.max()))
        for centre, row in zip(centres, automaton.probabilities, strict=True)
    ]
    labels: dict[tuple[int, int], str] = defaultdict(str)
    for source, targets in enumerate(automaton.successor.tolist()):
        for action in BALL_ACTIONS:
            labels[source, targets[action]] += action.name[0]
    edges = [
        (label, _compute_curve(centres[source], centres[target], normals[source]))
        for (source, target), label in labels.items()
    ]
    return AutomatonDiagram(nodes, edges)


def _compute_curve(source: complex, target: complex, normal: complex) -> list[complex]:
    axis, controls = (target - source, ARC) if source != target else (normal, LOOP)
    first, second = (source + axis * control for control in controls)
    start = source + cmath.rect(STATE_RADIUS, cmath.phase(first - source))
    return [start, first, second, target + cmath.rect(STATE_RADIUS, cmath.phase(second - target))]
