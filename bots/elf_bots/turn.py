"""Every call into a strategy, so that its faults read the same at a table and in the arena."""

import traceback
from collections.abc import Callable, Iterable
from typing import TypeVar

from elf import v1 as pb
from elf_bots.fault import StrategyFault, describe_error
from elf_bots.strategy import Strategy, new_strategy, overrides
from elf_bots.talker import Talker
from elf_rules import Refusal, offers

T = TypeVar("T")

_interruption: BaseException | None = None


def make(kind: type[Strategy], seed: int | None, game: int = 0, bot: int = 0) -> Strategy:
    """A fresh strategy. One seed gives each bot in each game its own run of chance."""
    return _call(new_strategy, kind, None if seed is None else f"{seed}:{game}:{bot}")


def remind(strategy: Strategy, records: Iterable[bytes]) -> Strategy:
    """The records are encoded: an evening's take little room, and each strategy gets its own."""
    if overrides(strategy, "recall"):
        for record in records:
            _call(strategy.recall, pb.GameRecord.FromString(record))
    return strategy


def tell(strategy: Strategy, events: Iterable[pb.Event]) -> None:
    for event in events:
        _call(strategy.observe, event)


def ask(strategy: Strategy, view: pb.View) -> pb.Move:
    if not isinstance(move := _call(strategy.decide, view), pb.Move):
        raise StrategyFault(f"returned {type(move).__name__} from decide, not an elf.v1.Move.")
    return move


def ask_for_offer(strategy: Strategy, view: pb.View) -> pb.Offer | None:
    """Gives only an offer that the rules allow."""
    if view.settings.no_offers or not view.HasField("turn"):
        return None
    if (offer := _call(strategy.make_offer, view)) is None:
        return None
    if not isinstance(offer, pb.Offer):
        kind = type(offer).__name__
        raise StrategyFault(f"returned {kind} from make_offer, not an elf.v1.Offer or None.")
    try:
        offers.check_offer(view, view.seat, offer)
    except Refusal as refusal:
        if refusal.reason == pb.REASON_BAD_OFFER:
            raise StrategyFault(f"made a senseless offer. {refusal}") from None
        return None
    return offer


def ask_for_remarks(strategy: Strategy, view: pb.View) -> list[pb.Remark.ValueType]:
    return _call(strategy.remarks, view) if isinstance(strategy, Talker) else []


def ask_for_approach(strategy: Strategy, view: pb.View) -> pb.Offer | None:
    return _call(strategy.approach, view) if isinstance(strategy, Talker) else None


def ask_for_answer(strategy: Strategy, view: pb.View, offer: pb.Offer) -> bool:
    """An offer that can no longer be accepted is declined without asking."""
    try:
        offers.check_answer(view, view.seat, offer, accept=True)
    except Refusal:
        return False
    return bool(_call(strategy.answer_offer, view, offer))


def interrupt(error: BaseException) -> None:
    """For a signal's handler. It raises in a strategy that it finds running, and in all later."""
    global _interruption
    _interruption = error
    if any(frame.f_code is _call.__code__ for frame, _ in traceback.walk_stack(None)):
        raise error


def _call(function: Callable[..., T], *arguments: object) -> T:
    if _interruption:
        raise _interruption
    try:
        return function(*arguments)
    except BaseException as error:  # KeyboardInterrupt and CancelledError can be its own, too.
        if error is _interruption:
            raise
        raise StrategyFault(f"raised {describe_error(error)}") from error
