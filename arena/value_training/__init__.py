"""Trains the value network from matches."""
