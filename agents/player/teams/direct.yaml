# Fast through balls: possession counts for little, and forwards live on the offside line.
format: 1
base: handset
tactics:
  possession_worth: 0.01
  loss_cost: 0.015
  haste: 0.007
  running_behind: 1.2
  forwards_push: 6
