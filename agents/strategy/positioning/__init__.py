"""Off the ball: homes, runs, marking, interceptions, tackles and the goalie."""
