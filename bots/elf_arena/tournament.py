"""Who plays which game. It follows from the seed and the game's number, and from nothing else."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from elf import v1 as pb
from elf_bots.seeds import derived, seat_seed
from elf_rules.shuffle import fixed_seed, shuffle

COMMAND_PREFIX = "cmd:"
NEW, OLD = range(2)  # The two players that are compared.


class ArenaError(Exception):
    """The tournament cannot go on. The text is a sentence for the user."""


class Stage(NamedTuple):
    """From `first_deal` on, only the first so many `players` are seated."""

    first_deal: int
    players: int
    catching_up: bool = False  # The last of them came late, and is in every deal.


def labelled(names: Iterable[str]) -> list[str]:
    """A player who is named again is a player of their own: steady, steady #2."""
    seen: Counter[str] = Counter()
    labels = []
    for name in names:
        seen[name] += 1
        labels.append(name if seen[name] == 1 else f"{name} #{seen[name]}")
    return labels


@dataclass(frozen=True)
class Tournament:
    """Games count from 0. Each deal is played `seats` times, with the players one seat further.

    In a comparison, each of those games is played twice: with NEW, and then with OLD in its place.
    """

    players: tuple[str, ...]  # What `load_strategy` takes, or commands.
    settings: pb.Settings  # With `seats` set.
    seed: int
    timeout: float = 10
    names: tuple[str, ...] = ()  # This and the next go by player, or are empty.
    folders: tuple[str, ...] = ()
    is_comparison: bool = False
    stages: tuple[Stage, ...] = ()  # Empty unless someone came late.
    absent: frozenset[int] = frozenset()  # They no longer load, so their games do not count.
    too_slow: frozenset[int] = frozenset()  # The stand-in plays for them from the start.
    is_trial: bool = False  # It only finds out who can play.
    echo: bool = True  # What strategies print goes to standard error.

    @property
    def seats(self) -> int:
        return self.settings.seats

    @property
    def games_in_a_deal(self) -> int:
        return self.seats * (2 if self.is_comparison else 1)

    def name(self, player: int) -> str:
        return (self.names or self.players)[player]

    def folder(self, player: int) -> str:
        return self.folders[player] if self.folders else ""

    def labels(self) -> list[str]:
        return labelled(self.names or self.players)

    def deal(self, game: int) -> int:
        return game // self.games_in_a_deal

    def table(self, game: int) -> str:
        return f"deal-{self.deal(game) + 1}"

    def game_id(self, game: int) -> str:
        return f"arena-{self.seed}-{game + 1}"

    def deck_seed(self, game: int) -> bytes:
        """The seed that `elf-server --seed` gives the game's table."""
        return fixed_seed(self.seed, self.table(game))

    def bot_seed(self, game: int, seat: int) -> int:
        return seat_seed(self.seed, self.deal(game), seat)

    def lineup(self, game: int) -> list[int]:
        """The player in each seat, as an index into `players`."""
        deal, rotation = divmod(game, self.games_in_a_deal)
        count, seats = len(self.players), self.seats
        if self.is_comparison:
            rotation, version = divmod(rotation, 2)
            drawn = [version, *self._draw(range(2, count), seats - 1, 0, deal)]
        else:
            begun = [stage for stage in self.stages if stage.first_deal <= deal]
            first, count, late = begun[-1] if begun else Stage(0, count)
            drawn = [count - 1] * late + self._draw(range(count - late), seats - late, first, deal)
        order = shuffle(drawn, derived(self.seed, "order", deal), 0)
        return [order[seat - rotation] for seat in range(seats)]

    def with_latecomers(self, early: int, games: int) -> "Tournament":
        """The players after the first `early` join after so many games.

        Had a player been there from the start, a part seats / players of all deals would be theirs,
        and the others would be just what has been played. So only that part is added.
        """
        stages = list(self.stages or [Stage(0, early)])
        deals = math.ceil(games / self.seats)
        for players in range(early + 1, len(self.players) + 1):
            stages.append(Stage(deals, players, catching_up=True))
            deals += max(round(deals * self.seats / (players - self.seats)), 1)
        return replace(self, stages=(*stages, Stage(deals, len(self.players))))

    def fewest_games(self) -> int:
        """With fewer, a latecomer would not have caught up."""
        return self.stages[-1].first_deal * self.seats if self.stages else 0

    def _draw(self, players: range, seats: int, first_deal: int, deal: int) -> list[int]:
        """They come in turn from a queue, shuffled anew when all have had equally many seats."""
        count = len(players)
        block, within = divmod(deal - first_deal, count // math.gcd(count, seats))
        queue = shuffle(players, derived(self.seed, "queue", first_deal + block), 0)
        return [queue[(within * seats + seat) % count] for seat in range(seats)]
