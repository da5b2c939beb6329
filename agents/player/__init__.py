"""One player's cycle: perceive, decide, act."""
