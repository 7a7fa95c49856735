"""A game with what a server would add to it: chat, the stand-in, and views ready to send."""

from collections import Counter
from collections.abc import Sequence
from typing import Self

from elf import v1 as pb
from elf_bots.names import seat_name
from elf_rules import Game, Refusal
from elf_rules.facts import Fact
from elf_rules.names import chat_line, fold
from elf_rules.redact import events
from elf_rules.redact.encoder import ViewEncoder
from elf_rules.stand_in import stand_in_move

MOST_LINES = 200  # For each seat. The others spend their own time on hearing them.


class ArenaGame(Game):
    def __init__(self, settings: pb.Settings, seed: bytes) -> None:
        self._seats = {seat_name(seat): seat for seat in range(settings.seats)}
        self._lines: Counter[int] = Counter()
        self._encoder = ViewEncoder()
        super().__init__(settings, [pb.RecordedPlayer(name=n, bot=True) for n in self._seats], seed)

    def encoded_view(self, seat: int) -> bytes:
        return self._encoder.game_view(self._state, self._people, seat)

    def copy(self) -> Self:
        copy = super().copy()
        copy._encoder = ViewEncoder()
        return copy

    def hear_offers(self, seat: int, hears: bool = True) -> None:
        super().hear_offers(seat, hears)
        self._encoder.forget()

    def _note(self, facts: list[Fact], made_by: pb.MadeBy.ValueType) -> None:
        super()._note(facts, made_by)
        for fact in facts:
            self._encoder.after(fact, self._state)

    def stand_in_for(self, seat: int) -> None:
        self.apply(seat, stand_in_move(self._state, self.view(seat)), pb.MADE_BY_STAND_IN)

    def say(self, seat: int, text: str, to: Sequence[str]) -> None:
        text, receivers = chat_line(text), dict.fromkeys(map(fold, to))
        for name in receivers.keys() - self._seats:
            message = f"No player here is called {name[:100]!r}."
            raise Refusal(pb.REASON_BAD_RECEIVER, message, name=name[:100])
        if self._lines[seat] >= MOST_LINES:
            message = f"You have had your {MOST_LINES} chat lines in this game."
            raise Refusal(pb.REASON_CHAT_FULL, message, limit=MOST_LINES)
        self._lines[seat] += 1
        self.events(after=len(self._events))  # So that what has happened comes first.
        seats = [self._seats[name] for name in receivers]
        self._events.append(events.said(self._people, seat_name(seat), seat, text, seats))
