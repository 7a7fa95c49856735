"""`expert`: counts cards, reads its opponents and looks ahead. docs/expert.md tells how."""

from elf import v1 as pb
from elf_bots.strategies.expert import opening
from elf_bots.strategies.expert.hidden_cards import layouts
from elf_bots.strategies.expert.imagined_game import Stakes
from elf_bots.strategies.expert.lookahead import likely_steps, look_ahead
from elf_bots.strategies.expert.moves import as_move
from elf_bots.strategies.expert.notes import Notes
from elf_bots.strategies.expert.position import Position
from elf_bots.strategies.expert.race import Budget
from elf_bots.strategies.expert.steps import Step
from elf_bots.strategies.expert.suspects import Suspects
from elf_bots.strategies.expert.tracker import Tracker
from elf_bots.strategies.negotiator import Negotiator

_WORK = 20_000  # For a hard decision, in imagined moves. Most need none.
_OPENING_WORK = 100_000
_MOST_SECONDS = 0.8


class Expert(Negotiator):
    effort = 1.0
    """Scales how far it looks ahead. A subclass with less is quicker and a little weaker."""

    def __init__(self) -> None:
        self._unread: list[pb.Event] = []
        self._tracker: Tracker | None = None  # Only while the events make sense.
        self._suspects: dict[int, Suspects] = {}  # By seat.
        self._did_not_predict: set[int] = set()

    def observe(self, event: pb.Event) -> None:
        self._unread.append(event)  # They are read in `choose`, which has the settings.

    def choose(self, view: pb.View) -> pb.Move:
        if view.phase == pb.PHASE_PREDICT:
            table = (view.settings, view.seat, self.random)
            budget = self._budget(view, _OPENING_WORK)
            stones = opening.from_book(*table) or opening.search(*table, budget)
            return pb.Move(predict=pb.Predict(stones=stones))
        # At a large table nearly every decision is hard, and looking ahead shows less.
        budget = self._budget(view, _WORK * min(1, 5 / view.settings.seats))
        for event in self._unread:
            self._read(event, view)
        self._unread.clear()
        return as_move(self._choose(view, budget), view)

    def _budget(self, view: pb.View, work: float) -> Budget:
        seconds = _MOST_SECONDS
        if view.prompt.HasField("time_left"):
            # Half is left for the way to the server, and for whatever else the machine is doing.
            seconds = min(seconds, view.prompt.time_left.ToTimedelta().total_seconds() / 2)
        return Budget(work * self.effort, seconds)

    def _read(self, event: pb.Event, view: pb.View) -> None:
        if event.HasField("predicted"):
            if event.made_by != pb.MADE_BY_PLAYER:
                self._did_not_predict.add(event.predicted.seat)
            if event.predicted.HasField("first_challenger"):
                self._start(view, event.predicted.first_challenger)
        elif event.made_by:
            if self._tracker and self._tracker.expects(event):
                self._tracker.follow(event)
            else:
                self._tracker = None

    def _start(self, view: pb.View, first_challenger: int) -> None:
        seats = view.settings.seats
        self._tracker = Tracker(view.settings, first_challenger)
        default = [view.settings.stones // seats] * seats
        for seat in range(seats):
            if seat != view.seat:
                known = default if seat in self._did_not_predict else None
                self._suspects[seat] = Suspects(seat, self._tracker.position, known, self.random)

    def _choose(self, view: pb.View, budget: Budget) -> Step:
        tracker, seen = self._tracker, Position.seen_in(view)
        stakes = Stakes(view.seat, list(view.prediction), view.settings.scoring)
        candidates = likely_steps(seen, tracker.notes if tracker else Notes(seen), stakes)
        if tracker is None or len(candidates) == 1:
            return next(iter(candidates))
        lay_out = layouts(view, tracker.returned)
        return look_ahead(candidates, stakes, tracker, self._suspects, lay_out, self.random, budget)
