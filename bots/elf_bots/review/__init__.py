"""The review of a finished game, and the hint."""
