# The hand-set team with the learned value. Tuning starts here.
format: 1
base: handset
tactics:
  learned_worth: 0.4
  learned_cost: 0.3
  learned_runs: 0.4
  loss_cost: 0.04
