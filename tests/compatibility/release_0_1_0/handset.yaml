# Every setting, as set by hand. All other teams descend from this one, and name only what they change.
format: 1
formation: 4-3-3
rules: learned
worth: learned
coach: {}
extension: null
tactics:
  # The worth of having the ball, and the cost of losing it, in goals.
  learned_worth: 0          # the share that the network decides; the lines below set the rest
  learned_cost: 0           # likewise, also for marking and tackles
  learned_runs: 0           # likewise, for getting free
  possession_worth: 0.04    # anywhere, and added to both
  ground_worth: 0.24        # added on the way from our goal line to theirs
  width_cost: 0.55          # metres of that way that one metre from the middle counts as
  goalmouth_worth: 0.25     # added in their goal
  goalmouth_range: 9        # metres over which that falls to 37%
  loss_cost: 0.03
  own_goalmouth_cost: 0.35
  pressure_cost: 0.25       # the share of worth lost with an opponent at the ball
  haste: 0.004              # the share lost with each cycle
  foresight: 0.6            # trust in the action after this one
  resolve: 0.006            # in favour of a kick that the last touch set up
  coach_weight: 0.04        # the most by which advice changes a worth

  # On the ball.
  shot_worth: 0.9
  credible_odds: 0.5        # below which a pass is not expected to reach its target
  touch_caution: 1.0        # scales the risk of one more touch
  lunge: 0.4                # metres that a dribbler adds to a defender's reach
  dribble_caution: 0.0      # cycles of margin that make a dribble an even chance
  dribble_worth: 1.0
  hold_worth: 0.97
  impatience: 0.005         # the share of both that is lost with each cycle without progress

  # The formation's shape. Widths scale the y of homes, and the rest are metres added to their x.
  attacking_width: 1.0
  defending_width: 1.0
  overlap: 0                # full backs, in attack
  attacking_push: 2         # midfield, in attack
  forwards_push: 2
  defensive_line: 0         # backs, always
  midfield_line: 0          # in defence
  forward_line: 0

  # Off the ball. Lengths are metres.
  roaming: 7                # from home, to get free
  elbow_room: 9             # kept between teammates
  legwork: 0.012            # the share of a spot's merit that each metre to it costs
  poaching: 0.3             # the weight of a spot's odds of scoring
  running_behind: 0.7       # the weight of a through ball from it
  offside_caution: 0.8
  run_up: 1.2               # from which a forward attacks the offside line
  decoy: 4                  # that a receiver draws his marker away before our restart
  exchange_gain: 30         # of running that two players must save to swap homes
  marking_zone: 13          # from home, to mark
  vigilance: 10             # that a marker goes further, for each goal that his man threatens
  goal_side: 2.0            # kept between a back's man and our goal
  dribbler_speed: 0.75      # metres a cycle that a blocker reckons with
  pressing_range: 4         # within which a second player joins in
  tackle_odds: 0.85
  desperation: 1.0          # taken off those odds, for each goal that the ball threatens
  goalie_depth: 2.5
  stamina_reserve: 4000     # that a stroll leaves for sprints
