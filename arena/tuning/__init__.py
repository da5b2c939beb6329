"""Optimises tactics and formations by playing matches."""
