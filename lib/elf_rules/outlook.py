"""What follows from a view: who leads, where the stones would lie, and when the game ends."""

from elf import v1 as pb
from elf_rules.cards import read_card
from elf_rules.duel import Duel
from elf_rules.facts import Played
from elf_rules.scoring import prediction_error
from elf_rules.state import end_reasons


def own_seat(view: pb.View) -> int | None:
    """None for a spectator, whose `view.seat` reads as 0."""
    return view.seat if view.HasField("seat") else None


def duel_after(view: pb.View, seat: int = 0, play: pb.Play | pb.Played | None = None) -> Duel:
    """The parties and sums of the view's duel, once that seat has made that play, if any."""
    shown = view.duel
    holder = shown.from_seat if shown.HasField("from_seat") else None
    defender = shown.defender if shown.HasField("defender") else None
    duel = Duel(view.challenger, holder, [], defender, shown.total_for, shown.total_against)
    if play is not None:
        duel.add(Played(seat, read_card(play.card), play.side))
    return duel


def leader(view: pb.View) -> int:
    """Who would award the stone if the duel ended now."""
    return duel_after(view).count(view.settings.tie).winner


def needed(view: pb.View) -> int:
    """What the side that is behind must add to take the lead."""
    return duel_after(view).needed(view.settings.tie)


def could_award(view: pb.View) -> bool:
    """Whether the viewer is the challenger or the defender, or may still become the defender."""
    return view.seat == view.challenger or duel_after(view).defender in (None, view.seat)


def stones_after(view: pb.View, receiver: int | None) -> list[int]:
    """By seat, once the contested stone has gone to `receiver`. With None it is nobody's."""
    stones = [player.stones for player in view.players]
    if view.duel.HasField("from_seat"):
        stones[view.duel.from_seat] -= 1
    if receiver is not None:
        stones[receiver] += 1
    return stones


def own_error(view: pb.View, stones: list[int]) -> int:
    return prediction_error(view.prediction, stones, view.settings.scoring)


def deck_after(view: pb.View) -> int:
    """The size of the deck after this round, if no more cards are played."""
    to_deal = view.settings.stones if view.phase == pb.PHASE_DEAL else 0
    return view.deck_size - to_deal + len(view.duel.plays)


def cards_missing(view: pb.View, deals: int = 1) -> int:
    """How many more cards must be played this round for the deck to last so many more deals."""
    return max(deals * view.settings.stones - deck_after(view), 0)


def sure_endings(view: pb.View) -> list[pb.EndReason.ValueType]:
    """The reasons why the game ends with this round, whatever is played from now on."""
    middle = view.middle - (view.HasField("duel") and not view.duel.HasField("from_seat"))
    # Until the duel is over, its cards may yet fill the deck.
    deck_size = deck_after(view) if view.phase == pb.PHASE_AWARD else view.settings.stones
    return end_reasons(view.settings, view.round, middle, deck_size)
