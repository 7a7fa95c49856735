"""Who may play on the ladder. Other processes invite and revoke while the server runs."""

import hashlib
import hmac
import secrets
import sqlite3
from collections.abc import Sequence
from typing import NamedTuple

from elf_rules.ladder import KEY_PREFIX
from elf_rules.names import fold

_KEY_BYTES = 16


class Entrant(NamedTuple):
    id: int
    name: str
    key_hash: str | None


def hash_of(key: str) -> str:
    """A key is random and long, so it needs no salt and no slow hash."""
    return hashlib.sha256(key.strip().encode()).hexdigest()


def house_key(database: sqlite3.Connection) -> str:
    """It follows from the server's own key, as tokens do."""
    (key,) = database.execute("SELECT key FROM server").fetchone()
    return KEY_PREFIX + hmac.digest(key, b"house", "sha256")[:_KEY_BYTES].hex()


def invite(database: sqlite3.Connection, names: Sequence[str]) -> dict[str, str]:
    """Gives a new key for each of these that has none. All are stored, or none."""
    statement = """
        INSERT INTO entrants (name, folded, key_hash) VALUES (?, ?, ?)
        ON CONFLICT (folded) DO UPDATE SET name = excluded.name, key_hash = excluded.key_hash
        WHERE key_hash IS NULL"""
    keys = {name: KEY_PREFIX + secrets.token_hex(_KEY_BYTES) for name in names}
    with database:  # Commits, or rolls back.
        database.execute("BEGIN IMMEDIATE")
        return {
            name: key
            for name, key in keys.items()
            if database.execute(statement, (name, fold(name), hash_of(key))).rowcount
        }


def revoke(database: sqlite3.Connection, name: str) -> bool:
    """Whether they had a key."""
    statement = "UPDATE entrants SET key_hash = NULL WHERE folded = ? AND key_hash IS NOT NULL"
    return bool(database.execute(statement, (fold(name),)).rowcount)


def named(database: sqlite3.Connection, name: str) -> Entrant | None:
    return _find(database, "folded", fold(name))


def with_key(database: sqlite3.Connection, key_hash: str) -> Entrant | None:
    return _find(database, "key_hash", key_hash)


def _find(database: sqlite3.Connection, column: str, value: str) -> Entrant | None:
    query = f"SELECT id, name, key_hash FROM entrants WHERE {column} = ?"
    row = database.execute(query, (value,)).fetchone()
    return Entrant(*row) if row else None
