# An offside trap: a high line of backs who stay level with their opponents.
format: 1
base: handset
formation: 4-4-2
tactics:
  defensive_line: 7
  midfield_line: 3
  goal_side: 0.5
