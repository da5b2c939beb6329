format: 1
about:
  preset: default
  settings: {ants: 100, passes: 6, max_rules: 60, max_terms: 4, min_cases: 3, focus: Success, top_weight: 8}
  seed: 1
  rows: 120
  ants: 5336
classes: [Failure, Miss, Success]
rules:
- if:
    from_passer_opponent1_angle: {at_most: 17.0}
    from_receiver_opponent1_angle: {at_most: 67.0}
  then: Failure
  odds: {Failure: 0.9271, Miss: 0.0005, Success: 0.0724}
  support: 41
- if:
    target_room: {at_most: -11.9}
  then: Failure
  odds: {Failure: 0.7744, Miss: 0.0023, Success: 0.2234}
  support: 9
- if:
    margin: {at_most: -9.4}
  then: Success
  odds: {Failure: 0.1714, Miss: 0.0086, Success: 0.82}
  support: 9
- if:
    from_receiver_opponent1_distance: {at_most: 3.0}
  then: Failure
  odds: {Failure: 0.5365, Miss: 0.1572, Success: 0.3062}
  support: 4
- if:
    target_room: {at_most: -5.0}
  then: Success
  odds: {Failure: 0.3829, Miss: 0.0604, Success: 0.5566}
  support: 18
- then: Success
  odds: {Failure: 0.0747, Miss: 0.0012, Success: 0.924}
  support: 39
