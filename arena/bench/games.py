"""The payoffs and speed of the opponent learners. `python -m arena.bench.games` runs more."""

from collections.abc import Iterator

import numpy as np

from arena.bench._measurement import Measurement, measure_cpu_seconds
from learning.games import simple_automaton_learner as mor
from learning.games.automaton import draw_automaton
from learning.games.automaton_learner import AutomatonLearner
from learning.games.best_response import compute_best_average
from learning.games.repeated_game import BestResponder, play_repeated_game

MAX_CYCLE_LENGTH, MOR_ROUNDS = 12, 250
ACTION_COUNT, MAX_STATES = 5, 8
ERROR_RATE = 0.1
TRAINING_ROUNDS, TEST_ROUNDS = 1500, 500


def run_mor_trial(simple: mor.SimpleAutomaton) -> tuple[int, float, float]:
    """Return the rounds until the payoffs are periodic, their mean then, and the optimal mean."""
    opponent, period = simple.to_automaton(), sum(run.length for run in simple.runs)
    learner = mor.MorLearner(MAX_CYCLE_LENGTH)
    payoffs = play_repeated_game(learner, opponent, mor.DILEMMA_PAYOFFS, MOR_ROUNDS)
    rounds = int(np.flatnonzero(payoffs[period:] != payoffs[:-period]).max(initial=-1)) + 1
    return rounds, payoffs[-period:].mean(), compute_best_average(opponent, mor.DILEMMA_PAYOFFS)


def run_general_trial(state_count: int, seed: int) -> float:
    """Return the trained general learner's payoff as a fraction of the best response's."""
    rng = np.random.default_rng(seed)
    opponent = draw_automaton(state_count, ACTION_COUNT, rng)
    matrix = rng.uniform(0.0, 4.0, (ACTION_COUNT, ACTION_COUNT))
    player = BestResponder(matrix, TRAINING_ROUNDS, seed)
    round_count = TRAINING_ROUNDS + TEST_ROUNDS
    payoffs = play_repeated_game(player, opponent, matrix, round_count, ERROR_RATE, seed)
    return float(payoffs[TRAINING_ROUNDS:].mean() / compute_best_average(opponent, matrix))


def measure(trials: int = MAX_STATES) -> Iterator[Measurement]:
    """Run Mor's learner on every simple automaton, and the general one on `trials` random ones."""
    automata = mor.list_simple_automata(MAX_CYCLE_LENGTH)
    rounds, payoffs, best_payoffs = np.array([run_mor_trial(simple) for simple in automata]).T
    count = int(np.isclose(payoffs, [simple.cycle_payoff for simple in automata]).sum())
    yield Measurement(f"Mor: sustained payoff reached, of {len(automata)}", count, "automata")
    yield Measurement("Mor: mean time to learn", rounds.mean(), "rounds")
    yield Measurement("Mor: longest time to learn", rounds.max(), "rounds")
    yield Measurement("Mor: mean payoff", payoffs.mean(), "a round")
    yield Measurement("Mor: mean payoff of the exact best response", best_payoffs.mean(), "a round")

    fractions = np.array([run_general_trial(1 + n % MAX_STATES, 2000 + n) for n in range(trials)])
    yield Measurement("general: mean share of the best response", 100 * fractions.mean(), "%")
    yield Measurement("general: least share of the best response", 100 * fractions.min(), "%")
    count = int((fractions >= 0.95).sum())
    yield Measurement(f"general: at 95% or more, of {trials}", count, "automata")
    for length in (200, 5000):
        learner = AutomatonLearner(ACTION_COUNT, ACTION_COUNT, MAX_STATES)
        for actions in np.random.default_rng(0).integers(ACTION_COUNT, size=(length, 2)).tolist():
            learner.observe_round(*actions)
        seconds = measure_cpu_seconds(learner.fit)
        yield Measurement(f"general: one fit of {length} rounds", 1e3 * seconds, "ms")


if __name__ == "__main__":
    for name, value, unit in measure(trials=5 * MAX_STATES):
        print(f"{name}: {value:.4g} {unit}")
