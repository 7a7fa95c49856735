"""Tables and players that these tests share."""

from random import Random

from elf import v1 as pb
from elf_bots.local_game import play_local_game
from elf_bots.strategies.expert import Expert
from elf_bots.strategies.random_play import RandomPlay
from elf_bots.strategy import new_strategy
from elf_rules import Game

# Between them, these reach every setting and the ends of its range.
ODD_TABLES = [
    pb.Settings(seats=3, stones=4, deck=pb.DECK_SKAT),
    pb.Settings(seats=3, stones=31, deck=pb.DECK_JOKERS, round_limit=7, sighted_deal=True),
    pb.Settings(seats=4, sighted_deal=True, tie=pb.TIE_CHALLENGER, first_challenger=6),
    pb.Settings(seats=5, scoring=pb.SCORING_SQUARED, round_limit=1),
    pb.Settings(seats=9, stones=13, deck=pb.DECK_SKAT, scoring=pb.SCORING_EXACT),
    pb.Settings(seats=30, round_limit=2),
]


def play(kinds, number, settings=None):
    """One game, which follows from `number`. An illegal move raises."""
    strategies = [new_strategy(kind, f"{number}:{seat}") for seat, kind in enumerate(kinds)]
    return play_local_game(settings or pb.Settings(), strategies, Random(number).randbytes(32))


def win_share(kind, field, games):
    """Of four-seat games against three drawn from the field, with `kind` in each seat in turn."""
    wins = 0
    for number in range(games):
        kinds = Random(number).choices(field, k=3)
        kinds.insert(number % 4, kind)
        winners = play(kinds, number).view().result.winners
        wins += (number % 4 in winners) / len(winners)
    return wins / games


def new_game(settings, number):
    return Game(
        settings, [f"p{seat}" for seat in range(settings.seats)], Random(number).randbytes(32)
    )


def moves(game, number, kind=RandomPlay):
    """Plays every seat. Yields each view, with the move that is made next."""
    player = new_strategy(kind, number)
    while waiting := game.waiting_for():
        view = game.view(waiting[0])
        move = player.decide(view)
        yield view, move
        game.apply(view.seat, move)


def told(game, seat, kind=Expert, seed=0):
    """A new strategy that has heard all that happened so far, as the client's hint has."""
    strategy = new_strategy(kind, seed)
    for event in game.events(seat):
        strategy.observe(event)
    return strategy
