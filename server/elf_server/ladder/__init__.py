"""Rated games among those who have a key: the queue, the draw and the ratings."""
