"""Simple opponents to measure against, in two halves: `tuning` and `held_out`."""
