"""What a bot's author writes."""

from random import Random

from elf import v1 as pb


class Strategy:
    """Decides for one seat in one game. It is made with no arguments, anew for every game.

    It gets what a person at that seat gets: views and events, never the state.
    """

    random: Random
    """Set before the first call. Take all chance from it, and a seed repeats the game."""

    quick = False
    """Set this if `decide` takes well under a millisecond. Otherwise it runs in a thread."""

    def observe(self, event: pb.Event) -> None:
        """Gets each event once, in order, before any decision that comes after it."""

    def decide(self, view: pb.View) -> pb.Move:
        """Answers `view.prompt`."""
        return view.prompt.default_move


def new_strategy(kind: type[Strategy], seed: int | str | bytes | None = None) -> Strategy:
    strategy = kind()
    strategy.random = Random(seed)
    return strategy
