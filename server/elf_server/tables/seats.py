"""Who sits and who watches at a table, and whom it waits for. `TableState` changes it."""

from elf_rules.names import fold
from elf_server.tables.member import Member


class Seats:
    def __init__(self) -> None:
        # Also those with no place: who was removed, and who is away while a claim has their seat.
        self.members: dict[int, Member] = {}
        self.players: list[Member] = []
        self.spectators: list[Member] = []
        self.awaited: list[str] = []  # Seats are kept for them, in this order.

    def named(self, name: str) -> Member | None:
        key = fold(name)
        present = (each for each in (*self.players, *self.spectators) if not each.is_claim)
        return next((each for each in present if each.key == key), None)

    def claim_to(self, name: str) -> Member | None:
        """The one that waits to be admitted."""
        claims = (each for each in self.spectators if each.is_claim and each.wants_seat)
        return next((each for each in claims if each.key == fold(name)), None)

    def holder_for(self, member: Member) -> Member | None:
        """Who was admitted to that member's seat."""
        return next((each for each in self.players if each.first is member), None)

    def is_awaited(self, name: str) -> bool:
        return fold(name) in map(fold, self.awaited)

    def followers(self) -> list[Member]:
        """The awaited who are here, but have no seat yet."""
        there = filter(None, map(self.named, self.awaited))
        return [each for each in there if each.connected]

    def people(self) -> list[Member]:
        """Those whom the table is for, whether they are connected or not."""
        coming = [s for s in self.spectators if s.wants_seat or self.is_awaited(s.name)]
        return [each for each in (*self.players, *coming) if not (each.bot or each.has_left)]

    def voters(self, name: str) -> list[Member]:
        """On a motion about that name."""
        people = (each for each in self.players if not (each.bot or each.has_left))
        return [each for each in people if each.connected and each.key != fold(name)]

    def has_seat(self, most: int, name: str = "") -> bool:
        """Whether one is free, and not kept for someone with a better right."""
        keys = [*map(fold, self.awaited), fold(name)]
        return len(self.players) + keys.index(fold(name)) < most
