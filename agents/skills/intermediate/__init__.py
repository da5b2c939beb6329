"""Intermediate skills: moving the agent, the ball or the view to a given target."""
