"""`elf-check`: plays games with an outside bot, and tells its author what it gets wrong.

    outside bot → relay.py → proxy.py → a real server ← opponents.py

`checker.py` goes through `scenarios.py`, and `trial.py` plays one such game for each. In it,
`trouble.py` makes things go wrong, and `monitor.py` judges.
"""
