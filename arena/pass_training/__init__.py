"""Pass collection on either server, and the training and experiments that use it."""
