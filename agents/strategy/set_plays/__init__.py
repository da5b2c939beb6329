"""Kick-offs, restarts and the penalty shoot-out."""
