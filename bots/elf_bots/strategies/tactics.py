"""Small pieces of good sense, from which the simple strategies are put together."""

from collections.abc import Sequence
from random import Random

from elf import v1 as pb
from elf_rules.outlook import leader, needed, stones_after


def spread(total: int, order: Sequence[int]) -> list[int]:
    """Stones by seat, as evenly as can be. The seats that come first in `order` get the rest."""
    each, rest = divmod(total, len(order))
    stones = [each] * len(order)
    for seat in order[:rest]:
        stones[seat] += 1
    return stones


def clockwise(view: pb.View) -> list[int]:
    """All seats, starting with the viewer's."""
    seats = len(view.players)
    return [(view.seat + step) % seats for step in range(seats)]


def shuffled_seats(view: pb.View, random: Random) -> list[int]:
    return random.sample(range(len(view.players)), len(view.players))


def keep(view: pb.View, share: float, others: Sequence[int] = ()) -> list[int]:
    """A deal that keeps this share, at least one card, and gives the rest to `others` in turn."""
    cards = view.settings.stones
    kept = max(1, round(share * cards))
    others = others or clockwise(view)[1:]
    return [view.seat] * kept + [others[card % len(others)] for card in range(cards - kept)]


def shortfalls(view: pb.View) -> list[int]:
    """By seat: the stones missing from the viewer's prediction. A contested stone is nobody's."""
    held = stones_after(view, None)
    return [predicted - stones for predicted, stones in zip(view.prediction, held, strict=True)]


def neediest(view: pb.View, order: Sequence[int]) -> int:
    """The seat furthest below the prediction; among equals, the first in `order`."""
    return max(order, key=shortfalls(view).__getitem__)


def holders(view: pb.View) -> list[int]:
    """The seats that have a stone."""
    return [seat for seat, player in enumerate(view.players) if player.stones]


def most_overfull(view: pb.View) -> int | None:
    """The seat furthest above the prediction, if any is above it."""
    short = shortfalls(view)
    return short.index(min(short)) if min(short) < 0 else None


def oppose(view: pb.View, card: pb.Card) -> pb.Play | None:
    """Plays the card for the side that is behind, unless the viewer leads."""
    if (ahead := leader(view)) == view.seat:
        return None
    return pb.Play(card=card, side=pb.SIDE_AGAINST if ahead == view.challenger else pb.SIDE_FOR)


def overtake(view: pb.View, cards: int = 1) -> pb.Play | None:
    """The lowest card that turns the duel; else the highest, if so many `cards` would turn it."""
    need = needed(view)
    values = [card.value for card in view.hand]
    if sum(values[-cards:]) < need:
        return None
    return oppose(view, next((card for card in view.hand if card.value >= need), view.hand[-1]))
