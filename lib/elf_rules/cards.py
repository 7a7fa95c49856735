"""Cards and decks.

Inside the rules a card is a small number. The numbers rise by value and then by deck order, so a
sorted list of them is a sorted hand.
"""

from functools import cache
from typing import TypeAlias

from elf import v1 as pb
from elf_rules.refusal import illegal

Card: TypeAlias = int
Face: TypeAlias = tuple[pb.Rank.ValueType, pb.Suit.ValueType]

_SUITS = (pb.SUIT_CLUBS, pb.SUIT_SPADES, pb.SUIT_HEARTS, pb.SUIT_DIAMONDS)
_RANKS = [rank for rank in pb.Rank.values() if pb.RANK_TWO <= rank <= pb.RANK_ACE]
_STANDARD: list[Face] = [(rank, suit) for suit in _SUITS for rank in _RANKS]
_JOKER: Face = (pb.RANK_JOKER, pb.SUIT_UNSPECIFIED)


def _value(face: Face) -> int:
    return min(face[0], 10)  # The schema numbers RANK_TWO as 2, and so on.


FACES = sorted([*_STANDARD, _JOKER], key=_value)
VALUES = [_value(face) for face in FACES]
_NUMBERS = {face: card for card, face in enumerate(FACES)}
_COPIES = {
    pb.DECK_STANDARD: _STANDARD,
    pb.DECK_SKAT: [face for face in _STANDARD if face[0] >= pb.RANK_SEVEN],
    pb.DECK_JOKERS: [*_STANDARD, _JOKER, _JOKER, _JOKER],
}


def new_deck(kind: pb.Deck.ValueType, stones: int) -> list[Card]:
    """All the cards of a game, in deck order. A large table gets several copies."""
    copy = [_NUMBERS[face] for face in _COPIES[kind]]
    return copy * (1 if stones <= 13 else -(-4 * stones // len(copy)))


def read_card(message: pb.Card) -> Card:
    card = _NUMBERS.get((message.rank, message.suit))
    if card is None:
        raise illegal("There is no such card. Copy rank and suit from a card in your hand.")
    return card


@cache
def card_message(card: Card) -> pb.Card:
    """It is shared: copy it, and never change it."""
    rank, suit = FACES[card]
    return pb.Card(rank=rank, suit=suit, value=VALUES[card])
