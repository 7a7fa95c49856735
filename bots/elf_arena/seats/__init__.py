"""A process for each seat of each game, for every player that is not built in.

The referee asks a `remote` seat. Behind it is a `cell`: a process group with a folder to write in.
The `launcher` forks that process, `inside` is what it runs, and `link` is what the two ends say.
"""
