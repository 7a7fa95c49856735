"""Chooses a step: the network names the likely ones, and imagined games decide among them."""

from collections.abc import Callable, Mapping
from random import Random

from elf_bots.strategies.expert.features import Features
from elf_bots.strategies.expert.imagined_game import ImaginedGame, Stakes
from elf_bots.strategies.expert.network import Opinion
from elf_bots.strategies.expert.notes import Notes
from elf_bots.strategies.expert.position import Position
from elf_bots.strategies.expert.race import Budget, best_of
from elf_bots.strategies.expert.rival import Rival
from elf_bots.strategies.expert.steps import Step, worth_trying
from elf_bots.strategies.expert.suspects import Suspects
from elf_bots.strategies.expert.tracker import Tracker
from elf_bots.strategies.expert.traits import STAND_IN

_MOST_CANDIDATES = 3
_HOPELESS = 4.0  # A step is not tried if its log chance is this far below the best.
_HEAD_START = 1.0  # In imagined wins, for each unit of log chance.
_TRIES = 4  # To improve each suspect, before each imagined game.
_OPINION_WORK = 250  # Asking the network takes as long as this many imagined moves.


def likely_steps(position: Position, notes: Notes, stakes: Stakes) -> dict[Step, float]:
    """With their log chances, best first."""
    steps = worth_trying(position)
    features = Features(position, notes, stakes.prediction, stakes.scoring)
    chances = Opinion(features.of_position()).log_chances(list(map(features.of_step, steps)))
    ranked = sorted(zip(steps, chances, strict=True), key=lambda entry: -entry[1])
    floor = ranked[0][1] - _HOPELESS
    return {step: chance for step, chance in ranked[:_MOST_CANDIDATES] if chance > floor}


def look_ahead(
    candidates: Mapping[Step, float],
    stakes: Stakes,
    tracker: Tracker,
    suspects: Mapping[int, Suspects],
    lay_out: Callable[[Random], Position],
    random: Random,
    budget: Budget,
) -> Step:
    """Each candidate is played up to our next choice, where the network says what it is worth."""
    for seat, each in suspects.items():
        each.confront(tracker.deeds[seat])
    luck = Random(0)  # Seeded anew for each imagined game.

    def try_all(running: list[Step]) -> list[float]:
        position, rivals = lay_out(random), {}
        for seat, each in suspects.items():
            suspect, moves = each.draw(_TRIES)
            traits = suspect.traits | STAND_IN if tracker.absent[seat] else suspect.traits
            rivals[seat] = Rival(traits, suspect.prediction, luck)
            budget.spent += moves + 5 * _TRIES
        seed, scores = random.random(), []
        for step in running:
            luck.seed(seed)  # So candidates differ by their merit more than by chance.
            game = ImaginedGame(position.copy(), tracker.notes.copy(), stakes, rivals)
            game.take(step)
            scores.append(_worth(game))
            budget.spent += (game.moves + position.seats) * position.seats // 2
            budget.spent += _OPINION_WORK * bool(game.steps)
        return scores

    head_starts = [_HEAD_START * chance for chance in candidates.values()]
    return best_of(list(candidates), try_all, budget, head_starts)


def _worth(game: ImaginedGame) -> float:
    if not game.steps:
        return game.result()[1]
    return Opinion(game.features().of_position()).worth(game.secrets())
