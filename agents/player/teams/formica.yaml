format: 1
base: handset
