"""The prediction: from the book if it has this table, and otherwise from a search."""

from collections.abc import Sequence
from random import Random

from elf import v1 as pb
from elf_bots.strategies.expert import tuned
from elf_bots.strategies.expert.hidden_cards import shuffled
from elf_bots.strategies.expert.imagined_game import Stakes
from elf_bots.strategies.expert.position import OVER, Position
from elf_bots.strategies.expert.race import Budget, best_of
from elf_bots.strategies.expert.rival import Rival
from elf_bots.strategies.expert.tracker import card_values
from elf_bots.strategies.expert.traits import PLANNER, draw_traits
from elf_bots.strategies.tactics import spread
from elf_rules.settings import in_force

_HORIZON = 20  # Rounds. An imagined game that lasts longer is scored as it stands then.


def from_book(settings: pb.Settings, seat: int, random: Random) -> list[int] | None:
    """One of the best at random. The book is for games of the usual length."""
    openings = tuned.load("openings").get(str(settings.seats))
    usual = in_force(pb.Settings(), settings.seats).stones
    short = settings.deck == pb.DECK_SKAT or settings.round_limit < usual
    if openings is None or settings.stones != usual or short:
        return None
    return rotated(random.choice(openings), seat)


def rotated(opening: Sequence[int], seat: int) -> list[int]:
    """An opening starts at our own seat, and a prediction at seat 0."""
    return [opening[each - seat] for each in range(len(opening))]


def search(settings: pb.Settings, seat: int, random: Random, budget: Budget) -> list[int]:
    """The network is too slow for whole games, so here a planner plays our seat."""
    values, seats = card_values(settings), settings.seats

    def try_all(predictions: list[list[int]]) -> list[float]:
        given = settings.HasField("first_challenger")
        first = settings.first_challenger % seats if given else random.randrange(seats)
        start, luck = Position(settings, shuffled(values, random), first), Random(random.random())
        start.round_limit = min(start.round_limit, _HORIZON)
        players = [Rival.at(start, each, draw_traits(luck), luck) for each in range(seats)]
        others = [player.prediction for player in players if player is not players[seat]]
        seed, scores = random.random(), []
        for prediction in predictions:
            luck.seed(seed)
            position, players[seat] = start.copy(), Rival(PLANNER, prediction, luck)
            while position.phase != OVER:
                players[position.turn].decide(position).make(position)
                budget.spent += 1
            scores.append(Stakes(seat, prediction, settings.scoring).result(position, others)[1])
            budget.spent += 2 * seats
        return scores

    return best_of(_plausible(settings, seat), try_all, budget)


def _plausible(settings: pb.Settings, seat: int) -> list[list[int]]:
    """Some stones spread evenly, and perhaps one more for the seat before ours."""
    most = min(settings.stones, settings.round_limit)
    backwards = [(seat - step) % settings.seats for step in range(1, settings.seats + 1)]
    predictions: list[list[int]] = []
    for total in (4, 3, 5, 2, 6, 1, 0, 8):
        even, lopsided = spread(total, backwards), spread(total, backwards)
        lopsided[backwards[0]] += 1
        predictions += [
            each for each in (lopsided, even) if sum(each) <= most and each not in predictions
        ]
    return predictions
