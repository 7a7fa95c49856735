"""How a card and its side are shown, and the ways in which a card may be typed."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from elf import v1 as pb
from elf_words.language import _, pgettext, symbols
from elf_words.text import Line, Span, join, line

LARGE_HAND = 12
_SUIT_SYMBOLS = "♣♠♥♦"
_ENGLISH_SUITS = "CSHD"
_ENGLISH_RANKS = "JQKA"


def card_text(card: pb.Card) -> str:
    if card.rank == pb.RANK_JOKER:
        return _("Joker")
    return _rank(card) + (_SUIT_SYMBOLS[card.suit - 1] if symbols.get() else _suit_letter(card))


def card_span(card: pb.Card) -> Span:
    return Span(card_text(card), "red" if card.suit in (pb.SUIT_HEARTS, pb.SUIT_DIAMONDS) else "")


def card_line(cards: Iterable[pb.Card]) -> Line:
    return join(" ", map(card_span, cards))


def by_value(hand: Sequence[pb.Card]) -> list[list[pb.Card]]:
    """Each card alone or, in a large hand, those of one value together. Suits do not matter."""
    if len(hand) <= LARGE_HAND:
        return [[card] for card in hand]
    return [list(cards) for _value, cards in groupby(hand, key=lambda card: card.value)]


def pile_span(cards: Sequence[pb.Card]) -> Span:
    """One card, or "10×7" for seven that count ten."""
    return card_span(cards[0]) if len(cards) == 1 else Span(f"{cards[0].value}×{len(cards)}")


def hand_line(hand: Sequence[pb.Card]) -> Line:
    """Short enough for a line or two, however many cards there are."""
    return join(" ", map(pile_span, by_value(hand)))


def find_card(typed: str, hand: Iterable[pb.Card]) -> pb.Card | None:
    """The card that fits best. A rank alone will do, since suits make no difference."""
    wanted = "".join(typed.split()).casefold()
    fits = [(names.index(wanted), card) for card in hand if wanted in (names := _spellings(card))]
    return min(fits, key=lambda fit: fit[0])[1] if fits else None


def _spellings(card: pb.Card) -> list[str]:
    if card.rank == pb.RANK_JOKER:
        return [_("Joker").casefold(), "jo"]
    rank, suit, symbol = _rank(card), _suit_letter(card), _SUIT_SYMBOLS[card.suit - 1]
    english = _ENGLISH_RANKS[card.rank - pb.RANK_JACK] if card.rank > pb.RANK_TEN else rank
    names = [rank + suit, rank + symbol, english + _ENGLISH_SUITS[card.suit - 1], suit + rank, rank]
    if card.rank == pb.RANK_TEN:
        names.append("T" + suit)
    names.append(str(card.value))
    return [name.casefold() for name in names]


def _rank(card: pb.Card) -> str:
    if card.rank <= pb.RANK_TEN:
        return str(card.rank)  # The schema numbers RANK_TWO as 2, and so on.
    letters = pgettext("jack", "J"), pgettext("queen", "Q"), pgettext("king", "K")
    return (*letters, pgettext("ace", "A"))[card.rank - pb.RANK_JACK]


def _suit_letter(card: pb.Card) -> str:
    black = pgettext("clubs", "C"), pgettext("spades", "S")
    red = pgettext("hearts", "H"), pgettext("diamonds", "D")
    return (*black, *red)[card.suit - 1]


def side_span(side: pb.Side.ValueType) -> Span:
    return Span(_("for"), "for") if side == pb.SIDE_FOR else Span(_("against"), "against")


def play_line(play: pb.Play) -> Line:
    return line(card_span(play.card), " ", side_span(play.side))
