# The tactics that interact with the pass rules, for `formica tune --space`: [low, high, step].
format: 1
tactics:
  possession_worth: [0.01, 0.15, 0.02]
  loss_cost: [0, 0.15, 0.02]
  pressure_cost: [0, 0.7, 0.1]
  haste: [0, 0.012, 0.0015]
  foresight: [0.1, 1, 0.12]
  dribble_worth: [0.85, 1.1, 0.02]
