"""Training scenarios: the trainer that sets up and labels pass trials, and special players."""
