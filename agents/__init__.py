"""Everything that connects to a server."""
