"""A table's events, encoded: each as everyone sees it, and again for those who may know more."""

from collections.abc import Sequence

from elf import v1 as pb
from elf_rules import facts
from elf_rules.redact.encoder import encode_public_event, numbered
from elf_rules.redact.events import Versions, of_fact
from elf_rules.state import State
from elf_server.tables.member import Member

_PAGE_EVENTS = 2048
_PAGE_BYTES = 256 * 1024
_ONE_OF_A_KIND = facts.Predicted, facts.Dealt, facts.Offered, facts.Finished


class EventLog:
    """Secrets are kept by member, not by seat. Seats shift before the start, and a whisper must
    not pass to whoever takes the seat or the name.
    """

    def __init__(self, players: Sequence[Member]) -> None:
        self._players = players
        self._public: list[bytes] = []
        self._private: dict[int, dict[int, bytes]] = {}  # By member, then by index.

    def __len__(self) -> int:
        return len(self._public)

    def page(self, after: int, member: int, most: int = _PAGE_EVENTS) -> tuple[bytes, int]:
        """The member's next events as an encoded `WatchResponse`, and the number of the last."""
        events = self._public[after : after + most]
        own = self._private.get(member)
        if own and next(reversed(own)) >= after:  # Most pages begin after the last private event.
            events = list(map(own.get, range(after, after + len(events)), events))
        while len(page := b"".join(events)) > _PAGE_BYTES:
            del events[len(events) // 2 :]
        return page, after + len(events)

    def add(self, event: pb.Event) -> None:
        self._public.append(numbered(event.SerializeToString(), len(self._public) + 1))

    def add_versions(self, versions: Versions) -> None:
        self.add(versions.public)
        number = len(self._public)
        for seat, event in versions.by_seat.items():
            own = self._private.setdefault(self._players[seat].id, {})
            own[number - 1] = numbered(event.SerializeToString(), number)

    def add_fact(
        self, game: State, fact: facts.Fact, made_by: pb.MadeBy.ValueType = pb.MADE_BY_UNSPECIFIED
    ) -> None:
        if isinstance(fact, _ONE_OF_A_KIND):
            self.add_versions(of_fact(game, fact, made_by))
        else:  # It has no secret, and many tables have the same.
            self._public.append(numbered(encode_public_event(fact, made_by), len(self._public) + 1))


class NoEvents(EventLog):
    """A ticket's. Its streams go on at another table, whose events begin with number 1."""

    def add(self, event: pb.Event) -> None:
        pass
