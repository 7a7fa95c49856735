"""Who must decide, and what they may do. Nothing here changes the state."""

from collections.abc import Sequence, Sized
from itertools import product

from elf import v1 as pb
from elf_rules.actions import CHALLENGE_MIDDLE, PASS, Action
from elf_rules.cards import VALUES, Card
from elf_rules.duel import Duel
from elf_rules.refusal import Refusal, illegal
from elf_rules.state import State

_PLAYS = {p: Action("play", p) for p in product(range(len(VALUES)), pb.Side.values())}
_KINDS = {
    pb.PHASE_PREDICT: ("predict",),
    pb.PHASE_DEAL: ("deal",),
    pb.PHASE_CHALLENGE: ("challenge",),
    pb.PHASE_DUEL: ("play", "pass_turn"),
    pb.PHASE_AWARD: ("award",),
}


def waiting_for(state: State) -> list[int]:
    if state.phase == pb.PHASE_PREDICT:
        return [seat for seat, stones in enumerate(state.predictions) if not stones]
    return [] if state.turn is None else [state.turn]


def prompt_id(state: State, seat: int) -> int:
    """Names the seat's open decision, or is 0 if it has none.

    Predictions come in any order, so they are numbered by seat. Every later decision has the
    number that its move will have in the record.
    """
    if seat == state.turn:
        return len(state.moves) + 1
    return 0 if state.predictions[seat] else seat + 1


def earlier_answer(state: State, seat: int, prompt: int) -> Action | None:
    """How that prompt was decided, if it was this seat's. Others' answers may be secret."""
    if prompt == seat + 1 and state.predictions[seat]:
        return Action("predict", state.predictions[seat])
    if state.players < prompt <= len(state.moves) and state.moves[prompt - 1].seat == seat:
        return state.moves[prompt - 1].action
    return None


def default_action(state: State, seat: int) -> Action:
    match state.phase:
        case pb.PHASE_DUEL:
            opening = state.duel is not None and not state.duel.plays
            return Action("play", (state.hands[seat][0], pb.SIDE_FOR)) if opening else PASS
        case pb.PHASE_PREDICT:
            return Action("predict", (state.n // state.players,) * state.players)
        case pb.PHASE_DEAL:
            return Action("deal", even_deal(seat, state.players, state.n))
        case pb.PHASE_CHALLENGE:
            return CHALLENGE_MIDDLE
        case _:
            return Action("award", (seat,))


def even_deal(dealer: int, players: int, cards: int) -> tuple[int, ...]:
    """The receivers, if each gets one card in turn."""
    return tuple([(dealer + card) % players for card in range(cards)])


def dealer_can_open(hand: Sized, dealer: int, receivers: Sequence[int]) -> bool:
    """Whether the deal leaves the dealer a card, old or new, to open the duel with."""
    return len(hand) > 0 or dealer in receivers


def choices(state: State, seat: int) -> list[Action]:
    """Every legal move, each once. Empty for predicting and dealing, which have too many."""
    if state.phase == pb.PHASE_DUEL and state.duel is not None:
        cards = dict.fromkeys(state.hands[seat])  # A large table has the same card twice.
        plays = [_PLAYS[play] for play in product(cards, state.duel.sides(seat))]
        return [*plays, PASS] if state.duel.plays else plays
    if state.phase == pb.PHASE_CHALLENGE:
        holders = [holder for holder, stones in enumerate(state.stones) if stones]
        return [CHALLENGE_MIDDLE, *(Action("challenge", (holder,)) for holder in holders)]
    if state.phase == pb.PHASE_AWARD:
        return [Action("award", (receiver,)) for receiver in range(state.players)]
    return []


def check(state: State, seat: int, action: Action) -> None:
    """Refuses a move that the seat may not make now."""
    if not 0 <= seat < state.players or not prompt_id(state, seat):
        raise Refusal(pb.REASON_NO_SUCH_PROMPT, "It is not your turn. Wait for a prompt.")
    kind, numbers = action
    if kind not in _KINDS[state.phase]:
        raise illegal(f"The move must be {' or '.join(_KINDS[state.phase])} now, not {kind}.")
    if state.phase == pb.PHASE_DUEL and state.duel is not None:
        _check_duel(state.duel, state.hands[seat], seat, action)
    elif kind == "predict":
        _check_prediction(state, numbers)
    elif kind == "deal":
        _check_deal(state, seat, numbers)
    else:
        _check_seats(state, numbers)
        if kind == "challenge" and numbers and not state.stones[numbers[0]]:
            raise illegal(f"Seat {numbers[0]} has no stone. Challenge another, or the middle.")


def _check_prediction(state: State, stones: tuple[int, ...]) -> None:
    if len(stones) != state.players:
        raise illegal(f"Predict {state.players} numbers, one for each seat, not {len(stones)}.")
    if min(stones) < 0 or max(stones) > state.n:
        raise illegal(f"Each predicted number must be from 0 to {state.n}.")


def _check_deal(state: State, seat: int, receivers: tuple[int, ...]) -> None:
    if len(receivers) != state.n:
        raise illegal(f"Name {state.n} receivers, one for each card, not {len(receivers)}.")
    _check_seats(state, receivers)
    if not dealer_can_open(state.hands[seat], seat, receivers):
        raise illegal("You need a card to open the duel. Deal yourself at least one.")


def _check_duel(duel: Duel, hand: list[Card], seat: int, action: Action) -> None:
    if action == PASS:
        if not duel.plays:
            raise illegal("The challenger cannot pass now. Open the duel with a card.")
        return
    card, side = action.numbers
    if card not in hand:
        raise illegal("That card is not in your hand. Play one that is.")
    if side not in (pb.SIDE_FOR, pb.SIDE_AGAINST):
        raise illegal("The card needs a side: SIDE_FOR or SIDE_AGAINST.")
    if side not in duel.sides(seat):
        raise illegal("The challenger's cards always count for. Play it with SIDE_FOR.")


def _check_seats(state: State, seats: tuple[int, ...]) -> None:
    for seat in seats:
        if not 0 <= seat < state.players:
            raise illegal(f"There is no seat {seat}. Seats go from 0 to {state.players - 1}.")
