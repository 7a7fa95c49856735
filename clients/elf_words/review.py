"""A game's review and the expert's advice, as data and in words. `elf_bots.review` makes them."""

from enum import Enum, auto
from typing import NamedTuple

from elf import v1 as pb
from elf_rules.cards import card_message, read_card
from elf_words.cards import play_line
from elf_words.language import _, listing, ngettext
from elf_words.offers import breach_warning
from elf_words.text import Line, Span, Text, fill, line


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
    why: Why
    seat: int = 0
    number: int = 0


class Advice(NamedTuple):
    move: pb.Move
    win_chance: float  # After that move. A shared win counts as its share.
    reason: Reason


class Verdict(NamedTuple):
    """On one decision."""

    number: int  # Of the move in the record, from 1.
    view: pb.View  # The mover's, before it.
    played: pb.Move
    win_chance: float  # After it.
    better: Advice | None

    @property
    def cost(self) -> float:
        return self.better.win_chance - self.win_chance if self.better else 0.0


class MoveChance(NamedTuple):
    seat: int
    win_chance: float  # The mover's, before the move.


class Review(NamedTuple):
    moves: list[MoveChance]  # One for each move of the record.
    predictions: dict[int, Verdict]  # By seat.
    costliest: dict[int, list[Verdict]]  # By seat: at most three, the worst first.

    def chances(self, seat: int) -> dict[int, float]:
        """By the numbers of that seat's moves."""
        moves = enumerate(self.moves, 1)
        return {number: move.win_chance for number, move in moves if move.seat == seat}

    def verdicts(self, seat: int) -> list[Verdict]:
        return [self.predictions[seat], *self.costliest[seat]]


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


def advice_words(view: pb.View, advice: Advice) -> Line:
    move, reason = move_words(view, advice.move), reason_words(view, advice.reason)
    return fill(_("Hint: {move}. {reason}"), move=move, reason=reason)


def verdict_words(verdict: Verdict) -> list[Line]:
    """What was played, and any better move with its reason."""
    view, played = verdict.view, move_words(verdict.view, verdict.played)
    text = _("Round {round}, move {number}: {move}. Your chance after it: {chance}.")
    if verdict.played.HasField("predict"):
        text = _("Before the first round: {move}. Your chance after it: {chance}.")
    chance = percent(verdict.win_chance)
    lines = [fill(text, round=view.round, number=verdict.number, move=played, chance=chance)]
    if better := verdict.better:
        text_line = fill(
            _("Better: {move} ({chance}). {reason}"),
            move=move_words(view, better.move),
            chance=Span(percent(better.win_chance), "strong"),
            reason=reason_words(view, better.reason),
        )
        # A pass breaks nothing by itself, so it counts as if a card had just been played.
        breach = breach_warning(view, better.move, last_card=verdict.number)
        lines.append(line(text_line, " ", Span(breach, "warning")) if breach else text_line)
    return lines


def seat_review(review: Review, seat: int) -> list[tuple[str, list[Line]]]:
    """The headings of a seat's review, each with its sentences."""
    prediction = review.predictions[seat]
    sound = [] if prediction.better else [[Span(_("The expert finds nothing clearly better."))]]
    lapses = [text for verdict in review.costliest[seat] for text in verdict_words(verdict)]
    none = [[Span(_("No decision cost you much, by what you could know."))]]
    return [
        (_("The prediction"), verdict_words(prediction) + sound),
        (_("The costliest decisions"), lapses or none),
    ]
