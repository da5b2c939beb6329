# Columns of pass tables of format 1 that play no longer computes, as combined attributes.
format: 1
combined:
  safety:
    min:
    - bias: -2.64
      sum:
      - {column: margin}
      - {column: receiver_slack, weight: 0.33, low: 0, high: 5}
      - {column: end_speed, weight: 2.2, high: 1.2}
    - bias: 0.8
      sum:
      - {column: passer_room, weight: 3}
