# The baseline of the learned rules.
# From formica tune: 3 generations of 84 trials on ball_space.yaml, seed 0.
format: 1
base: formica
rules: margin
tactics:
  possession_worth: 0.0632
  loss_cost: 0.0485
  pressure_cost: 0.198
  haste: 0.00589
  foresight: 0.513
  dribble_worth: 0.989
