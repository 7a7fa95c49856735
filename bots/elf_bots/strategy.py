"""What a bot's author writes."""

from random import Random

from elf import v1 as pb

ANSWER_SECONDS = 1.0  # How long a strategy's move waits for the answer to its offer.
EXIT_SECONDS = 2.0  # How long a program has to exit after its game.


class Strategy:
    """Decides for one seat in one game. It is made with no arguments, anew for every game.

    It gets what a person at that seat gets: views and events, never the state.
    """

    random: Random
    """Set before the first call. Take all chance from it, and a seed repeats the game."""

    quick = False
    """Set this if `decide` takes well under a millisecond. Otherwise it runs in a thread."""

    def recall(self, record: pb.GameRecord) -> None:
        """Before the game, gets each earlier game of this evening, oldest first.

        Seats and players may have changed since, so go by names. The arena and the ladder never
        call it.
        """

    def observe(self, event: pb.Event) -> None:
        """Gets each event once, in order, before any decision that comes after it."""

    def decide(self, view: pb.View) -> pb.Move:
        """Answers `view.prompt`."""
        return view.prompt.default_move

    def make_offer(self, view: pb.View) -> pb.Offer | None:
        """Is asked before `decide`, once the rounds have begun. Set `give`, `ask` and `to_seat`.

        An offer that the rules refuse just now is dropped. One that is still open is withdrawn
        before a move that would break it.
        """
        return None

    def answer_offer(self, view: pb.View, offer: pb.Offer) -> bool:
        """Whether to accept an offer that is open to this seat. By default it hears none."""
        return False


def overrides(strategy: Strategy, method: str) -> bool:
    return getattr(getattr(strategy, method), "__func__", None) is not getattr(Strategy, method)


def hears_offers(strategy: Strategy) -> bool:
    """One that only makes offers must hear the answers, and declines what it is offered."""
    return overrides(strategy, "answer_offer") or overrides(strategy, "make_offer")


def new_strategy(kind: type[Strategy], seed: int | str | bytes | None = None) -> Strategy:
    strategy = kind()
    strategy.random = Random(seed)
    return strategy
