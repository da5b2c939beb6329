# Holds its zones, marks nobody, and sends one player straight at the ball.
format: 1
base: handset
tactics:
  marking_zone: 0
  dribbler_speed: 0
  pressing_range: 0
  defensive_line: 3
