"""A finished game to go back and forth in, with the sentences and errors of each move."""

from elf import v1 as pb
from elf_rules import prediction_error, replay
from elf_words.log import LogWriter
from elf_words.text import Line


class Timeline:
    """A record at any one of its moves. One that does not check out raises `RecordError`."""

    def __init__(self, record: pb.GameRecord) -> None:
        self.record = record
        self.told: list[list[Line]] = []  # The sentences of the start, and of each move.
        self.errors = [self._errors([0] * len(record.players))]  # By round, then by seat.
        self.round_starts = [0]  # The positions just before each deal.
        writer, seen = LogWriter(), 0
        for position, game in enumerate(replay(record)):
            events = game.events(None, seen)
            seen += len(events)
            self.told.append(list(filter(None, map(writer.tell, events))))
            if events[0].HasField("dealt"):
                self.round_starts.append(position - 1)
            if events[0].HasField("awarded"):
                self.errors.append(self._errors([p.stones for p in game.view().players]))
        self.last = len(record.moves)
        self.position = 0  # The number of moves made.
        self._rewind()

    def go_to(self, position: int) -> None:
        position = min(max(position, 0), self.last)
        if position < self.position:
            self._rewind()  # Playing from the start is quick, and needs no copies of the game.
        for _move in range(position - self.position):
            next(self._games)
        self.position = position

    def go_rounds(self, step: int) -> None:
        stops = [*self.round_starts, self.last]
        earlier = [stop for stop in stops if stop < self.position] or [0]
        later = [stop for stop in stops if stop > self.position] or [self.last]
        self.go_to(later[0] if step > 0 else earlier[-1])

    def _rewind(self) -> None:
        self._games = replay(self.record)
        self.game = next(self._games)
        self.position = 0

    def _errors(self, held: list[int]) -> list[int]:
        scoring, predictions = self.record.settings.scoring, self.record.result.predictions
        return [prediction_error(prediction.stones, held, scoring) for prediction in predictions]
