"""Finding and starting servers and bots. Nothing here draws or asks."""
