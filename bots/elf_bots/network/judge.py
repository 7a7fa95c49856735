"""A player's chance of winning, from what that player knows."""

from collections.abc import Sequence

import numpy as np

from elf import v1 as pb
from elf_bots.network.evening import strangers
from elf_bots.network.files import trained
from elf_bots.network.layers import think
from elf_bots.simulator import rules
from elf_bots.simulator.arrays import copy_of, observation_of
from elf_bots.simulator.notebook import holder_in
from elf_bots.simulator.position import NOBODY, Position
from elf_rules.cards import VALUES, new_deck, read_card

_GOLDEN = 0.618034  # Its multiples spread evenly from 0 to 1, however few one takes.


def win_chances(positions: Sequence[Position], seat: int) -> list[float]:
    """The share of the win to expect in each, if all play on as they have so far."""
    seen = np.stack([observation_of(position, seat, with_pairs=False) for position in positions])
    odds = think(trained("judge"), seen, strangers(len(seen), len(positions[0].seats))).win_odds
    return [float(chance) for chance in (1 + np.tanh(odds / 2)) / 2]


def after(position: Position, view: pb.View, move: pb.Move) -> Position:
    """A copy, in which whoever has the turn has made that move."""
    position = copy_of(position)
    match move.WhichOneof("kind"):
        case "predict":
            for pair, stones in zip(position.pairs[view.seat], move.predict.stones, strict=True):
                pair.predicted = stones
            position.seats[view.seat].has_predicted, position.table.turn = 1, NOBODY
        case "deal":
            _deal(position, view, move.deal.seats)
        case "challenge":
            rules.challenge(position, holder_in(move.challenge))
        case "play":
            value = VALUES[read_card(move.play.card)]
            rules.play(position, value, move.play.side == pb.SIDE_FOR)
        case "pass_turn":
            rules.pass_turn(position)
        case "award":
            rules.award(position, move.award.seat)
    return position


def typical_cards(settings: pb.Settings) -> list[int]:
    """The values of a deal. Any part of it is a fair sample of the deck."""
    values = sorted(VALUES[card] for card in new_deck(settings.deck, 1))
    places = [(0.4 + card * _GOLDEN) % 1 for card in range(settings.stones)]
    return [values[int(place * len(values))] for place in places]


def _deal(position: Position, view: pb.View, receivers: Sequence[int]) -> None:
    """A dealer who cannot see the cards expects typical ones, whatever really came."""
    if view.prompt.drawn:
        position.table.drawn = [card.value for card in view.prompt.drawn]
    else:
        position.table.drawn = typical_cards(view.settings)
        receivers = sorted(receivers, key=lambda seat: seat != view.seat)
    for receiver in receivers:
        rules.deal(position, receiver, 1)
