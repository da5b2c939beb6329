"""Low skills: one server command each, with its physics inverted."""
