"""What each decision asks, and a preview of what a selected move would lead to."""

from collections.abc import Sequence

from elf import v1 as pb
from elf_rules.legal import dealer_can_open
from elf_rules.outlook import duel_after, own_error, stones_after
from elf_words.cards import play_line
from elf_words.language import _, ngettext
from elf_words.text import Span, Text, fill


def instruction(view: pb.View) -> str:
    match view.phase:
        case pb.PHASE_PREDICT:
            text = _("Predict in secret: how many stones will each player hold at the end?")
        case pb.PHASE_DEAL if view.prompt.drawn:
            text = _("You are the challenger, and see the cards. Give each to a player.")
        case pb.PHASE_DEAL:
            text = _(
                "You are the challenger. Deal {count} cards face down, as unevenly as you like."
            )
        case pb.PHASE_CHALLENGE:
            text = _("Which stone do you want to fight for?")
        case pb.PHASE_AWARD:
            text = _("You won the duel. Who gets the stone?")
        case _ if not view.duel.plays:
            text = _("Open the duel with a card.")
        case _ if view.seat == view.challenger:
            text = _("Play another card, or pass.")
        case _:
            text = _("Play for or against {name}, or pass.")
    return text.format(count=view.settings.stones, name=view.players[view.challenger].name)


def preview(view: pb.View, move: pb.Move) -> Text:
    match view.phase:
        case pb.PHASE_PREDICT:
            text = _("The closest prediction wins. Yours places {sum} of the {stones} stones.")
            return text.format(sum=sum(move.predict.stones), stones=view.settings.stones)
        case pb.PHASE_DEAL:
            return _deal(view, move.deal.seats)
        case pb.PHASE_CHALLENGE if move.challenge == pb.Challenge(from_seat=view.seat):
            return _("If you win the duel, you give one of your own stones to any player.")
        case pb.PHASE_CHALLENGE if move.challenge.HasField("from_seat"):
            text = _("If you win the duel, you give a stone of {name} to any player.")
            return text.format(name=view.players[move.challenge.from_seat].name)
        case pb.PHASE_CHALLENGE:
            return _("If you win the duel, you give a stone from the middle to any player.")
        case pb.PHASE_AWARD:
            return _award(view, move.award.seat)
    return _duel(view, move.play if move.HasField("play") else None)


def move_problem(view: pb.View, move: pb.Move) -> str:
    """Why the rules would refuse that answer to the view's prompt. Empty if they would not."""
    seats, stones = range(len(view.players)), move.predict.stones
    if view.phase == pb.PHASE_DEAL and move.HasField("deal") and set(move.deal.seats) <= set(seats):
        return _deal_problem(view, move.deal.seats)
    is_legal = move in view.prompt.choices
    if view.phase == pb.PHASE_PREDICT and len(stones) == len(seats):
        is_legal = 0 <= min(stones) <= max(stones) <= view.settings.stones
    return "" if is_legal else _("The rules do not allow that move.")


def _deal_problem(view: pb.View, receivers: Sequence[int]) -> str:
    if left := view.settings.stones - len(receivers):
        text = _("Deal exactly {count} cards.").format(count=view.settings.stones)
        return f"{text} {_left(left)}"
    if not dealer_can_open(view.hand, view.seat, receivers):
        return _("You need a card to open the duel. Deal yourself at least one.")
    return ""


def _deal(view: pb.View, receivers: Sequence[int]) -> Text:
    if left := view.settings.stones - len(receivers):
        return Span(_left(left), "notice")
    held = len(view.hand) + list(receivers).count(view.seat)
    text = ngettext("You would hold {count} card.", "You would hold {count} cards.", held)
    return f"{_left(left)} {text.format(count=held)}"


def _left(cards: int) -> str:
    if cards < 0:
        text = ngettext("{count} card too many.", "{count} cards too many.", -cards)
    else:
        text = ngettext("{count} card left to deal.", "{count} cards left to deal.", cards)
    return text.format(count=abs(cards))


def _duel(view: pb.View, play: pb.Play | None) -> Text:
    count = duel_after(view, view.seat, play).count(view.settings.tie)
    score = f"{count.total_for} : {count.total_against}"
    if count.winner == view.seat:
        then = _("you would decide who gets the stone")
    else:
        then = _("{name} would award the stone").format(name=view.players[count.winner].name)
    if play is None:
        return fill(_("It stays {score}, and {then}."), score=score, then=then)
    move = play_line(play)
    return fill(_("{move} makes it {score}, and {then}."), move=move, score=score, then=then)


def _award(view: pb.View, receiver: int) -> str:
    name, stones = view.players[receiver].name, stones_after(view, receiver)
    text = ngettext(
        "{name} would hold {count} stone, and your error would be {error}.",
        "{name} would hold {count} stones, and your error would be {error}.",
        stones[receiver],
    )
    if receiver == view.seat:
        text = ngettext(
            "You would hold {count} stone, and your error would be {error}.",
            "You would hold {count} stones, and your error would be {error}.",
            stones[receiver],
        )
    return text.format(name=name, count=stones[receiver], error=own_error(view, stones))
