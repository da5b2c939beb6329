"""An opponent's strategy as a Moore machine: its actions are the outputs, and ours the inputs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class Automaton:
    """A Moore machine with stochastic outputs. The initial state is 0."""

    successor: np.ndarray  # [state, our action]: the next state
    probabilities: np.ndarray  # [state, its action]

    @classmethod
    def from_outputs(
        cls, successor: Sequence[Sequence[int]], outputs: Sequence[int], action_count: int
    ) -> Automaton:
        """Return the deterministic automaton that always plays `outputs[state]`."""
        return cls(np.array(successor), np.eye(action_count)[list(outputs)])

    def __len__(self) -> int:
        return len(self.successor)

    @property
    def outputs(self) -> np.ndarray:
        """The most probable action of each state."""
        return self.probabilities.argmax(axis=1)

    def compute_states(self, actions: Iterable[int]) -> list[int]:
        """Return the state before each of our `actions`, and then the final state."""
        successor, states = self.successor.tolist(), [0]
        for action in actions:
            states.append(successor[states[-1]][action])
        return states

    def compute_rewards(self, payoffs: np.ndarray) -> np.ndarray:
        """Return our expected payoffs [..., state, our action], from `payoffs[..., ours, its]`."""
        return self.probabilities @ payoffs.swapaxes(-1, -2)


def draw_automaton(state_count: int, action_count: int, rng: np.random.Generator) -> Automaton:
    """Return a random deterministic automaton, strongly connected so that no loss is permanent."""
    while True:
        successor = rng.integers(state_count, size=(state_count, action_count))
        if all(len(_find_reachable(successor, s)) == state_count for s in range(state_count)):
            outputs = rng.integers(action_count, size=state_count)
            return Automaton(successor, np.eye(action_count)[outputs])


def remove_unreachable(successor: np.ndarray) -> np.ndarray:
    """Return the transitions of the reachable states, numbered in a canonical order."""
    reachable = _find_reachable(successor, 0)
    renumbered = np.zeros(len(successor), np.int64)
    renumbered[reachable] = np.arange(len(reachable))
    return renumbered[successor[reachable]]


def _find_reachable(successor: np.ndarray, start: int) -> list[int]:
    """Return `start` and the states reachable from it, in breadth-first order."""
    edges, reachable = successor.tolist(), [start]
    for state in reachable:
        reachable += [target for target in dict.fromkeys(edges[state]) if target not in reachable]
    return reachable
