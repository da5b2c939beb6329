# A high press: the whole team goes for the ball, and tackles at a probability of 0.6.
format: 1
base: handset
tactics:
  midfield_line: 4
  defensive_line: 3
  pressing_range: 9
  dribbler_speed: 0.55
  tackle_odds: 0.6
  stamina_reserve: 2500
