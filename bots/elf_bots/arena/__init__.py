"""`elf-arena`: tournaments between strategies and outside commands.

cli → supervisor (here, or on a cluster) → worker process → referee → an outcome per game
outcomes → standings → report, plot, folder
"""
