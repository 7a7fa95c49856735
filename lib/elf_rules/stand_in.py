"""The moves of the clock and the stand-in, and those that a person's selection begins with."""

from hashlib import sha256

from elf import v1 as pb
from elf_rules.offers import duties, goes_against
from elf_rules.state import State

USUAL_STONES = 8  # About so many leave the middle before the deck runs short.
GO_ON_SECONDS = 5  # A reload or a tunnel takes less, and must not cost anyone a move.


def likely_stones(stones: int, players: int) -> int:
    """What one player is likely to end with."""
    return max(min(stones, USUAL_STONES) // players, 1)


def stand_in_move(state: State, view: pb.View) -> pb.Move:
    """The prediction is drawn from the seed, so nobody can work it out before the end."""
    if state.phase == pb.PHASE_PREDICT:
        lots = sha256(state.seed + b"prediction" + bytes([view.seat])).digest()[: state.players]
        likely = likely_stones(state.n, state.players)
        return pb.Move(predict=pb.Predict(stones=[likely + lot % 3 - 1 for lot in lots]))
    numbers = range(len(state.moves), 0, -1) if state.pacts.duties else ()
    own = (n for n in numbers if state.moves[n - 1].seat == view.seat)
    last_card = next((n for n in own if state.moves[n - 1].action.kind == "play"), 0)
    return word_keeping_move(view, last_card)


def broken_offer(view: pb.View, move: pb.Move, last_card: int) -> pb.Offer | None:
    """One that the viewer's move goes against. `last_card` is the number of their last play."""
    for offer, term in duties(view, view.seat):
        has_taken_side = move.HasField("pass_turn") and last_card > offer.accepted_after
        if goes_against(term, move) and not has_taken_side:
            return offer
    return None


def word_keeping_move(view: pb.View, last_card: int) -> pb.Move:
    """The default move, or else the nearest one that keeps the viewer's word."""
    move = view.prompt.default_move
    if not broken_offer(view, move, last_card):
        return move
    if view.phase != pb.PHASE_DEAL:
        return next((m for m in view.prompt.choices if not broken_offer(view, m, last_card)), move)
    owed, cards = [term.deal_to for _offer, term in duties(view, view.seat)], len(move.deal.seats)
    seats = [each.seat for each in owed for _card in range(each.cards)]
    rest = [seat for seat in move.deal.seats if seat not in seats] + [view.seat] * cards
    return pb.Move(deal=pb.Deal(seats=(seats + rest)[:cards]))
