"""`elf-arena`: tournaments between strategies and outside commands.

cli → entry → plan (with what the folder holds) → run
run → supervisor (here, or on a cluster) → worker → referee → an outcome per game
    the referee's game: `elf_rules.Game`, or with commands a `ServedGame` on a private server
outcomes → standings, comparison → report, plot, pages, folder
"""
