"""The rules of the game. Each has its own state record in `arena.simulator.state`."""
