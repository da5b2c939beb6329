# A deep block: five narrow backs behind a midfield that has dropped to them.
format: 1
base: handset
formation: 5-3-2
tactics:
  defensive_line: -5
  midfield_line: -4
  forward_line: -3
  defending_width: 0.9
