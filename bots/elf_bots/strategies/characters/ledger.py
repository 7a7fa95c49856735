"""Who has offered, kept and broken what in one game. A view has only this round's offers."""

from typing import NamedTuple

from elf import v1 as pb


class Dealing(NamedTuple):
    """One side of a pact, kept or broken."""

    seat: int
    partner: int
    kept: bool


class Ledger:
    def __init__(self) -> None:
        self.dealings: list[Dealing] = []
        self.offered_by: dict[int, int] = {}  # By seat: the last round in which it made an offer,
        self.offered_to: dict[int, int] = {}  # and in which it was made one.
        self._makers: dict[int, int] = {}  # By offer.
        self._pacts: dict[int, tuple[int, int]] = {}  # By offer: the two parties.
        self._round = 1

    def add(self, event: pb.Event) -> None:
        match event.WhichOneof("kind"):
            case "awarded":
                self._round += 1
            case "offered" if (offer := event.offered.offer).HasField("ask"):
                self._makers[offer.id] = offer.seat
                self.offered_by[offer.seat] = self._round
                if offer.HasField("to_seat"):
                    self.offered_to[offer.to_seat] = self._round
            case "answered" if event.answered.accept and event.answered.offer_id in self._makers:
                answered = event.answered
                self._pacts[answered.offer_id] = self._makers[answered.offer_id], answered.seat
            case "settled" if event.settled.outcome != pb.OUTCOME_VOID:
                seat, kept = event.settled.seat, event.settled.outcome == pb.OUTCOME_KEPT
                pact = self._pacts.get(event.settled.offer_id, ())
                self.dealings += [Dealing(seat, other, kept) for other in pact if other != seat]

    def traitors(self, seat: int) -> set[int]:
        """Those who have broken a pact with the seat."""
        return {each.seat for each in self.dealings if each.partner == seat and not each.kept}

    def ally(self, seat: int) -> int | None:
        """The last to keep a pact with the seat, of those who have broken none with it."""
        partners = (each.seat for each in reversed(self.dealings) if each.partner == seat)
        return next((each for each in partners if each not in self.traitors(seat)), None)
