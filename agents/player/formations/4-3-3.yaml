# Four backs, a holder behind two midfielders, and three forwards.
# Each list has a value for the ball at x = -52.5, -35, -17.5, 0, 17.5, 35 and 52.5.
format: 1
shift: [0.5, 0.7, 1, 1, 1, 0.9, 0.7]
posts:
  - role: centre_back
    shirts: [2, 3]
    kick_off: [-18, 6]
    attack:
      x: [-46, -39, -26, -13, -3, -1, -0.5]
      y: [7, 8, 9, 9, 8, 8, 8]
      toward: 0.15
      across: 0.2
    defence:
      x: [-48.5, -43, -31, -17, -6, -1, -0.5]
      y: [3.5, 4.5, 5.5, 6.5, 7, 8, 8]
      toward: 0.17
      across: 0.25
  - role: full_back
    shirts: [4, 5]
    kick_off: [-17, 18]
    attack:
      x: [-43, -34, -21, -7, 5, 18, 27]
      y: [19, 21, 23, 23, 23, 21, 20]
      toward: 0.25
      across: 0.3
    defence:
      x: [-48, -42, -30, -16, -4, 2, 4]
      y: [9.5, 12, 15, 17, 18, 19, 19]
      toward: 0.3
      across: 0.27
  - role: holder
    shirts: [6]
    kick_off: [-11, 0]
    attack:
      x: [-38, -29, -16, -3, 11, 26, 34]
      y: [0, 0, 0, 0, 0, 0, 0]
      toward: 0.35
      across: 0.35
    defence:
      x: [-42, -36, -24, -9, 5, 18, 24]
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
  - role: winger
    shirts: [9, 10]
    kick_off: [-1, 22]
    attack:
      x: [-18, -6, 12, 28, 39, 46, 48]
      y: [25, 26, 26, 24, 21, 15, 10]
      toward: 0.17
      across: 0.3
    defence:
      x: [-24, -17, -6, 9, 24, 38, 44]
      y: [18, 19, 20, 20, 19, 16, 12]
      toward: 0.25
      across: 0.3
  - role: striker
    shirts: [11]
    kick_off: [-1, 9.5]
    attack:
      x: [-10, 0, 16, 30, 40, 46, 48]
      y: [0, 0, 0, 0, 0, 0, 0]
      toward: 0.25
      across: 0.25
    defence:
      x: [-14, -9, 0, 13, 28, 41, 45]
      y: [0, 0, 0, 0, 0, 0, 0]
      toward: 0.3
      across: 0.3
