"""The online coach: `observer` runs compiled in every cycle, and `coach` when it asks for that."""
