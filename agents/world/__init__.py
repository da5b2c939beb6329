"""Percepts to the world model and the intercept table, in metres, cycles and degrees.

"The agent" is the player that owns the model, `world.me`. Variances are for each axis.
"""
