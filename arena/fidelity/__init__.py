"""Checks of the embedded simulator against rcssserver: `python -m arena.fidelity --help`."""
