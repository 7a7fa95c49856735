"""Every call into a strategy, so that its faults read the same at a table and in the arena."""

from collections.abc import Iterable

from elf import v1 as pb
from elf_bots import fault
from elf_bots.strategy import Strategy, new_strategy


def make(kind: type[Strategy], seed: int | None, game: int = 0, bot: int = 0) -> Strategy:
    """A fresh strategy. One seed gives each bot in each game its own run of chance."""
    try:
        return new_strategy(kind, None if seed is None else f"{seed}:{game}:{bot}")
    except (Exception, SystemExit) as error:
        raise fault.raised(error) from error


def tell(strategy: Strategy, events: Iterable[pb.Event]) -> None:
    try:
        for event in events:
            strategy.observe(event)
    except (Exception, SystemExit) as error:
        raise fault.raised(error) from error


def ask(strategy: Strategy, view: pb.View) -> pb.Move:
    try:
        move = strategy.decide(view)
    except (Exception, SystemExit) as error:
        raise fault.raised(error) from error
    if not isinstance(move, pb.Move):
        raise fault.not_a_move(move)
    return move
