"""Opponents to measure against. docs/standings.md has the results."""
