"""Best responses to an automaton. `payoffs` are ours, indexed [our action, its action]."""

import numpy as np

from learning.games.automaton import Automaton

# So near 1 that the best discounted policy also has the best long-run average.
LONG_RUN_DISCOUNT = 1.0 - 1e-7
TIE_TOLERANCE = 1e-6


def compute_best_average(opponent: Automaton, payoffs: np.ndarray) -> float:
    """Return the maximum long-run payoff per round: Karp's maximum mean cycle."""
    state_count, rewards = len(opponent), opponent.compute_rewards(payoffs)
    max_sums = np.full((state_count + 1, state_count), -np.inf)  # [path length, last state]
    max_sums[0, 0] = 0.0
    for length in range(state_count):
        np.maximum.at(max_sums[length + 1], opponent.successor, max_sums[length, :, None] + rewards)
    is_end = np.isfinite(max_sums[-1])
    lengths = np.arange(state_count, 0, -1)[:, None]
    means = (max_sums[-1, is_end] - max_sums[:-1, is_end]) / lengths
    return float(means.min(axis=0).max())


def compute_best_response(
    opponent: Automaton, payoffs: np.ndarray, discount: float = LONG_RUN_DISCOUNT
) -> np.ndarray:
    """Return our best action in each state; by default, for the long-run average."""
    rewards = opponent.compute_rewards(payoffs)
    return compute_action_values(opponent.successor, rewards, discount).argmax(axis=-1)


def compute_action_values(
    successor: np.ndarray, rewards: np.ndarray, discount: float
) -> np.ndarray:
    """Return the optimal Q-values for `rewards[..., state, action]`, by policy iteration."""
    states, identity = np.arange(len(successor)), np.eye(len(successor))
    policy = rewards.argmax(axis=-1)
    while True:
        transitions = identity[successor[states, policy]]
        policy_rewards = np.take_along_axis(rewards, policy[..., None], axis=-1)
        values = np.linalg.solve(identity - discount * transitions, policy_rewards)[..., 0]
        action_values = rewards + discount * values[..., successor]
        tolerance = TIE_TOLERANCE * (1.0 + np.abs(values) * (1.0 - discount))
        can_improve = action_values.max(axis=-1) > values + tolerance
        if not can_improve.any():
            return action_values
        policy = np.where(can_improve, action_values.argmax(axis=-1), policy)
