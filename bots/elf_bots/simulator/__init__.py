"""The fast copy of the game, as plain numbers.

`position`, `rules`, `memory`, `actions`, `observation` and `secrets` keep to the part of Python
that Numba compiles. `batch` runs them on arrays, millions of times a second. At a real table,
`notebook` and `draft` run them as they are, without Numba.
"""
