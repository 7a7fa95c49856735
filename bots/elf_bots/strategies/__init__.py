"""The strategies that come with the game."""
