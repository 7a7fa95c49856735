"""`elf-arena`: tournaments between strategies and programs.

cli → entry → plan (with the tryout, and what the folder holds) → run
run → supervisor (here, or on a cluster) → worker → referee → an outcome per game
    the referee asks built-in strategies itself, and all others in `seats/`, under `confinement/`
outcomes → standings, comparison → report, plot, spreadsheet, pages, feedback, folder
"""
