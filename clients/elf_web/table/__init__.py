"""A table as one browser tab has it. Nothing here knows HTTP."""
