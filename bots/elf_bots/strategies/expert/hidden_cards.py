"""Counts cards, and lays out those that we cannot see in a way that fits the count.

The deck is a stack of batches: the first shuffle, and below it each duel's cards. We know what a
batch held, but not its order. Only the top batch is partly dealt.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from random import Random

from elf import v1 as pb
from elf_bots.strategies.expert.position import Position
from elf_bots.strategies.expert.tracker import card_values


def layouts(view: pb.View, returned: Sequence[Sequence[int]]) -> Callable[[Random], Position]:
    """`returned` holds the cards that went under the deck, by round."""
    seen = Position.seen_in(view)
    hand = seen.hands[view.seat]
    drawn = sorted((card.value for card in view.prompt.drawn), reverse=True)  # As we deal them.
    values = card_values(view.settings)
    batches = [values, *returned]
    left = view.deck_size  # Of the top batch, once the whole ones are taken off.
    whole: list[Sequence[int]] = []
    while len(batches) > 1 and len(batches[-1]) <= left:
        whole.insert(0, batches.pop())
        left -= len(whole[0])
    unseen = Counter(values)
    unseen.subtract(value for cards in (hand, seen.played, *whole) for value in cards)
    from_top = Counter(batches[-1]) & unseen
    if min(unseen.values()) < 0 or from_top.total() < left:
        return layouts(view, ())  # The events told another game than the view does.
    maybe_deck, surely_held = sorted(from_top.elements()), sorted((unseen - from_top).elements())

    def lay_out(random: Random) -> Position:
        top = shuffled(maybe_deck, random)
        cards = top[:left]
        for batch in whole:
            cards += shuffled(batch, random)
        cards += shuffled(top[left:] + surely_held, random) if surely_held else top[left:]
        for place, value in enumerate(drawn):
            found = cards.index(value, place)
            cards[place], cards[found] = value, cards[place]
        position = seen.copy()
        for seat, held in enumerate(position.hands):
            if held and seat != view.seat:
                held[:] = sorted(cards[-len(held) :])
                del cards[-len(held) :]
        position.deck = cards
        return position

    return lay_out


def shuffled(values: Sequence[int], random: Random) -> list[int]:
    draw = random.random
    return sorted(values, key=lambda _: draw())  # Quicker than random.shuffle.
