"""What all decisions consult: tactics, formations, pass rules, values and advice."""
