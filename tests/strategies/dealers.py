"""`steady`'s moves, with other morals. Run this to see what talking is worth."""

import statistics

from elf_bots.strategies.steady import Steady
from elf_bots.strategy import Strategy
from elf_rules import offers
from tests.rules.positions import AGAINST, FOR, award_to, offer, random_offer, take_side
from tests.strategies.tables import play


class Silent(Steady):
    make_offer, answer_offer = Strategy.make_offer, Strategy.answer_offer


class Liar(Steady):
    """It promises the stone to anyone who backs it, accepts all, and plays as if it had not."""

    decide = Steady.choose

    def make_offer(self, view):
        return offer(award_to(), take_side(FOR if view.seat == view.challenger else AGAINST))

    def answer_offer(self, view, offer):
        return True


class Chatterbox(Steady):
    """Offers of every kind, so that the others have all of them to answer. It breaks none."""

    def make_offer(self, view):
        proposal = random_offer(view, self.random)
        proposal.to_seat = (view.seat + 1 + view.round % 2) % len(view.players)
        return proposal if proposal.HasField("ask") and not offers.duties(view, view.seat) else None


def wins(kind, games):
    """Its share of each game against three `steady`, in the same deals for every kind."""
    shares = []
    for number in range(games):
        kinds = [Steady] * 3
        kinds.insert(number % 4, kind)
        winners = play(kinds, number).view().result.winners
        shares.append((number % 4 in winners) / len(winners))
    return shares


if __name__ == "__main__":
    silent = wins(Silent, 2000)
    print(f"silent: {statistics.mean(silent):.1%}")
    for kind in Steady, Liar:
        gains = [a - b for a, b in zip(wins(kind, 2000), silent, strict=True)]
        margin = 1.96 * statistics.stdev(gains) / len(gains) ** 0.5
        print(f"{kind.__name__}: {100 * statistics.mean(gains):+.1f} ± {100 * margin:.1f} points")
