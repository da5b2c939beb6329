"""On the ball: generate candidate actions, evaluate them, and choose the best."""
