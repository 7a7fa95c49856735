"""The SQLite file, and what is stored in it."""
