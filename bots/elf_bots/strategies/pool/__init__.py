"""Opponents to measure against: the simple `tuning` and `held_out`, and those of `exploiter`."""
