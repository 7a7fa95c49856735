"""`expert`: counts cards, reads its opponents and looks ahead. docs/expert.md tells how."""

from elf import v1 as pb
from elf_bots.strategies.expert import opening
from elf_bots.strategies.expert.belief import Belief
from elf_bots.strategies.expert.candidates import Candidate, candidates
from elf_bots.strategies.expert.evidence import clues
from elf_bots.strategies.expert.lookahead import Lookahead
from elf_bots.strategies.expert.race import Budget, race
from elf_bots.strategies.expert.tracker import Tracker
from elf_bots.strategy import Strategy

_WORK = 35_000  # Imagined moves for a decision that stays close to the end.
_MOST_SECONDS = 0.8


class Expert(Strategy):
    effort = 1.0
    """Scales the thinking. A subclass with less is quicker and weaker."""

    def __init__(self) -> None:
        self._unread: list[pb.Event] = []
        self._beliefs: dict[int, Belief] = {}
        self._tracker: Tracker

    def observe(self, event: pb.Event) -> None:
        self._unread.append(event)  # Reading takes time, and only `decide` may take any.

    def decide(self, view: pb.View) -> pb.Move:
        budget = Budget(_WORK * self.effort, _seconds(view.prompt))
        settings, seat = view.settings, view.seat
        if not self._beliefs:
            others = [other for other in range(settings.seats) if other != seat]
            self._beliefs = {other: Belief(settings, other) for other in others}
        if view.phase == pb.PHASE_PREDICT:
            lookahead = Lookahead(settings, seat, self._beliefs, self.random, budget)
            stones = opening.from_book(settings, seat, self.random) or opening.search(
                settings, seat, lookahead, budget
            )
            return pb.Move(predict=pb.Predict(stones=stones))
        for event in self._unread:
            self._read(settings, event)
        self._unread.clear()
        return self._choose(view, budget)

    def _read(self, settings: pb.Settings, event: pb.Event) -> None:
        if event.HasField("predicted"):
            belief = self._beliefs.get(event.predicted.seat)
            if belief and event.made_by != pb.MADE_BY_PLAYER:
                belief.know_prediction([settings.stones // settings.seats] * settings.seats)
            if event.predicted.HasField("first_challenger"):
                self._tracker = Tracker(settings, event.predicted.first_challenger)
        elif event.made_by:
            tracker = self._tracker
            if belief := self._beliefs.get(tracker.position.turn):
                for clue in clues(tracker.position, event, tracker.values):
                    belief.learn(clue)
            tracker.follow(event)

    def _choose(self, view: pb.View, budget: Budget) -> pb.Move:
        lookahead = Lookahead(view.settings, view.seat, self._beliefs, self.random, budget)
        own = lookahead.own_character(tuple(view.prediction))
        deal_out = self._tracker.dealer(
            [card.value for card in view.hand], [card.value for card in view.prompt.drawn]
        )

        def try_all(running: list[Candidate]) -> list[float]:
            world = lookahead.imagine(deal_out)
            return [lookahead.score(world, own, candidate.make) for candidate in running]

        return race(candidates(view, self._tracker.position, own), try_all, budget, 0.3).move


def _seconds(prompt: pb.Prompt) -> float:
    """Half of a move clock is left for the network and for whatever else the machine does."""
    if prompt.HasField("time_left"):
        return min(_MOST_SECONDS, prompt.time_left.ToNanoseconds() / 2e9)
    return _MOST_SECONDS
