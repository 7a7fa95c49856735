"""What the client keeps on disk: preferences, saved seats and records."""
