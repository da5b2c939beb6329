"""A self-contained directory that plays at a tournament, on a host with only a shell."""
