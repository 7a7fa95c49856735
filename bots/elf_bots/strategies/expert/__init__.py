"""`expert`: counts cards, reads its opponents and looks ahead. docs/expert.md tells how."""

from collections.abc import Sequence

from elf import v1 as pb
from elf_bots.strategies.expert import opening
from elf_bots.strategies.expert.belief import Belief, beliefs_about_others
from elf_bots.strategies.expert.candidates import Candidate, ranked_candidates
from elf_bots.strategies.expert.evidence import clues
from elf_bots.strategies.expert.hidden_cards import layouts
from elf_bots.strategies.expert.lookahead import Lookahead
from elf_bots.strategies.expert.race import Budget, best_of
from elf_bots.strategies.expert.tracker import Tracker
from elf_bots.strategy import Strategy

_WORK = 35_000  # For the hardest decisions, in imagined moves. Most are clear sooner.
_OPENING_WORK = 120_000
_MOST_SECONDS = 0.8
_HEAD_START = 1.5  # In imagined wins, for the move that our own rules would make.


class Expert(Strategy):
    effort = 1.0
    """Scales the thinking. A subclass with less is quicker and weaker."""

    def __init__(self) -> None:
        self._unread: list[pb.Event] = []
        self._beliefs: dict[int, Belief] = {}
        self._tracker: Tracker | None = None  # Only while the events make sense.

    def observe(self, event: pb.Event) -> None:
        self._unread.append(event)  # They are read in `decide`, which watches the clock.

    def decide(self, view: pb.View) -> pb.Move:
        if view.phase == pb.PHASE_PREDICT:
            stones = opening.from_book(view.settings, view.seat, self.random) or self._search(view)
            return pb.Move(predict=pb.Predict(stones=stones))
        budget = self._budget(view, _WORK)
        self._beliefs = self._beliefs or beliefs_about_others(view.settings, view.seat)
        for event in self._unread:
            if event.HasField("predicted"):
                self._read_prediction(view.settings, event)
            elif event.made_by:
                self._read_move(event, budget)
        self._unread.clear()
        return self._choose(view, budget)

    def _budget(self, view: pb.View, work: int) -> Budget:
        seconds = _MOST_SECONDS
        if view.prompt.HasField("time_left"):
            # Half is left for the network, and for whatever else the machine is doing.
            seconds = min(seconds, view.prompt.time_left.ToTimedelta().total_seconds() / 2)
        return Budget(work * self.effort, seconds)

    def _search(self, view: pb.View) -> Sequence[int]:
        budget = self._budget(view, _OPENING_WORK)
        return opening.search(view.settings, view.seat, self.random, budget)

    def _read_prediction(self, settings: pb.Settings, event: pb.Event) -> None:
        predicted = event.predicted
        if predicted.seat in self._beliefs and event.made_by != pb.MADE_BY_PLAYER:
            self._beliefs[predicted.seat].know_default_prediction(settings)
        if predicted.HasField("first_challenger"):
            self._tracker = Tracker(settings, predicted.first_challenger)

    def _read_move(self, event: pb.Event, budget: Budget) -> None:
        tracker = self._tracker
        if tracker is None or not tracker.expects(event):
            self._tracker = None
            return
        if belief := self._beliefs.get(tracker.position.turn):
            belief.absent = event.made_by != pb.MADE_BY_PLAYER
            if not belief.absent and budget.used() < 1:
                for clue in clues(tracker.position, event, tracker.values):
                    belief.learn(clue)
        tracker.follow(event)

    def _choose(self, view: pb.View, budget: Budget) -> pb.Move:
        lookahead = Lookahead(view.settings, view.seat, self._beliefs, self.random, budget)
        own = lookahead.own_character(tuple(view.prediction))
        lay_out = layouts(view, self._tracker.returned if self._tracker else ())

        def try_all(running: list[Candidate]) -> list[float]:
            world = lookahead.imagine(lay_out)
            return [lookahead.score(world, own, candidate.make) for candidate in running]

        return best_of(
            ranked_candidates(view, lay_out(self.random), own), try_all, budget, _HEAD_START
        ).move
