"""The game as plain numbers, for learning: its rules, a player's memory, actions and observations.

The functions here keep to the part of Python that Numba compiles. `rl.batch` runs them on arrays
of records, millions of times a second. At a real table they run as they are, on the dataclasses.
"""
