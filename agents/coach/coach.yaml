# The coach's settings. A team file's `coach:` mapping overrides any of them.
format: 1

lineup: true        # assign player types to roles before the kick-off
substitutes: true   # substitute exhausted players
scouting: true      # infer the opponents' types, and send them to the players
marking: true       # assign each defender an opponent to mark
risk: true          # late in the match, attack more when behind and less when ahead
learning: true      # advise on duels

states: 8           # the maximum for the learned automaton
interval: 200       # cycles between advice messages; the server's quotas may allow fewer
chasing_formation: 0
guarding_formation: 0
knowledge: null     # a knowledge file to start from
save: null          # a knowledge file into which each match is merged

# A player has its role in the team's first formation, unless a role lists it, as in `shirts: [6]`.
# The weights of a role multiply the qualities below. Qualities are measured in
# standard deviations of this match's types, so that they can be added.
#   speed         the maximum speed that the type can reach
#   acceleration  metres covered in three cycles from rest
#   economy       metres run for the stamina recovered in one cycle
#   reach         the kickable radius
#   accuracy      the negated kick_rand
#   catching      the length within which a catch always succeeds
roles:
  goalie: {speed: 0.3, acceleration: 0.6, reach: 0.1, catching: 0.7}
  centre_back: {speed: 1.6, acceleration: 0.6, economy: 0.2, reach: 0.4}
  full_back: {speed: 1.2, acceleration: 0.4, economy: 0.4, reach: 0.25}
  holding_midfielder: {speed: 0.8, acceleration: 0.4, economy: 0.6, reach: 0.3, accuracy: 0.15}
  midfielder: {speed: 0.8, acceleration: 0.4, economy: 0.6, reach: 0.3, accuracy: 0.2}
  winger: {speed: 1.6, acceleration: 0.5, economy: 0.4, reach: 0.3, accuracy: 0.15}
  centre_forward: {speed: 1.8, acceleration: 0.8, economy: 0.2, reach: 0.5, accuracy: 0.3}

# Prior payoffs, from 0 to 4: Fig. 10 of Milani Fard et al., "Game Theory-based Data Mining
# Technique for Strategy Making of a Soccer Simulation Coach Agent". Each cell is [row's, column's],
# and the columns are in the order of the rows.
payoffs:
  intercept: [[1, 1], [0, 3], [0, 4], [0, 4], [0, 3]]
  outplay:   [[3, 0], [0, 2], [3, 0], [3, 0], [2, 1]]
  pass:      [[4, 0], [0, 3], [0, 1], [0, 2], [0, 2]]
  shoot:     [[4, 0], [0, 3], [0, 1], [0, 1], [0, 2]]
  dribble:   [[3, 0], [1, 2], [0, 2], [0, 2], [0, 1]]

# A defender has no ball, so the prior of each reply is the mean of these columns.
replies:
  intercept: [intercept]
  tackle: [intercept, outplay]
  block: [intercept, outplay]
  retreat: [intercept]
