"""The experiments of the paper on the game-theoretic coach."""
