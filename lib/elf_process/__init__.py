"""How our commands stop, and how they start other programs. All of it is private."""
