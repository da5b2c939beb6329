"""Game logs and their statistics: start at `rcg.read_game` and `statistics.analyse`."""
