"""The game's definitions: parameters, play modes, geometry, physics, percepts and commands."""
