"""The prediction: from the book if it has this table, and otherwise from a search."""

from collections.abc import Callable, Sequence
from itertools import product
from random import Random

from elf import v1 as pb
from elf_bots.strategies.expert import tuned
from elf_bots.strategies.expert.belief import beliefs_about_others
from elf_bots.strategies.expert.character import OwnCharacter
from elf_bots.strategies.expert.hidden_cards import shuffled
from elf_bots.strategies.expert.lookahead import Lookahead
from elf_bots.strategies.expert.position import Position
from elf_bots.strategies.expert.race import Budget, best_of
from elf_bots.strategies.expert.tracker import card_values
from elf_bots.strategies.tactics import spread


def book_key(settings: pb.Settings) -> str:
    deck, scoring = pb.Deck.Name(settings.deck), pb.Scoring.Name(settings.scoring)
    return f"{settings.seats} seats, {settings.stones} stones, {deck}, {scoring}"


def from_book(settings: pb.Settings, seat: int, random: Random) -> list[int] | None:
    """One of the best few at random, or others would soon know it. Each starts at our seat."""
    openings = tuned.load("openings").get(book_key(settings))
    if openings is None or settings.round_limit < settings.stones:
        return None
    return rotated(random.choice(openings), seat)


def rotated(opening: Sequence[int], seat: int) -> list[int]:
    return [opening[(each - seat) % len(opening)] for each in range(len(opening))]


def plausible(settings: pb.Settings) -> list[tuple[int, ...]]:
    """Openings that give us some stones, and spread some over the seats after ours."""
    most = min(settings.stones, settings.round_limit)
    others = settings.seats - 1
    totals = sorted({0, 1, 2, 3, 4, 6, others, 2 * others})
    return [
        (own, *spread(total, range(others)))
        for own, total in product((2, 3, 1, 4, 0, 5), totals)
        if own + total <= most + 1
    ]


def new_games(settings: pb.Settings) -> Callable[[Random], Position]:
    values = card_values(settings)

    def lay_out(random: Random) -> Position:
        given = settings.HasField("first_challenger")
        first = settings.first_challenger if given else random.randrange(settings.seats)
        return Position(settings, shuffled(values, random), first % settings.seats)

    return lay_out


def search(settings: pb.Settings, seat: int, random: Random, budget: Budget) -> Sequence[int]:
    lookahead = Lookahead(settings, seat, beliefs_about_others(settings, seat), random, budget)
    lay_out = new_games(settings)

    def try_all(characters: list[OwnCharacter]) -> list[float]:
        world = lookahead.imagine(lay_out)
        return [lookahead.score(world, own) for own in characters]

    openings = [rotated(opening, seat) for opening in plausible(settings)]
    return best_of(list(map(lookahead.own_character, openings)), try_all, budget).prediction
