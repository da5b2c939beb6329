# Wing play: the touchline is as good as the middle, and full backs overlap.
format: 1
base: handset
tactics:
  width_cost: 0.1
  attacking_width: 1.15
  overlap: 8
