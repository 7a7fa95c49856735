"""Every call into a strategy, so that its faults read the same at a table and in the arena."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from elf import v1 as pb
from elf_bots.fault import StrategyFault, describe_error
from elf_bots.strategy import Strategy, new_strategy

T = TypeVar("T")


def make(kind: type[Strategy], seed: int | None, game: int = 0, bot: int = 0) -> Strategy:
    """A fresh strategy. One seed gives each bot in each game its own run of chance."""
    return _call(new_strategy, kind, None if seed is None else f"{seed}:{game}:{bot}")


def tell(strategy: Strategy, events: Iterable[pb.Event]) -> None:
    for event in events:
        _call(strategy.observe, event)


def ask(strategy: Strategy, view: pb.View) -> pb.Move:
    if not isinstance(move := _call(strategy.decide, view), pb.Move):
        raise StrategyFault(f"returned {type(move).__name__} from decide, not an elf.v1.Move.")
    return move


def _call(function: Callable[..., T], *arguments: object) -> T:
    try:
        return function(*arguments)
    except (Exception, SystemExit) as error:
        raise StrategyFault(f"raised {describe_error(error)}") from error
