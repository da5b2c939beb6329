# From formica tune: 1 generations of 4 trials, seed 0.
format: 1
base: formica
tactics:
  roaming: 4.6
  haste: 0.00773
