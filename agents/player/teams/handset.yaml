# The root of all teams. Its tactics are the defaults in agents/strategy/models/tactic_parameters.py.
format: 1
formation: 4-3-3
rules: learned
worth: learned
coach: {}
extension: null
