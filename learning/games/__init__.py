"""Repeated two-player games: payoff matrices, automata, opponent learners and best responses."""
