"""Algorithms on arrays, which know no sockets and no soccer."""
