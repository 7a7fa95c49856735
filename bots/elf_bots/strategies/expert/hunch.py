"""How the expert hedges when it has to predict among strangers.

Left to itself the network bets on a short game. That is right where players hoard, and hopeless at
a large table where they do not. No one prediction suits both, so it draws between the two.
"""

from random import Random

import numpy as np

from elf import v1 as pb
from elf_bots.network.evening import impressions_after, strangers
from elf_bots.simulator.arrays import Floats
from elf_bots.strategies import tactics

_HEDGES_FROM = 7  # Seats. At fewer, the network's own prediction holds against both.
_LONG_SHARE = 0.5
_YIELD, _MOST_STONES = 0.8, 14  # A long game brings out this share, of at most so many.


def hunch(view: pb.View, random: Random) -> Floats:
    """No impressions, or those of a long game that it imagines."""
    settings, seats = view.settings, len(view.players)
    total = round(_YIELD * min(settings.stones, _MOST_STONES))
    if seats < _HEDGES_FROM or total > settings.round_limit or random.random() >= _LONG_SHARE:
        return strangers(seats)
    stones, *predictions = (
        tactics.spread(total, tactics.shuffled_seats(view, random)) for _ in range(1 + seats)
    )
    return impressions_after(strangers(seats), np.array(stones), np.array(predictions))
