"""One game as a player or spectator sees it, from the waiting table to the result."""
