"""Whether to bet on a long game, and how.

The network predicts a short game. That is right where players hoard, and hopeless at a large table
where they do not. No blind prediction suits both, but the earlier games of an evening tell which.
"""

from collections.abc import Sequence
from random import Random
from statistics import mean

from elf import v1 as pb
from elf_bots.strategies import tactics

_HEDGES_FROM = 5  # Seats. At fewer, the network's own prediction holds against both.
_LONG_SHARE = 0.45  # Of first games.
_USUAL_YIELD, _MOST_STONES = 0.78, 14  # A long game brings out this share, of at most so many.
_LONG = 3  # A long game brings out at least so many stones more than the fresh deck has deals.
_RECENT = 5  # Games.


def long_bet(view: pb.View, evening: Sequence[pb.GameRecord], random: Random) -> list[int] | None:
    """A prediction for a long game, or None to leave it to the network."""
    settings, seats = view.settings, len(view.players)
    results = [each.result for each in evening if _length(each.settings) == _length(settings)]
    if results:
        expected = mean(float(sum(result.stones)) for result in results[-_RECENT:])
    elif seats >= _HEDGES_FROM and random.random() < _LONG_SHARE:
        expected = min(_USUAL_YIELD * min(settings.stones, _MOST_STONES), settings.round_limit)
    else:
        return None
    if expected < view.deck_size // settings.stones + _LONG:
        return None
    # Its own stones are the easiest to steer, so it is first in line for an odd one.
    order = [view.seat, *random.sample(tactics.clockwise(view)[1:], seats - 1)]
    if abs(expected - seats) > seats / 4:
        return tactics.spread(round(expected), order)
    # Nobody can tell which few seats will miss out. But all who say one each share their win.
    stones = [1] * seats
    if results and sum(set(each.stones) == {1} for each in results[-1].predictions) > 1:
        stones[view.seat], stones[order[-1]] = 2, 0
    return stones


def _length(settings: pb.Settings) -> tuple[int, int, int]:
    """The house rules that decide how long a game can be."""
    return settings.stones, settings.deck, settings.round_limit
