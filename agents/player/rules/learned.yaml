format: 2
about:
  preset: default
  settings: {ants: 100, passes: 6, max_rules: 60, max_terms: 4, min_cases: 3, focus: Success, top_weight: 8,
    secondary: Diverted, max_addends: 64, max_sums: 6, max_pheromone: 10}
  seed: 0
  rows: 100000
  constant_columns: []
  ants: 39361
  server: embedded
  opponent: null
  passes: {counterfactual: 100000, calibration: 0}
  class_factors: null
classes: [Success, Failure, Miss, Diverted, Dispossessed]
combined:
  touch_margin_score:
    bias: -24.717
    sum:
    - {column: touch_margin, weight: 0.783, low: -2.5, high: 2.6}
    - {column: margin, weight: 0.475, low: -1.7, high: 1.8}
    - {column: teammate_gap, weight: -0.471, low: 0.1, high: 4.5}
    - {column: margin_approach, weight: -2.68, low: -0.42, high: 0.42}
    - {column: release_gap, weight: 17.3, low: 1.01, high: 1.22}
    - {column: touch_room, weight: 0.74, low: 3.2, high: 4.4}
    - {column: passer_room, weight: 0.161, low: 2.2, high: 7.9}
    - {column: margin_approach, weight: 9.36, low: -0.004, high: 0.06}
    - {column: is_prepared, weight: 0.574, low: 0.0, high: 1.0}
    - {column: release_room, weight: -0.228, low: 4.2, high: 7.3}
    - {column: margin_run, weight: 0.24, low: 0.6, high: 4.5}
    - {column: target_x, weight: -0.0105, low: -24.0, high: 51.0}
    - {column: direction, weight: 0.00412, low: 30.0, high: 180.0}
    - {column: length, weight: 0.265, low: 3.3, high: 8.5}
    - {column: margin_facing, weight: -0.421, low: -0.28, high: 0.66}
    - {column: receiver_slack, weight: 0.0803, low: 0.0, high: 6.0}
    - {column: margin_age, weight: 0.0598, low: 3.0, high: 22.0}
    - {column: receiver_approach, weight: -1.29, low: -0.03, high: 0.44}
    - {column: line_margin, weight: 0.0489, low: 24.7, high: 33.7}
  touch_room_score:
    bias: -73.468
    sum:
    - {column: touch_room, weight: 0.627, low: -1.7, high: 4.6}
    - {column: second_margin, weight: 0.631, low: -2.9, high: 1.9}
    - {column: second_cycle, weight: 0.474, low: 3.6, high: 7.6}
    - {column: margin, weight: 0.187, low: -6.0, high: 5.0}
    - {column: release_gap, weight: 80.7, low: 0.95, high: 1.048}
    - {column: touch_margin, weight: -0.259, low: -2.0, high: 2.3}
    - {column: target_x, weight: -0.0397, low: 15.0, high: 51.0}
    - {column: teammate_gap, weight: -0.709, low: 14.35, high: 15.26}
  release_room_score:
    bias: 14.938
    sum:
    - {column: release_room, weight: 3.2, low: 0.0, high: 7.7}
    - {column: passer_room, weight: -2.96, low: 2.4, high: 8.6}
    - {column: second_margin, weight: 0.731, low: -1.6, high: 2.8}
    - {column: speed, weight: 2.91, low: 1.4, high: 3.0}
    - {column: passer_room, weight: -2.79, low: -0.6, high: 1.1}
    - {column: target_x, weight: -0.0402, low: -1.0, high: 40.0}
    - {column: ball_speed, weight: -1.52, low: 0.0, high: 0.57}
    - {column: target_x, weight: 0.0478, low: -11.0, high: 5.0}
    - {column: teammate_gap, weight: -0.895, low: 11.61, high: 12.21}
  passer_room_score:
    bias: 1.59
    sum:
    - {column: passer_room, weight: 2.63, low: -0.7, high: 1.4}
    - {column: offside_margin, weight: 0.0862, low: 0.0, high: 26.0}
    - {column: ball_speed, weight: 1.74, low: 0.0, high: 0.41}
    - {column: look_age, weight: -0.91, low: 2.08, high: 2.78}
  receiver_slack_score:
    bias: -38.907
    sum:
    - {column: receiver_slack, weight: 1.09, low: 0.4, high: 5.0}
    - {column: receiver_alignment, weight: 46.5, low: 0.929, high: 1.0}
    - {column: receiver_approach, weight: 7.28, low: -0.27, high: 0.09}
    - {column: cycles, weight: -0.107, low: 6.0, high: 22.0}
    - {column: receiver_slack, weight: -0.163, low: 6.0, high: 27.0}
    - {column: receiver_alignment, weight: -1.52, low: -0.73, high: 0.17}
    - {column: receiver_age, weight: -0.207, low: 0.0, high: 6.8}
    - {column: is_prepared, weight: -0.816, low: 0.0, high: 1.0}
  success_or_diverted_logit:
    soft_min: [touch_margin_score, touch_room_score, release_room_score, passer_room_score, receiver_slack_score]
  touch_room_score_2:
    bias: 0.194
    sum:
    - {column: touch_room, weight: 0.604, low: -1.3, high: 2.9}
    - {column: receiver_slack, weight: 0.338, low: 0.0, high: 3.8}
    - {column: target_room, weight: 0.199, low: -5.1, high: 0.1}
    - {column: receiver_age, weight: -0.173, low: 0.2, high: 7.0}
    - {column: passer_room, weight: 0.613, low: -0.9, high: 2.4}
    - {column: margin_age, weight: 0.132, low: 2.6, high: 10.0}
    - {column: receiver_approach, weight: 2.13, low: -0.41, high: 0.06}
  teammate_gap_score:
    bias: -1.453
    sum:
    - {column: teammate_gap, weight: 0.996, low: 0.5, high: 5.3}
    - {column: length, weight: -0.143, low: 4.0, high: 41.0}
    - {column: touch_lead, weight: 0.329, low: 3.0, high: 21.0}
    - {column: cycles, weight: -0.268, low: 6.5, high: 15.4}
    - {column: passer_room, weight: 10.4, low: -0.44, high: 0.08}
    - {column: touch_room, weight: 0.192, low: -9.0, high: 1.0}
    - {column: receiver_slack, weight: 0.954, low: 0.54, high: 1.35}
    - {column: direction, weight: 0.00533, low: 20.0, high: 180.0}
    - {column: offside_margin, weight: 0.369, low: 3.0, high: 4.8}
  success_vs_diverted_logit:
    soft_min: [touch_room_score_2, teammate_gap_score]
rules:
- if:
    success_or_diverted_logit: {above: 4.5}
    success_vs_diverted_logit: {above: 4.0}
  then: Success
  odds: {Success: 0.9929, Failure: 0.0008, Miss: 0.0008, Diverted: 0.0039, Dispossessed: 0.0016}
  support: 3098
- if:
    success_or_diverted_logit: {above: 4.03}
    success_vs_diverted_logit: {at_most: 0.3}
    direction: {above: 100.0}
  then: Diverted
  odds: {Success: 0.1884, Failure: 0.0015, Miss: 0.0002, Diverted: 0.8013, Dispossessed: 0.0086}
  support: 117
- if:
    success_or_diverted_logit: {above: 3.8}
    touch_room_score_2: {above: 4.3}
    success_vs_diverted_logit: {above: 3.6}
  then: Success
  odds: {Success: 0.983, Failure: 0.0055, Miss: 0.0011, Diverted: 0.0064, Dispossessed: 0.0041}
  support: 6637
- if:
    receiver_slack_score: {at_most: 2.8}
    success_or_diverted_logit: {above: 1.14, at_most: 1.9}
    success_vs_diverted_logit: {above: 1.74}
  then: Success
  odds: {Success: 0.7093, Failure: 0.1242, Miss: 0.0414, Diverted: 0.0998, Dispossessed: 0.0253}
  support: 1679
- if:
    success_or_diverted_logit: {above: 1.05, at_most: 1.5}
    success_vs_diverted_logit: {above: 3.12}
  then: Success
  odds: {Success: 0.7861, Failure: 0.1206, Miss: 0.0291, Diverted: 0.0272, Dispossessed: 0.0371}
  support: 1453
- if:
    success_or_diverted_logit: {above: 1.67}
    success_vs_diverted_logit: {at_most: -1.3}
  then: Diverted
  odds: {Success: 0.1579, Failure: 0.0748, Miss: 0.0149, Diverted: 0.7474, Dispossessed: 0.005}
  support: 153
- if:
    success_or_diverted_logit: {above: 0.3}
    teammate_gap_score: {at_most: -1.8}
  then: Diverted
  odds: {Success: 0.0596, Failure: 0.2639, Miss: 0.0248, Diverted: 0.6297, Dispossessed: 0.022}
  support: 380
- if:
    success_or_diverted_logit: {above: 0.3, at_most: 1.9}
    teammate_gap_score: {at_most: -1.0}
  then: Diverted
  odds: {Success: 0.18, Failure: 0.2478, Miss: 0.04, Diverted: 0.5135, Dispossessed: 0.0187}
  support: 380
- if:
    success_or_diverted_logit: {at_most: -2.2}
  then: Failure
  odds: {Success: 0.0284, Failure: 0.6292, Miss: 0.2886, Diverted: 0.0449, Dispossessed: 0.0089}
  support: 2141
- if:
    success_or_diverted_logit: {at_most: -0.8}
    success_vs_diverted_logit: {above: 1.6}
  then: Failure
  odds: {Success: 0.1805, Failure: 0.6649, Miss: 0.1139, Diverted: 0.0275, Dispossessed: 0.0132}
  support: 1354
- if:
    success_or_diverted_logit: {at_most: -0.8}
    teammate_gap_score: {at_most: -1.0}
  then: Failure
  odds: {Success: 0.0191, Failure: 0.688, Miss: 0.0517, Diverted: 0.2219, Dispossessed: 0.0193}
  support: 2842
- if:
    success_or_diverted_logit: {at_most: -1.2}
  then: Failure
  odds: {Success: 0.0846, Failure: 0.7676, Miss: 0.0568, Diverted: 0.0814, Dispossessed: 0.0095}
  support: 2306
- if:
    success_or_diverted_logit: {above: 1.14, at_most: 1.6}
    success_vs_diverted_logit: {above: 1.74, at_most: 3.18}
  then: Success
  odds: {Success: 0.7369, Failure: 0.1326, Miss: 0.0301, Diverted: 0.0556, Dispossessed: 0.0447}
  support: 3953
- if:
    success_or_diverted_logit: {above: -0.04, at_most: 0.53}
    success_vs_diverted_logit: {above: 2.5}
  then: Success
  odds: {Success: 0.5387, Failure: 0.3385, Miss: 0.0475, Diverted: 0.0411, Dispossessed: 0.0342}
  support: 1303
- if:
    success_or_diverted_logit: {above: 1.14, at_most: 1.9}
    success_vs_diverted_logit: {above: 2.3}
  then: Success
  odds: {Success: 0.824, Failure: 0.084, Miss: 0.0197, Diverted: 0.0365, Dispossessed: 0.0358}
  support: 4188
- if:
    receiver_slack_score: {above: 2.1}
    success_or_diverted_logit: {above: 0.53, at_most: 1.6}
    success_vs_diverted_logit: {above: 2.3}
  then: Success
  odds: {Success: 0.662, Failure: 0.1988, Miss: 0.0439, Diverted: 0.0524, Dispossessed: 0.043}
  support: 3441
- if:
    success_or_diverted_logit: {above: 2.0}
    success_vs_diverted_logit: {at_most: -0.3}
  then: Diverted
  odds: {Success: 0.2962, Failure: 0.0672, Miss: 0.0126, Diverted: 0.624, Dispossessed: 0.0001}
  support: 257
- if:
    success_or_diverted_logit: {above: 3.05}
    teammate_gap_score: {at_most: 0.8}
  then: Diverted
  odds: {Success: 0.4657, Failure: 0.0316, Miss: 0.0002, Diverted: 0.5024, Dispossessed: 0.0001}
  support: 233
- if:
    success_or_diverted_logit: {above: 3.23}
    success_vs_diverted_logit: {at_most: 1.5}
  then: Success
  odds: {Success: 0.697, Failure: 0.0061, Miss: 0.0159, Diverted: 0.2809, Dispossessed: 0.0001}
  support: 292
- if:
    success_or_diverted_logit: {above: 1.9}
    success_vs_diverted_logit: {at_most: 0.5}
  then: Diverted
  odds: {Success: 0.4265, Failure: 0.0868, Miss: 0.0084, Diverted: 0.4615, Dispossessed: 0.0168}
  support: 315
- if:
    success_or_diverted_logit: {above: 1.9}
    teammate_gap_score: {at_most: 1.5}
  then: Success
  odds: {Success: 0.6444, Failure: 0.0687, Miss: 0.0153, Diverted: 0.2487, Dispossessed: 0.0229}
  support: 535
- if:
    teammate_gap_score: {at_most: -3.5}
  then: Failure
  odds: {Success: 0.008, Failure: 0.5136, Miss: 0.0243, Diverted: 0.4399, Dispossessed: 0.0144}
  support: 2218
- if:
    teammate_gap_score: {at_most: -1.8}
  then: Failure
  odds: {Success: 0.038, Failure: 0.5069, Miss: 0.0237, Diverted: 0.4148, Dispossessed: 0.0166}
  support: 1574
- if:
    success_or_diverted_logit: {above: 3.8}
    success_vs_diverted_logit: {above: 2.4}
  then: Success
  odds: {Success: 0.9677, Failure: 0.0064, Miss: 0.0018, Diverted: 0.021, Dispossessed: 0.003}
  support: 3260
- if:
    success_or_diverted_logit: {above: 3.14}
    touch_room_score_2: {above: 4.08}
    success_vs_diverted_logit: {above: 3.48}
  then: Success
  odds: {Success: 0.9644, Failure: 0.0119, Miss: 0.005, Diverted: 0.0102, Dispossessed: 0.0085}
  support: 6767
- if:
    success_or_diverted_logit: {above: 3.14}
    success_vs_diverted_logit: {above: 2.64}
  then: Success
  odds: {Success: 0.9437, Failure: 0.0149, Miss: 0.0062, Diverted: 0.0292, Dispossessed: 0.0059}
  support: 3357
- if:
    success_or_diverted_logit: {above: 2.47}
    success_vs_diverted_logit: {above: 4.0}
  then: Success
  odds: {Success: 0.9433, Failure: 0.0203, Miss: 0.0102, Diverted: 0.0086, Dispossessed: 0.0176}
  support: 3023
- if:
    success_or_diverted_logit: {above: 3.7}
  then: Success
  odds: {Success: 0.8711, Failure: 0.0064, Miss: 0.009, Diverted: 0.1134, Dispossessed: 0.0}
  support: 343
- if:
    success_or_diverted_logit: {above: 2.4}
    success_vs_diverted_logit: {at_most: 2.3}
  then: Success
  odds: {Success: 0.8336, Failure: 0.0431, Miss: 0.0057, Diverted: 0.1052, Dispossessed: 0.0125}
  support: 909
- if:
    teammate_gap_score: {at_most: -1.0}
  then: Failure
  odds: {Success: 0.0941, Failure: 0.4733, Miss: 0.0416, Diverted: 0.3649, Dispossessed: 0.026}
  support: 773
- if:
    success_or_diverted_logit: {at_most: -0.04}
    success_vs_diverted_logit: {at_most: 0.3}
  then: Failure
  odds: {Success: 0.1297, Failure: 0.6116, Miss: 0.0445, Diverted: 0.1882, Dispossessed: 0.0259}
  support: 1902
- if:
    success_or_diverted_logit: {at_most: -0.04}
    success_vs_diverted_logit: {above: 2.05}
  then: Failure
  odds: {Success: 0.3761, Failure: 0.5006, Miss: 0.0608, Diverted: 0.038, Dispossessed: 0.0246}
  support: 1389
- if:
    success_or_diverted_logit: {at_most: -0.5}
  then: Failure
  odds: {Success: 0.2106, Failure: 0.6278, Miss: 0.0462, Diverted: 0.0951, Dispossessed: 0.0203}
  support: 2176
- if:
    success_or_diverted_logit: {at_most: -0.15}
  then: Failure
  odds: {Success: 0.3, Failure: 0.5319, Miss: 0.0375, Diverted: 0.1086, Dispossessed: 0.022}
  support: 1687
- if:
    success_or_diverted_logit: {at_most: 0.65}
    teammate_gap_score: {above: 0.4}
    success_vs_diverted_logit: {at_most: 1.36}
  then: Failure
  odds: {Success: 0.3682, Failure: 0.3899, Miss: 0.049, Diverted: 0.1588, Dispossessed: 0.0341}
  support: 2534
- if:
    success_or_diverted_logit: {at_most: 0.4}
    success_vs_diverted_logit: {above: 0.5}
  then: Success
  odds: {Success: 0.4529, Failure: 0.3657, Miss: 0.0501, Diverted: 0.0955, Dispossessed: 0.0358}
  support: 2246
- if:
    success_or_diverted_logit: {at_most: 2.0}
    teammate_gap_score: {above: 0.8, at_most: 1.8}
  then: Success
  odds: {Success: 0.525, Failure: 0.1993, Miss: 0.03, Diverted: 0.2079, Dispossessed: 0.0377}
  support: 1279
- if:
    success_or_diverted_logit: {at_most: 0.85}
    teammate_gap_score: {above: 0.8}
  then: Success
  odds: {Success: 0.5407, Failure: 0.2743, Miss: 0.0521, Diverted: 0.1034, Dispossessed: 0.0295}
  support: 2772
- if:
    success_or_diverted_logit: {at_most: 0.75}
  then: Failure
  odds: {Success: 0.2297, Failure: 0.3575, Miss: 0.0499, Diverted: 0.326, Dispossessed: 0.0368}
  support: 834
- if:
    success_vs_diverted_logit: {at_most: 0.0}
  then: Diverted
  odds: {Success: 0.3089, Failure: 0.2105, Miss: 0.0346, Diverted: 0.424, Dispossessed: 0.022}
  support: 604
- if:
    success_or_diverted_logit: {at_most: 1.6}
    teammate_gap_score: {above: 0.8}
  then: Success
  odds: {Success: 0.6216, Failure: 0.1964, Miss: 0.0356, Diverted: 0.1128, Dispossessed: 0.0336}
  support: 2534
- if:
    teammate_gap_score: {above: 1.2}
    success_vs_diverted_logit: {at_most: 2.3}
  then: Success
  odds: {Success: 0.7629, Failure: 0.0928, Miss: 0.0246, Diverted: 0.0883, Dispossessed: 0.0314}
  support: 1862
- if:
    success_or_diverted_logit: {at_most: 1.9}
  then: Success
  odds: {Success: 0.4227, Failure: 0.2065, Miss: 0.0287, Diverted: 0.308, Dispossessed: 0.0341}
  support: 538
- if:
    margin_speed: {at_most: 0.64}
  then: Success
  odds: {Success: 0.8075, Failure: 0.026, Miss: 0.0974, Diverted: 0.0512, Dispossessed: 0.018}
  support: 322
- if:
    receiver_slack_score: {above: 3.5}
    success_or_diverted_logit: {above: 2.47}
    success_vs_diverted_logit: {above: 3.12}
    receiver_age: {at_most: 2.5}
  then: Success
  odds: {Success: 0.9408, Failure: 0.0185, Miss: 0.0096, Diverted: 0.0123, Dispossessed: 0.0188}
  support: 4069
- if:
    success_or_diverted_logit: {above: 2.55}
  then: Success
  odds: {Success: 0.9041, Failure: 0.0362, Miss: 0.0119, Diverted: 0.0354, Dispossessed: 0.0124}
  support: 3953
- if:
    receiver_slack_score: {at_most: 3.1}
  then: Success
  odds: {Success: 0.8336, Failure: 0.0603, Miss: 0.0213, Diverted: 0.0728, Dispossessed: 0.0119}
  support: 1600
- if:
    success_vs_diverted_logit: {at_most: 2.92}
  then: Success
  odds: {Success: 0.8566, Failure: 0.0736, Miss: 0.0081, Diverted: 0.0404, Dispossessed: 0.0214}
  support: 2095
- if:
    success_vs_diverted_logit: {above: 3.93}
  then: Success
  odds: {Success: 0.8847, Failure: 0.0564, Miss: 0.0111, Diverted: 0.0128, Dispossessed: 0.0349}
  support: 1173
- if:
    success_or_diverted_logit: {at_most: 2.23}
  then: Success
  odds: {Success: 0.8737, Failure: 0.0533, Miss: 0.0158, Diverted: 0.026, Dispossessed: 0.0313}
  support: 2609
- then: Success
  odds: {Success: 0.8937, Failure: 0.0406, Miss: 0.0138, Diverted: 0.0298, Dispossessed: 0.0221}
  support: 2541
