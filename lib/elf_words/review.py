"""A move, a chance and the reason for a move, in words."""

from enum import Enum, auto
from typing import NamedTuple

from elf import v1 as pb
from elf_rules.cards import card_message, read_card
from elf_words.cards import play_line
from elf_words.language import _, listing, ngettext
from elf_words.text import Text, fill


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


def move_words(view: pb.View, move: pb.Move) -> Text:
    """As an order to the view's player: "give the stone to Fox"."""
    names = [player.name for player in view.players]
    match move.WhichOneof("kind"):
        case "predict":
            return _("predict {numbers}").format(numbers=", ".join(map(str, move.predict.stones)))
        case "deal" if set(move.deal.seats) == {view.seat}:
            return _("keep all the cards")
        case "deal":
            counts = [list(move.deal.seats).count(seat) for seat in range(len(names))]
            shares = [f"{name} {count}" for name, count in zip(names, counts, strict=True) if count]
            return _("deal {shares}").format(shares=listing(shares, most=5))
        case "challenge" if move.challenge == pb.Challenge(from_seat=view.seat):
            return _("challenge a stone of your own")
        case "challenge" if move.challenge.HasField("from_seat"):
            return _("challenge a stone of {name}").format(name=names[move.challenge.from_seat])
        case "challenge":
            return _("challenge the middle")
        case "play":
            play = pb.Play(card=card_message(read_card(move.play.card)), side=move.play.side)
            return fill(_("play {card}"), card=play_line(play))
        case "award" if move.award.seat == view.seat:
            return _("take the stone")
        case "award":
            return _("give the stone to {name}").format(name=names[move.award.seat])
    return _("pass")


def reason_words(view: pb.View, reason: Reason) -> str:
    own = reason.seat == view.seat
    sentences = {
        Why.EVEN_SPREAD: _("A spread like this is never far off, whoever has their way."),
        Why.FEWER_STONES: _(
            "Most games end on a short deck, with many stones still in the middle."
        ),
        Why.MORE_STONES: _("More stones leave the middle than that: each round can bring one out."),
        Why.KEEP_CARDS: _("Cards that you keep win later duels, and let you choose when it ends."),
        Why.SHARE_CARDS: _("Others spend these cards on their duels, which keeps the game going."),
        Why.STONES_MISSING: ngettext(
            "Your prediction still lacks {number} stone.",
            "Your prediction still lacks {number} stones.",
            reason.number,
        ),
        Why.LAST_STONE: _("The last stone ends the game, with you probably ahead."),
        Why.TOO_MANY: _("You hold more stones than you predicted.")
        if own
        else _("{name} holds more stones than you predicted."),
        Why.SPARE_THE_MIDDLE: _("A fight over a held stone brings no new one into play."),
        Why.END_AHEAD: _("Passing lets the game end, with you probably ahead."),
        Why.ALREADY_LEADING: _("You lead this duel already, so you can save the card."),
        Why.LEADER_SUITS: _("{name} will probably put the stone where you want it too."),
        Why.SAVE_CARDS: _("Your cards are worth more in a later duel."),
        Why.LOW_CARD: _("A low card saves your high ones for later."),
        Why.HIGH_CARD: _("A high card is harder to beat."),
        Why.TAKE_THE_LEAD: _("It takes the lead, so you may get to give the stone."),
        Why.WIDEN_THE_LEAD: _("It makes your lead harder to take."),
        Why.STAY_IN: _("It keeps you in the fight for this stone."),
        Why.PROLONG: _("The deck is running short, and played cards keep the game going."),
        Why.BACK: _("It helps {name}, who is the better one to give this stone."),
        Why.TOO_FEW: _("You hold fewer stones than you predicted.")
        if own
        else _("{name} holds fewer stones than you predicted."),
        Why.HELPS_OTHERS_LESS: _("Judging by their moves, that suits the others less."),
        Why.HURTS_OTHERS: _("That probably hurts the others at least as much as you."),
    }
    return sentences[reason.why].format(name=view.players[reason.seat].name, number=reason.number)
