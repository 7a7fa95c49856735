"""A finished game to go back and forth in, with the sentences and errors of each move."""

from bisect import bisect_right
from collections.abc import Iterator
from copy import deepcopy
from typing import NamedTuple

from elf import v1 as pb
from elf_rules import Game, prediction_error, replay
from elf_rules.cards import card_message, read_card
from elf_rules.follow import advance
from elf_words.log import LogWriter
from elf_words.text import Line


class Still(NamedTuple):
    """The game at one position."""

    view: pb.View  # A spectator's.
    hands: list[list[pb.Card]]


class Timeline:
    """A record at any one of its moves. One that does not check out raises `RecordError`.

    It keeps a still of each position but those within a duel, so any step takes at most one duel.
    With `lazy`, the caller runs `read` itself: the longest game takes many seconds.
    """

    def __init__(self, record: pb.GameRecord, lazy: bool = False) -> None:
        self.record = record
        self.last = len(record.moves)
        self.position = 0  # The number of moves made.
        self.told: list[list[Line]] = []  # The sentences of the start, and of each move.
        self.errors = [self._errors([0] * len(record.players))]  # By round, then by seat.
        self.round_starts = [0]  # The positions just before each deal.
        self._stills: dict[int, Still] = {}
        if not lazy:
            for _position in self.read():
                pass

    def read(self) -> Iterator[int]:
        """Goes through the record once, and yields each position that is ready."""
        writer, seen = LogWriter(), 0
        sentences: dict[bytes, list[Line]] = {}  # Most moves are one of a few thousand.
        for position, game in enumerate(replay(self.record)):
            events = game.events(None, seen)
            seen += len(events)
            kinds = [event.WhichOneof("kind") for event in events]
            if kinds in (["played"], ["passed"]):
                move = self.record.moves[position - 1].SerializeToString()
                if move not in sentences:
                    sentences[move] = [writer.tell(events[0])]
                self.told.append(sentences[move])
            else:
                self.told.append(list(filter(None, map(writer.tell, events))))
                self._stills[position] = still = self._still(game)
                if "dealt" in kinds:
                    self.round_starts.append(position - 1)
                if "awarded" in kinds:
                    self.errors.append(self._errors([p.stones for p in still.view.players]))
            yield position

    def still(self, position: int | None = None) -> Still:
        """At that position, or else the present one."""
        position = self.position if position is None else position
        if position in self._stills:
            return self._stills[position]
        starts = list(self._stills)
        start = starts[bisect_right(starts, position) - 1]
        view, hands = deepcopy(self._stills[start].view), [*map(list, self._stills[start].hands)]
        for made in self.record.moves[start:position]:
            if made.move.HasField("play"):
                card = card_message(read_card(made.move.play.card))
                played = pb.Played(seat=made.seat, card=card, side=made.move.play.side)
                advance(view, pb.Event(played=played), view)
                hands[made.seat].remove(card)
        view.turn = self.record.moves[position].seat
        return Still(view, hands)

    def go_to(self, position: int) -> None:
        self.position = min(max(position, 0), self.last)

    def go_rounds(self, step: int) -> None:
        stops = [*self.round_starts, self.last]
        earlier = [stop for stop in stops if stop < self.position] or [0]
        later = [stop for stop in stops if stop > self.position] or [self.last]
        self.go_to(later[0] if step > 0 else earlier[-1])

    def _still(self, game: Game) -> Still:
        hands = (game.view(seat).hand for seat in range(len(self.record.players)))
        # Shared cards, because each of a view's own would keep that whole view in memory.
        return Still(game.view(), [[card_message(read_card(c)) for c in hand] for hand in hands])

    def _errors(self, held: list[int]) -> list[int]:
        scoring, predictions = self.record.settings.scoring, self.record.result.predictions
        return [prediction_error(prediction.stones, held, scoring) for prediction in predictions]
