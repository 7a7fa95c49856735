"""Follows a game by its events, and counts the cards."""

from collections import Counter, deque
from collections.abc import Callable, Sequence
from random import Random

from elf import v1 as pb
from elf_bots.strategies.expert.position import NOBODY, Position
from elf_rules.cards import VALUES, new_deck


def card_values(settings: pb.Settings) -> tuple[int, ...]:
    return tuple(VALUES[card] for card in new_deck(settings.deck, settings.stones))


class Tracker:
    """In `position`, hands and deck have the right sizes, but their values mean nothing."""

    def __init__(self, settings: pb.Settings, first_challenger: int) -> None:
        self.values = card_values(settings)
        self.position = Position(settings, list(self.values), first_challenger)
        # The deck is a stack of batches: what is left of the first shuffle, then each duel's
        # cards. We know what a batch held, but not its order. Only the top one is partly dealt.
        self._batches = deque([list(self.values)])

    def follow(self, event: pb.Event) -> None:
        position = self.position
        match event.WhichOneof("kind"):
            case "dealt":
                position.deal(list(enumerate(event.dealt.counts)))
                while sum(map(len, self._batches)) - len(self._batches[0]) > len(position.deck):
                    self._batches.popleft()
            case "challenged":
                challenged = event.challenged
                position.challenge(
                    challenged.from_seat if challenged.HasField("from_seat") else NOBODY
                )
            case "played":
                position.hands[position.turn][0] = event.played.card.value
                position.play(0, event.played.side == pb.SIDE_FOR)
            case "passed":
                position.pass_turn()
            case "awarded":
                self._batches.append(position.played)
                position.award(event.awarded.to_seat)

    def dealer(self, hand: Sequence[int], drawn: Sequence[int]) -> Callable[[Random], Position]:
        """Makes positions with the hidden cards laid out in a way that fits all we have seen.

        `hand` belongs to the seat whose turn it is, and `drawn` is the top of the deck, if known.
        """
        top, *intact = self._batches
        below = [value for batch in intact for value in batch]
        # These are in the other hands, or in what is left of the top batch.
        unseen = Counter(self.values) - Counter([*hand, *self.position.played, *below])
        left = len(self.position.deck) - len(below)
        from_top = Counter(top) & unseen
        maybe_deck, elsewhere = sorted(from_top.elements()), sorted((unseen - from_top).elements())

        def deal_out(random: Random) -> Position:
            position = self.position.copy()
            hidden = shuffled(maybe_deck, random)
            deck = hidden[:left]
            for batch in intact:
                deck += shuffled(batch, random)
            held = hidden[left:]
            if elsewhere:
                held = shuffled(held + elsewhere, random)
            if drawn:
                deck, held = _put_on_top(drawn, deck, held)
            position.deck = deck
            for seat, cards in enumerate(position.hands):
                if seat == position.turn:
                    cards[:] = hand
                elif count := len(cards):
                    cards[:] = sorted(held[:count])
                    del held[:count]
            return position

        return deal_out


def shuffled(values: Sequence[int], random: Random) -> list[int]:
    draw = random.random
    return sorted(values, key=lambda _: draw())  # Twice as fast as random.shuffle.


def _put_on_top(
    drawn: Sequence[int], deck: list[int], held: list[int]
) -> tuple[list[int], list[int]]:
    """Swaps cards about until the deck starts with those that we can see."""
    cards = deck + held
    for place, value in enumerate(drawn):
        found = cards.index(value, place)
        cards[place], cards[found] = value, cards[place]
    return cards[: len(deck)], cards[len(deck) :]
