"""Mor, Goldman and Rosenschein's learner for simple automata in the prisoner's dilemma.

A simple automaton is one cycle of two runs of states. Each state expects one of our actions; the
other causes one round of defection and a restart. Its type is named after our payoffs in the runs:

    3-4: it cooperates throughout, and expects first cooperation and then defection.
    0-3: it first defects and then cooperates, and expects cooperation throughout.

The learner keeps every simple automaton that is consistent with the rounds so far. Playing what the
first of them expects, in the order of `list_simple_automata`, is exactly Learn3-4. Unlike a fixed
sequence of probes, this learns from actions chosen by others, and detects a non-simple opponent.
"""

import functools
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from learning.games.automaton import Automaton


class DilemmaAction(IntEnum):
    """An action of the prisoner's dilemma."""

    COOPERATE = 0
    DEFECT = 1


C, D = DilemmaAction
DILEMMA_PAYOFFS = np.array([[3.0, 0.0], [4.0, 1.0]])  # ours, indexed [our action, its action]


class StateRun(NamedTuple):
    """Consecutive states with the same `output`, which expect the same action from us."""

    length: int
    output: DilemmaAction
    expected: DilemmaAction


class SimpleAutomaton:
    """A cycle of `runs`, and a final punishment state."""

    def __init__(self, *runs: StateRun) -> None:
        self.runs = runs
        cycle = [run for run in runs for _ in range(run.length)]
        self.outputs = [run.output for run in cycle] + [D]
        self.expected = [run.expected for run in cycle] + [D]
        self.successor = [
            [(state + 1) % len(cycle) if ours == run.expected else len(cycle) for ours in (C, D)]
            for state, run in enumerate(cycle)
        ] + [[0, 0]]
        self.cycle_payoff = np.mean([DILEMMA_PAYOFFS[run.expected, run.output] for run in cycle])

    def to_automaton(self) -> Automaton:
        """Return the equivalent Moore machine."""
        return Automaton.from_outputs(self.successor, self.outputs, len(DilemmaAction))


def build_three_four(three_count: int, four_count: int) -> SimpleAutomaton:
    """Return the automaton whose cycle pays 3 `three_count` times, then 4 `four_count` times."""
    return SimpleAutomaton(StateRun(three_count, C, C), StateRun(four_count, C, D))


@functools.cache
def list_simple_automata(max_cycle_length: int) -> tuple[SimpleAutomaton, ...]:
    """Return all of them, 3-4 before 0-3, by ascending first run and descending second run."""
    lengths = [
        (first, second)
        for first in range(1, max_cycle_length)
        for second in range(max_cycle_length - first, 0, -1)
    ]
    return (
        *(build_three_four(threes, fours) for threes, fours in lengths),
        *(SimpleAutomaton(StateRun(zeros, D, C), StateRun(rest, C, C)) for zeros, rest in lengths),
        build_three_four(1, 0),
        build_three_four(0, 1),
    )


class MorLearner:
    """Learn, Learn0-3 and Learn3-4 for cycles of up to `max_cycle_length` states."""

    def __init__(self, max_cycle_length: int = 12) -> None:
        # Each consistent automaton, with its state. None is left if the opponent is not simple.
        self.hypotheses = [(simple, 0) for simple in list_simple_automata(max_cycle_length)]
        self._zero_count = 0  # consecutive payoffs of 0
        self._max_zero_count = 2  # Learn0-3's 2^i
        self._defections_left = 0

    def choose_action(self) -> int:
        """Return our next action. The first is to cooperate, whose payoff tells 3-4 from 0-3."""
        if not self.hypotheses or self._defections_left:
            return D
        simple, state = self.hypotheses[0]
        return simple.expected[state]

    def observe_round(self, ours: int, theirs: int) -> None:
        """Advance the hypotheses that predicted `theirs`, and discard the others."""
        self.hypotheses = [
            (simple, simple.successor[state][ours])
            for simple, state in self.hypotheses
            if simple.outputs[state] == theirs
        ]
        # Learn0-3: answer more than 2^i consecutive zeros with 4^i defections, and increment i.
        self._defections_left = max(0, self._defections_left - 1)
        self._zero_count = self._zero_count + 1 if (ours, theirs) == (C, D) else 0
        if self._zero_count > self._max_zero_count:
            self._defections_left = self._max_zero_count**2
            self._max_zero_count *= 2
