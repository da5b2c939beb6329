format: 1
about:
  preset: default
  settings: {ants: 100, passes: 6, max_rules: 60, max_terms: 4, min_cases: 3, focus: Success}
  seed: 0
  rows: 7000
  ants: 30862
  server: rcssserver
  opponent: helios-base
  passes: {opponent_rallies: 1500, own_rallies: 3500, embedded_matches: 2000, recount: 3000}
classes: [Success, Failure, Miss]
rules:
- if:
    margin: {at_most: -0.1}
    margin_cycle: {at_most: 2.5}
    passer_room: {at_most: 3.3}
    offside_margin: {at_most: 19.0}
  then: Failure
  odds: {Success: 0.1961, Failure: 0.5659, Miss: 0.238}
  support: 91
- if:
    target_x: {above: 43.0}
    margin: {at_most: -0.1}
  then: Failure
  odds: {Success: 0.1739, Failure: 0.643, Miss: 0.1832}
  support: 283
- if:
    end_speed: {above: 0.88}
    margin_cycle: {above: 6.5}
    offside_margin: {above: 16.0}
    safety: {above: 0.0, at_most: 1.0}
  then: Success
  odds: {Success: 0.7709, Failure: 0.1813, Miss: 0.0477}
  support: 230
- if:
    length: {above: 8.8}
    margin_cycle: {above: 4.5}
    passer_room: {above: 3.3}
    safety: {above: -0.5, at_most: 0.6}
  then: Success
  odds: {Success: 0.7151, Failure: 0.2707, Miss: 0.0142}
  support: 164
- if:
    second_margin: {at_most: 0.0}
    offside_margin: {at_most: 19.7}
    safety: {above: 0.0}
  then: Success
  odds: {Success: 0.5988, Failure: 0.2981, Miss: 0.1032}
  support: 25
- if:
    receiver_slack: {above: 0.96}
    line_margin: {above: 10.6}
    safety: {above: 2.94}
  then: Success
  odds: {Success: 0.9818, Failure: 0.0102, Miss: 0.008}
  support: 1709
- if:
    margin: {above: 0.86, at_most: 1.38}
    margin_cycle: {at_most: 1.5}
    safety: {above: 1.5}
  then: Success
  odds: {Success: 0.8547, Failure: 0.0971, Miss: 0.0482}
  support: 100
- if:
    target_x: {above: -16.0}
    margin: {above: 0.86}
    margin_cycle: {at_most: 3.5}
    safety: {above: 1.5, at_most: 2.3}
  then: Success
  odds: {Success: 0.8879, Failure: 0.0662, Miss: 0.0459}
  support: 340
- if:
    cycles: {at_most: 3.5}
    safety: {above: 1.83}
  then: Success
  odds: {Success: 0.9407, Failure: 0.0435, Miss: 0.0158}
  support: 164
- if:
    receiver_slack: {at_most: 3.9}
    line_margin: {above: 10.0}
    safety: {above: 1.94}
  then: Success
  odds: {Success: 0.9609, Failure: 0.0227, Miss: 0.0164}
  support: 1197
- if:
    end_speed: {above: 1.06}
    margin: {above: 0.86}
    safety: {above: 1.6}
  then: Success
  odds: {Success: 0.9251, Failure: 0.0345, Miss: 0.0404}
  support: 854
- if:
    margin: {above: 2.45}
    safety: {above: 0.6}
  then: Success
  odds: {Success: 0.8722, Failure: 0.0476, Miss: 0.0802}
  support: 29
- if:
    speed: {above: 1.47}
    margin_cycle: {above: 3.5}
    safety: {above: 1.4}
  then: Success
  odds: {Success: 0.9166, Failure: 0.0685, Miss: 0.0148}
  support: 469
- if:
    margin_cycle: {above: 3.5}
    safety: {above: 0.0, at_most: 0.6}
  then: Success
  odds: {Success: 0.5878, Failure: 0.2909, Miss: 0.1213}
  support: 216
- if:
    target_x: {above: 46.0}
  then: Success
  odds: {Success: 0.488, Failure: 0.0511, Miss: 0.4609}
  support: 4
- if:
    cycles: {above: 3.5}
    target_x: {above: -7.5}
    margin_cycle: {above: 2.5}
    safety: {above: 0.2, at_most: 1.0}
  then: Success
  odds: {Success: 0.6967, Failure: 0.2697, Miss: 0.0336}
  support: 240
- if:
    cycles: {above: 3.5}
    margin_cycle: {above: 2.5}
    safety: {above: 0.3}
  then: Success
  odds: {Success: 0.8746, Failure: 0.1139, Miss: 0.0115}
  support: 561
- if:
    speed: {above: 1.76}
    cycles: {above: 3.5}
    margin: {above: 0.86}
    safety: {above: 0.75}
  then: Success
  odds: {Success: 0.8073, Failure: 0.1375, Miss: 0.0552}
  support: 53
- if:
    margin: {above: -0.1}
    margin_cycle: {above: 1.5}
    safety: {above: 1.0}
  then: Success
  odds: {Success: 0.8049, Failure: 0.1848, Miss: 0.0104}
  support: 81
- if:
    margin: {above: 0.1}
    offside_margin: {above: 15.0}
    safety: {above: 0.0}
  then: Success
  odds: {Success: 0.6656, Failure: 0.2265, Miss: 0.1079}
  support: 83
- if:
    margin: {above: -0.1}
    target_room: {at_most: 0.2}
  then: Success
  odds: {Success: 0.4486, Failure: 0.3691, Miss: 0.1824}
  support: 81
- if:
    margin_cycle: {above: 2.5}
    second_margin: {above: -0.7}
    passer_room: {above: 0.4}
    safety: {above: -0.8}
  then: Success
  odds: {Success: 0.4785, Failure: 0.3799, Miss: 0.1416}
  support: 205
- if:
    cycles: {above: 5.5}
    second_margin: {above: 0.0, at_most: 3.86}
    passer_room: {above: 3.3}
  then: Failure
  odds: {Success: 0.442, Failure: 0.5296, Miss: 0.0284}
  support: 137
- if:
    speed: {at_most: 1.63}
    passer_room: {at_most: -0.5}
  then: Failure
  odds: {Success: 0.2647, Failure: 0.5309, Miss: 0.2044}
  support: 129
- if:
    safety: {above: 1.0}
  then: Success
  odds: {Success: 0.5956, Failure: 0.2609, Miss: 0.1435}
  support: 52
- if:
    direction: {above: 77.0}
    second_margin: {above: 1.26}
    safety: {above: -2.0}
  then: Success
  odds: {Success: 0.5476, Failure: 0.3338, Miss: 0.1185}
  support: 150
- if:
    target_x: {above: 32.5}
    margin_cycle: {at_most: 27.5}
    receiver_run: {above: 7.0}
  then: Failure
  odds: {Success: 0.1906, Failure: 0.5805, Miss: 0.2289}
  support: 167
- if:
    speed: {above: 1.71}
    second_margin: {above: 0.0}
    receiver_run: {above: 1.3}
    receiver_age: {at_most: 3.5}
  then: Failure
  odds: {Success: 0.3567, Failure: 0.4756, Miss: 0.1677}
  support: 373
- if:
    passer_room: {at_most: -0.6}
    receiver_slack: {above: 0.96}
  then: Failure
  odds: {Success: 0.2996, Failure: 0.4211, Miss: 0.2792}
  support: 232
- if:
    speed: {at_most: 1.86}
    safety: {at_most: -2.0}
  then: Miss
  odds: {Success: 0.215, Failure: 0.3907, Miss: 0.3944}
  support: 183
- if:
    length: {at_most: 10.2}
  then: Failure
  odds: {Success: 0.3305, Failure: 0.462, Miss: 0.2075}
  support: 75
- if:
    margin_age: {at_most: 9.5}
    passer_room: {above: 0.5}
    receiver_slack: {above: 0.96}
  then: Failure
  odds: {Success: 0.2838, Failure: 0.686, Miss: 0.0302}
  support: 699
- if:
    direction: {above: 43.0}
  then: Failure
  odds: {Success: 0.3344, Failure: 0.5979, Miss: 0.0676}
  support: 226
- if:
    margin_age: {above: 1.5}
  then: Failure
  odds: {Success: 0.3926, Failure: 0.4912, Miss: 0.1162}
  support: 163
- then: Failure
  odds: {Success: 0.2745, Failure: 0.5678, Miss: 0.1577}
  support: 235
