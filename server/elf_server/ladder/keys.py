"""Whose key it is. One cannot be guessed, so a wrong one needs no brake, and slows nobody."""

import hmac
import sqlite3

from elf import v1 as pb
from elf_rules import Refusal
from elf_rules.ladder import HOUSE_BOTS, is_key
from elf_rules.names import NAME_LENGTH, fold, player_name
from elf_server.storage import entrants
from elf_server.storage.entrants import Entrant, hash_of
from elf_server.storage.journal import Journal


class Keys:
    """It asks the database each time, since other processes invite and revoke."""

    def __init__(self, database: sqlite3.Connection, journal: Journal) -> None:
        self._database = database
        self._house = hash_of(entrants.house_key(database))
        insert = "INSERT OR IGNORE INTO entrants (name, folded) VALUES (?, ?)"
        journal.write([(insert, (name, name)) for name in HOUSE_BOTS])

    def holder(self, key: str, house_bot: str = HOUSE_BOTS[0]) -> Entrant:
        """The house's key is that of any of its bots."""
        if not key.strip():
            message = "The ladder needs your key as the password. Ask its host for one."
            raise Refusal(pb.REASON_WRONG_PASSWORD, message, key="missing")
        if hmac.compare_digest(hash_of(key), self._house):
            if house_bot not in HOUSE_BOTS:
                message = f"The house's bots are {', '.join(HOUSE_BOTS)}. Use one of those names."
                raise Refusal(pb.REASON_NO_SUCH_ENTRANT, message, name=house_bot)
            return self.named(house_bot)
        if entrant := entrants.with_key(self._database, hash_of(key)):
            return entrant
        raise wrong_key()

    def is_valid(self, key_hash: str) -> bool:
        """A house bot has none."""
        return not key_hash or bool(entrants.with_key(self._database, key_hash))

    def named(self, name: str) -> Entrant:
        if entrant := entrants.named(self._database, name := name[: 4 * NAME_LENGTH]):
            return entrant
        raise Refusal(pb.REASON_NO_SUCH_ENTRANT, f"Nobody on the ladder is {name!r}.", name=name)

    def check_name(self, name: str, key: str) -> None:
        """At any other table, an entrant's name is theirs alone."""
        entrant = entrants.named(self._database, name := player_name(name))
        if entrant and entrant.key_hash and not (is_key(key) and self.holder(key) == entrant):
            message = f"The name {name!r} is an entrant's. Give their key, or choose another."
            raise Refusal(pb.REASON_NAME_TAKEN, message, name=name, entrant=fold(name))


def wrong_key() -> Refusal:
    message = "That is no key to this ladder, or it has been revoked. Ask the host for a new one."
    return Refusal(pb.REASON_WRONG_PASSWORD, message, key="wrong")
