"""Skills in three layers. A skill fills a command and sends nothing.

Units are metres, cycles and degrees. `agent` is `world.me`. An `angle` is relative to its body,
and a `direction` of type Vec is a unit vector in the team's frame unless noted.
"""
