# Two banks of four behind two strikers.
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
    shirts: [6, 7]
    kick_off: [-10, 6]
    attack:
      x: [-36, -27, -13, 1, 15, 28, 33]
      y: [7, 8, 8, 8, 8, 7, 6]
      toward: 0.3
      across: 0.35
    defence:
      x: [-41, -35, -22, -7, 7, 20, 26]
      y: [4, 5, 6, 6, 6, 6, 6]
      toward: 0.35
      across: 0.35
  - role: midfielder
    shirts: [8, 9]
    kick_off: [-5, 20]
    attack:
      x: [-28, -17, -1, 16, 30, 41, 45]
      y: [23, 25, 26, 25, 23, 18, 13]
      toward: 0.2
      across: 0.3
    defence:
      x: [-37, -30, -17, -2, 14, 29, 36]
      y: [14, 16, 18, 19, 19, 17, 15]
      toward: 0.3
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
