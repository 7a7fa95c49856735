"""Whose key to the ladder a browser has. It is in the cookie, and never on our disk."""

import time
from collections.abc import Callable

from elf_rules.ladder import is_key
from elf_sdk import Connection, Refused

TRUSTED_SECONDS = 10  # So long a revoked key may still open pages. It starts no game.
LONGEST_KEY = 100


class Entrants:
    def __init__(self, connect: Callable[..., Connection]) -> None:
        self._connect = connect
        self._known: dict[str, tuple[str, float]] = {}  # Only keys that were right.

    async def name_of(self, key: str) -> str:
        """Empty for a wrong one. Raises `Unreachable`."""
        if not (is_key(key) and key.isascii() and len(key) < LONGEST_KEY):
            return ""
        name, until = self._known.get(key, ("", 0))
        if time.monotonic() < until:
            return name
        try:
            async with self._connect(password=key, patience=0) as connection:
                name = (await connection.get_entrant()).name
        except Refused:
            self._known.pop(key, None)
            return ""
        self._known[key.strip()] = name, time.monotonic() + TRUSTED_SECONDS
        return name
