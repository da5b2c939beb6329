# The coach's settings. A team file's `coach:` mapping overrides any of them.
format: 1

lineup: true        # fit player types to roles before the kick-off
substitutes: true   # replace players who have run out of stamina
scouting: true      # tell the players the opponents' types
marking: true       # give each defender an opponent to pick up
risk: true          # chase the game, or guard a lead, as time runs out
learning: true      # advise on duels

states: 8           # the most in the automaton that he learns
interval: 200       # cycles between briefings; the server's quotas may allow fewer
chasing_formation: 0
guarding_formation: 0
knowledge: null     # a knowledge file to start from
save: null          # where to write one when the match is over

# The weights of a role say what each quality is worth to it. Qualities are measured in the
# standard deviations of this match's types, so that they can be added.
#   speed         the top speed that he really reaches
#   acceleration  metres covered in three cycles from rest
#   economy       metres run for the stamina that he regains in a cycle
#   reach         his kickable radius
#   accuracy      how little noise his kicks have
#   catching      the length within which he is sure to catch
roles:
  goalie:
    {shirts: [1], speed: 0.3, acceleration: 0.6, reach: 0.1, catching: 0.7}
  centre_back:
    {shirts: [2, 3], speed: 1.6, acceleration: 0.6, economy: 0.2, reach: 0.4}
  full_back:
    {shirts: [4, 5], speed: 1.2, acceleration: 0.4, economy: 0.4, reach: 0.25}
  holding_midfielder:
    {shirts: [6], speed: 0.8, acceleration: 0.4, economy: 0.6, reach: 0.3, accuracy: 0.15}
  midfielder:
    {shirts: [7, 8], speed: 0.8, acceleration: 0.4, economy: 0.6, reach: 0.3, accuracy: 0.2}
  winger:
    {shirts: [9, 10], speed: 1.6, acceleration: 0.5, economy: 0.4, reach: 0.3, accuracy: 0.15}
  centre_forward:
    {shirts: [11], speed: 1.8, acceleration: 0.8, economy: 0.2, reach: 0.5, accuracy: 0.3}

# Static payoffs, from 0 to 4: Fig. 10 of Milani Fard et al., "Game Theory-based Data Mining
# Technique for Strategy Making of a Soccer Simulation Coach Agent". Each cell is [row's, column's],
# and the columns are in the order of the rows.
payoffs:
  intercept: [[1, 1], [0, 3], [0, 4], [0, 4], [0, 3]]
  outplay:   [[3, 0], [0, 2], [3, 0], [3, 0], [2, 1]]
  pass:      [[4, 0], [0, 3], [0, 1], [0, 2], [0, 2]]
  shoot:     [[4, 0], [0, 3], [0, 1], [0, 1], [0, 2]]
  dribble:   [[3, 0], [1, 2], [0, 2], [0, 2], [0, 1]]

# A defender has no ball to play, so each of his replies starts from the mean of these columns.
replies:
  intercept: [intercept]
  tackle: [intercept, outplay]
  block: [intercept, outplay]
  retreat: [intercept]
