"""The embedded simulator: the game of rcssserver 19, in process or behind its UDP protocol."""

import warnings

# A SimulatedPlayer starts with a MovingObject's fields and is passed as one, which numba warns of.
warnings.filterwarnings("ignore", message=".* has been considered a subtype of ")
