"""The whole state of a game, secrets and all, and how each move changes it."""

from bisect import insort
from functools import lru_cache
from typing import NamedTuple

from elf import v1 as pb
from elf_rules import facts
from elf_rules.actions import Action, move_message
from elf_rules.cards import Card, new_deck
from elf_rules.duel import Duel
from elf_rules.facts import Fact
from elf_rules.pacts import Pacts
from elf_rules.scoring import prediction_error
from elf_rules.settings import in_force
from elf_rules.shuffle import LOT, SEED_BYTES, commit_to, shuffle


class MadeMove(NamedTuple):
    """A move that was made."""

    seat: int
    action: Action
    made_by: pb.MadeBy.ValueType
    link_down: bool = False  # It matters only to pacts.

    @lru_cache(4096)  # noqa: B019  Most moves are one of a few hundred.
    def message(self) -> pb.RecordedMove:
        """It is shared: copy it, and never change it."""
        return pb.RecordedMove(
            seat=self.seat,
            move=move_message(self.action),
            made_by=self.made_by,
            link_down=self.link_down or None,
        )


class State:
    """Follows from the settings, the seed and the moves alone. The pacts only look on."""

    def __init__(self, settings: pb.Settings, players: int, seed: bytes) -> None:
        if len(seed) != SEED_BYTES:
            raise ValueError(f"A seed has {SEED_BYTES} bytes, not {len(seed)}.")
        self.settings = in_force(settings, players)
        self.players = players
        self.n = self.settings.stones
        self.seed = seed
        self.commitment = commit_to(seed)
        self.deck = shuffle(new_deck(self.settings.deck, self.n), seed, 0)
        self.hands: list[list[Card]] = [[] for _ in range(players)]
        self.middle = self.n
        self.stones = [0] * players
        self.predictions: list[tuple[int, ...]] = [()] * players
        self.phase = pb.PHASE_PREDICT
        self.round = 0
        self.challenger: int | None = None
        self.turn: int | None = None
        self.duel: Duel | None = None
        self.result: pb.Result | None = None
        self.moves: list[MadeMove] = []
        self.pacts = Pacts(players)

    def perform(self, move: MadeMove) -> list[Fact]:
        """Makes a move that `legal.check` has allowed. It cannot fail."""
        self.moves.append(move)
        seat, (kind, numbers), _, link_down = move
        news = self._perform(seat, kind, numbers)
        if self.pacts.this_round:
            end = len(news) - isinstance(news[-1], facts.Finished)
            news[end:end] = self.pacts.settle(seat, link_down, news)
            if kind == "award":
                self.pacts.end_round()
        return news

    def _perform(self, seat: int, kind: str, numbers: tuple[int, ...]) -> list[Fact]:
        if self.duel is None:
            if kind == "predict":
                return self._predict(seat, numbers)
            if kind == "deal":
                return self._deal(seat, numbers)
            return self._challenge(seat, numbers[0] if numbers else None)
        if kind == "play":
            play = facts.Played(seat, numbers[0], pb.Side.ValueType(numbers[1]))
            return self._play(self.duel, play)
        if kind == "pass_turn":
            return [facts.Passed(seat), *self._move_on(self.duel, seat)]
        return self._award(self.duel, seat, numbers[0])

    def _predict(self, seat: int, stones: tuple[int, ...]) -> list[Fact]:
        self.predictions[seat] = stones
        if all(self.predictions):
            self._begin_round(self._first_challenger())
        return [facts.Predicted(seat, stones, self.challenger)]

    def _first_challenger(self) -> int:
        if self.settings.HasField("first_challenger"):
            return self.settings.first_challenger % self.players
        return shuffle(range(self.players), self.seed, LOT)[0]

    def _begin_round(self, challenger: int) -> None:
        self.round += 1
        self.challenger = self.turn = challenger
        self.phase = pb.PHASE_DEAL

    def _deal(self, seat: int, receivers: tuple[int, ...]) -> list[Fact]:
        cards, self.deck = self.deck[: self.n], self.deck[self.n :]
        for card, receiver in zip(cards, receivers, strict=True):
            insort(self.hands[receiver], card)
        self.phase = pb.PHASE_CHALLENGE
        return [facts.Dealt(seat, self.round, cards, receivers, self.players)]

    def _challenge(self, seat: int, from_seat: int | None) -> list[Fact]:
        self.duel = Duel(seat, from_seat)
        self.phase = pb.PHASE_DUEL
        return [facts.Challenged(seat, from_seat)]

    def _play(self, duel: Duel, play: facts.Played) -> list[Fact]:
        self.hands[play.seat].remove(play.card)
        duel.add(play)
        return [play, *self._move_on(duel, play.seat)]

    def _move_on(self, duel: Duel, seat: int) -> list[Fact]:
        self.turn = duel.next_after(seat, self.hands)
        if self.turn is not None:
            return []
        count = duel.count(self.settings.tie)
        self.turn = count.winner
        self.phase = pb.PHASE_AWARD
        return [count]

    def _award(self, duel: Duel, seat: int, receiver: int) -> list[Fact]:
        if duel.from_seat is None:
            self.middle -= 1
        else:
            self.stones[duel.from_seat] -= 1
        self.stones[receiver] += 1
        self.deck += shuffle([play.card for play in duel.plays], self.seed, self.round)
        self.duel = None
        awarded = facts.Awarded(seat, receiver, duel.from_seat)
        if reasons := end_reasons(self.settings, self.round, self.middle, len(self.deck)):
            return [awarded, self._finish(reasons[0])]
        self._begin_round(next_challenger(duel.challenger, self.players))
        return [awarded]

    def _finish(self, reason: pb.EndReason.ValueType) -> Fact:
        scoring = self.settings.scoring
        errors = [prediction_error(stones, self.stones, scoring) for stones in self.predictions]
        self.phase = pb.PHASE_FINISHED
        self.turn = None
        self.result = pb.Result(
            reason=reason,
            stones=self.stones,
            predictions=[pb.Prediction(stones=stones) for stones in self.predictions],
            errors=errors,
            winners=[seat for seat, error in enumerate(errors) if error == min(errors)],
            seed=self.seed,
        )
        return facts.Finished(self.result)


def next_challenger(challenger: int, players: int) -> int:
    return (challenger + 1) % players


def end_reasons(
    settings: pb.Settings, round: int, middle: int, deck_size: int
) -> list[pb.EndReason.ValueType]:
    """Why the game ends if an award leaves things so. The result names the first reason."""
    holds = {
        pb.END_REASON_MIDDLE_EMPTY: middle == 0,
        pb.END_REASON_DECK_SHORT: deck_size < settings.stones,
        pb.END_REASON_ROUND_LIMIT: round >= settings.round_limit,
    }
    return [reason for reason in holds if holds[reason]]
