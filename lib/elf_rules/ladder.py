"""What the ladder's server and its clients agree on."""

from elf_rules.names import TABLE_NAME_LENGTH, fold

TABLE = "ladder"
KEY_PREFIX = "elfkey_"  # It tells a key from a password.
ANCHOR = "steady"  # Its rating is fixed.
HOUSE_BOTS = (ANCHOR, "expert", "easy")
FAST_GAMES = 200  # A version plays so many without a rest,
REST_SECONDS = 300  # and after that at least one in this time.
LATE_MOVES = 3  # Whoever runs out of time so often in a game forfeits it.


def is_ladder(table: str) -> bool:
    """By its name, as a stranger has typed it. The server must have a ladder too."""
    return fold(table[: 4 * TABLE_NAME_LENGTH]) == TABLE


def is_key(password: str) -> bool:
    """By its looks. It may be a wrong one."""
    return password.strip().startswith(KEY_PREFIX)
