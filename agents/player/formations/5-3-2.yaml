# Three centre backs between wing backs, three in midfield, and two strikers.
# Each list has a value for the ball at x = -52.5, -35, -17.5, 0, 17.5, 35 and 52.5.
format: 1
shift: [0.5, 0.7, 1, 1, 1, 0.9, 0.7]
posts:
  - role: centre_back
    shirts: [2, 3]
    kick_off: [-19, 9]
    attack:
      x: [-46, -39, -27, -14, -4, -1, -0.5]
      y: [10, 11, 12, 12, 12, 12, 12]
      toward: 0.15
      across: 0.2
    defence:
      x: [-48.5, -44, -33, -20, -8, -2, -1]
      y: [5, 7, 8, 9, 10, 10, 10]
      toward: 0.2
      across: 0.22
  - role: centre_back
    shirts: [6]
    kick_off: [-20, 0]
    attack:
      x: [-47, -40, -28, -15, -5, -2, -1]
      y: [0, 0, 0, 0, 0, 0, 0]
      toward: 0.2
      across: 0.2
    defence:
      x: [-48.5, -44, -33, -20, -8, -2, -1]
      y: [0, 0, 0, 0, 0, 0, 0]
      toward: 0.2
      across: 0.2
  - role: full_back
    shirts: [4, 5]
    kick_off: [-16, 21]
    attack:
      x: [-40, -30, -15, 1, 16, 30, 37]
      y: [22, 24, 26, 26, 26, 24, 20]
      toward: 0.2
      across: 0.3
    defence:
      x: [-48, -43, -32, -18, -4, 8, 14]
      y: [11, 14, 18, 20, 21, 21, 20]
      toward: 0.27
      across: 0.25
  - role: holder
    shirts: [9]
    kick_off: [-11, 0]
    attack:
      x: [-38, -29, -16, -2, 13, 26, 32]
      y: [0, 0, 0, 0, 0, 0, 0]
      toward: 0.35
      across: 0.35
    defence:
      x: [-42, -36, -25, -10, 4, 18, 24]
      y: [0, 0, 0, 0, 0, 0, 0]
      toward: 0.35
      across: 0.35
  - role: midfielder
    shirts: [7, 8]
    kick_off: [-6, 10]
    attack:
      x: [-31, -21, -6, 10, 25, 37, 42]
      y: [12, 13, 13, 12, 11, 9, 7]
      toward: 0.3
      across: 0.3
    defence:
      x: [-39, -32, -19, -3, 13, 28, 35]
      y: [7, 9, 10, 11, 11, 10, 9]
      toward: 0.35
      across: 0.35
  - role: striker
    shirts: [10, 11]
    kick_off: [-1, 9.5]
    attack:
      x: [-10, 0, 16, 30, 40, 46, 48]
      y: [9, 9, 9, 8, 7, 6, 4]
      toward: 0.25
      across: 0.2
    defence:
      x: [-16, -10, 0, 12, 27, 40, 45]
      y: [7, 7, 7, 7, 7, 6, 5]
      toward: 0.3
      across: 0.3
