"""High skills: soccer actions, which take other players into account."""
