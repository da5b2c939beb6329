"""Readers of the files that a team file names. Nothing here is compiled."""
