"""What the ladder's server and its clients agree on."""

TABLE = "ladder"
KEY_PREFIX = "elfkey_"  # It tells a key from a password.
ANCHOR = "steady"  # Its rating is fixed.
HOUSE_BOTS = (ANCHOR, "expert", "easy")
FAST_GAMES = 200  # A version plays so many without a rest,
REST_SECONDS = 300  # and after that at least one in this time.
LATE_MOVES = 3  # Whoever runs out of time so often in a game forfeits it.


def is_key(password: str) -> bool:
    """By its looks. It may be a wrong one."""
    return password.strip().startswith(KEY_PREFIX)
