"""What the client keeps on disk: preferences, saved seats, records and outcomes."""
