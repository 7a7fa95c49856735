"""A move, a chance and the reason for a move, in words."""

from enum import Enum, auto
from typing import NamedTuple

from elf import v1 as pb
from elf_rules.cards import card_message, read_card
from elf_words.cards import by_value, pile_span, play_line, side_span
from elf_words.language import _, listing, ngettext
from elf_words.names import name_span, names_of
from elf_words.text import Line, Text, fill, join, line

_MOST_NAMED = 6  # A longer prediction is a row of numbers, as in the replay's table.


class Why(Enum):
    EVEN_SPREAD = auto()
    FEWER_STONES = auto()
    MORE_STONES = auto()
    KEEP_CARDS = auto()
    SHARE_CARDS = auto()
    STONES_MISSING = auto()
    LAST_STONE = auto()
    TOO_MANY = auto()
    SPARE_THE_MIDDLE = auto()
    END_AHEAD = auto()
    ALREADY_LEADING = auto()
    LEADER_SUITS = auto()
    SAVE_CARDS = auto()
    LOW_CARD = auto()
    HIGH_CARD = auto()
    TAKE_THE_LEAD = auto()
    WIDEN_THE_LEAD = auto()
    STAY_IN = auto()
    PROLONG = auto()
    BACK = auto()
    TOO_FEW = auto()
    HELPS_OTHERS_LESS = auto()
    HURTS_OTHERS = auto()


class Reason(NamedTuple):
    """A sentence, and what fills its blanks."""

    why: Why
    seat: int = 0
    number: int = 0


def percent(chance: float) -> str:
    return _("{number}%").format(number=round(100 * chance))


def move_words(view: pb.View, move: pb.Move, is_own: bool = True) -> Text:
    """As an order to the view's player: "give the stone to Fox". `is_own` if they read it."""
    names = names_of(view)
    match move.WhichOneof("kind"):
        case "predict":
            return _("predict {numbers}").format(numbers=", ".join(map(str, move.predict.stones)))
        case "deal" if set(move.deal.seats) == {view.seat}:
            return _("keep all the cards")
        case "deal":
            counts = [list(move.deal.seats).count(seat) for seat in range(len(names))]
            shares = [f"{name} {count}" for name, count in zip(names, counts, strict=True) if count]
            return _("deal {shares}").format(shares=listing(shares, most=5))
        case "challenge" if is_own and move.challenge == pb.Challenge(from_seat=view.seat):
            return _("challenge a stone of your own")
        case "challenge" if move.challenge.HasField("from_seat"):
            holder = name_span(names, move.challenge.from_seat)
            return fill(_("challenge a stone of {name}"), name=holder)
        case "challenge":
            return _("challenge the middle")
        case "play":
            play = pb.Play(card=card_message(read_card(move.play.card)), side=move.play.side)
            return fill(_("play {card}"), card=play_line(play))
        case "award" if move.award.seat == view.seat:
            return _("take the stone")
        case "award":
            return fill(_("give the stone to {name}"), name=name_span(names, move.award.seat))
    return _("pass")


def replay_move_words(view: pb.View, move: pb.Move, is_own: bool, was_made: bool) -> Text:
    """The same beside a replay, where a card that stayed in a large hand is part of a pile."""
    if move.HasField("predict") and len(view.players) <= _MOST_NAMED:
        names, stones = names_of(view), enumerate(move.predict.stones)
        numbers = join(", ", (line(name_span(names, seat), f" {count}") for seat, count in stones))
        return fill(_("predict {numbers}"), numbers=numbers)
    if move.HasField("predict"):
        return _("predict {numbers}").format(numbers=" ".join(map(str, move.predict.stones)))
    for pile in by_value(view.hand) if move.HasField("play") and not was_made else ():
        if len(pile) > 1 and move.play.card in pile:
            parts = {"pile": pile_span(pile), "side": side_span(move.play.side)}
            return fill(_("play one of {pile} {side}"), **parts)
    return move_words(view, move, is_own)


def reason_words(view: pb.View, reason: Reason, is_own: bool = True) -> Line:
    """`is_own` if the view's player reads it. To anyone else, it calls them by name."""
    sentences = _to_all() | (_to_the_player if is_own else _about_the_player)(reason, view.seat)
    names = names_of(view)
    name, player = name_span(names, reason.seat), name_span(names, view.seat)
    return fill(sentences[reason.why], name=name, player=player, number=reason.number)


def _to_all() -> dict[Why, str]:
    return {
        Why.EVEN_SPREAD: _("A spread like this is never far off, whoever has their way."),
        Why.FEWER_STONES: _(
            "Most games end on a short deck, with many stones still in the middle."
        ),
        Why.MORE_STONES: _("More stones leave the middle than that: each round can bring one out."),
        Why.SHARE_CARDS: _("Others spend these cards on their duels, which keeps the game going."),
        Why.SPARE_THE_MIDDLE: _("A fight over a held stone brings no new one into play."),
        Why.HIGH_CARD: _("A high card is harder to beat."),
        Why.PROLONG: _("The deck is running short, and played cards keep the game going."),
        Why.BACK: _("It helps {name}, who is the better one to give this stone."),
        Why.HELPS_OTHERS_LESS: _("Judging by their moves, that suits the others less."),
    }


def _to_the_player(reason: Reason, seat: int) -> dict[Why, str]:
    return {
        Why.KEEP_CARDS: _("Cards that you keep win later duels, and let you choose when it ends."),
        Why.STONES_MISSING: ngettext(
            "Your prediction still lacks {number} stone.",
            "Your prediction still lacks {number} stones.",
            reason.number,
        ),
        Why.LAST_STONE: _("The last stone ends the game, with you probably ahead."),
        Why.TOO_MANY: _("You hold more stones than you predicted.")
        if reason.seat == seat
        else _("{name} holds more stones than you predicted."),
        Why.END_AHEAD: _("Passing lets the game end, with you probably ahead."),
        Why.ALREADY_LEADING: _("You lead this duel already, so you can save the card."),
        Why.LEADER_SUITS: _("{name} will probably put the stone where you want it too."),
        Why.SAVE_CARDS: _("Your cards are worth more in a later duel."),
        Why.LOW_CARD: _("A low card saves your high ones for later."),
        Why.TAKE_THE_LEAD: _("It takes the lead, so you may get to give the stone."),
        Why.WIDEN_THE_LEAD: _("It makes your lead harder to take."),
        Why.STAY_IN: _("It keeps you in the fight for this stone."),
        Why.TOO_FEW: _("You hold fewer stones than you predicted.")
        if reason.seat == seat
        else _("{name} holds fewer stones than you predicted."),
        Why.HURTS_OTHERS: _("That probably hurts the others at least as much as you."),
    }


def _about_the_player(reason: Reason, seat: int) -> dict[Why, str]:
    return {
        Why.KEEP_CARDS: _("Kept cards win later duels, and let {player} choose when it ends."),
        Why.STONES_MISSING: ngettext(
            "The prediction of {player} still lacks {number} stone.",
            "The prediction of {player} still lacks {number} stones.",
            reason.number,
        ),
        Why.LAST_STONE: _("The last stone ends the game, with {player} probably ahead."),
        Why.TOO_MANY: _("{player} holds more stones than they predicted.")
        if reason.seat == seat
        else _("{name} holds more stones than {player} predicted."),
        Why.END_AHEAD: _("Passing lets the game end, with {player} probably ahead."),
        Why.ALREADY_LEADING: _("{player} leads this duel already, and can save the card."),
        Why.LEADER_SUITS: _("{name} will probably put the stone where {player} wants it too."),
        Why.SAVE_CARDS: _("The cards are worth more in a later duel."),
        Why.LOW_CARD: _("A low card saves the high ones for later."),
        Why.TAKE_THE_LEAD: _("It takes the lead, so {player} may get to give the stone."),
        Why.WIDEN_THE_LEAD: _("It makes the lead harder to take."),
        Why.STAY_IN: _("It keeps {player} in the fight for this stone."),
        Why.TOO_FEW: _("{player} holds fewer stones than they predicted.")
        if reason.seat == seat
        else _("{name} holds fewer stones than {player} predicted."),
        Why.HURTS_OTHERS: _("That probably hurts the others at least as much as {player}."),
    }
