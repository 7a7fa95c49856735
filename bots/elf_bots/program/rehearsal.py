"""Leads a program through a record. Whatever it does, the record's moves and offers are made."""

from collections.abc import Iterator, Sequence

from elf import v1 as pb
from elf_rules import Game, Refusal
from elf_rules.replay import Talk


class Rehearsal:
    """`coming` is what the record does next, with the number of the next move."""

    def __init__(self, game: Game, deeds: Iterator[tuple[int, Talk | pb.RecordedMove]]) -> None:
        self._game = game
        self._deeds = deeds
        self.coming = next(deeds, None)

    def go_on(self) -> None:
        self.coming = next(self._deeds, None)

    def view(self, seat: int | None = None) -> pb.View:
        return self._game.view(seat)

    def events(self, seat: int, after: int) -> Sequence[pb.Event]:
        return self._game.events(seat, after)

    def check(self, seat: int, move: pb.Move) -> None:
        self._game.copy().apply(seat, move)

    def say(self, seat: int, text: str, to: Sequence[str]) -> None:
        """A record holds no chat."""

    def make_offer(self, seat: int, offer: pb.Offer) -> int:
        made = self._talk()
        if not made or made.seat != seat or made.accept is not None:
            raise Refusal(pb.REASON_OFFER_CLOSED, "The record has no such offer here.")
        self.go_on()
        while (talk := self._talk()) and talk.seat != seat:  # The answers.
            self.go_on()
        return made.offer.id

    def answer_offer(self, seat: int, offer_id: int, accept: bool) -> None:
        talk = self._talk()
        if not talk or (talk.seat, talk.offer.id) != (seat, offer_id) or talk.accept is None:
            raise Refusal(pb.REASON_OFFER_CLOSED, "The record has no such answer here.")
        self.go_on()

    def _talk(self) -> Talk | None:
        return self.coming[1] if self.coming and isinstance(self.coming[1], Talk) else None
