format: 1
tactics:
  roaming: [3, 13, 2]
  haste: [0, 0.012, 0.002]
