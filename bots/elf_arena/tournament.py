"""Who plays which game, with which cards. It follows from the seeds and the game's number."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from elf import v1 as pb
from elf_bots import seeds
from elf_bots.catalog import BUILT_IN, COMMAND_PREFIX
from elf_rules.shuffle import fixed_seed, shuffle

NEW, OLD = range(2)  # The two players that are compared.
MOST_GAMES = 10**7


class ArenaError(Exception):
    """The tournament cannot go on. The text is a sentence for the user."""


class Bot(NamedTuple):
    """A player: what to call it, and how to run it."""

    name: str
    player: str  # What `load_strategy` takes, or a command with its prefix.
    folder: str = ""  # Where it runs, if not in the arena's own.
    file: str = ""  # If it was named by its file.
    copy: str = ""  # Where the arena keeps its files, if it does not run in place.
    is_confined: bool = False
    preloads: tuple[str, ...] = ()

    @property
    def is_entry(self) -> bool:
        return bool(self.folder or self.file)

    @property
    def is_program(self) -> bool:
        return not self.file and self.player.startswith(COMMAND_PREFIX)

    @property
    def is_built_in(self) -> bool:
        is_ours = self.player in BUILT_IN or self.player.startswith("elf_bots.strategies.")
        return is_ours and not self.is_entry


class Stage(NamedTuple):
    """From `first_deal` on, only the first so many `players` are seated."""

    first_deal: int
    players: int
    catching_up: bool = False  # The last of them came late, and is in every deal.


def labelled(names: Iterable[str]) -> list[str]:
    """A player who is named again is a player of their own: steady, steady #2."""
    labels: dict[str, None] = {}
    seen: Counter[str] = Counter()
    for name in names:
        label = name
        while label in labels:
            seen[name] += 1
            label = f"{name} #{seen[name] + 1}"
        labels[label] = None
    return list(labels)


@dataclass(frozen=True)
class Tournament:
    """Games count from 0. Each deal is played `seats` times, with the players one seat further.

    In a comparison, each of those games is played twice: with NEW, and then with OLD in its place.
    In an exam, a deal is played once by each player after the field, so that none meets it twice.
    """

    bots: tuple[Bot, ...]
    settings: pb.Settings  # With `seats` set.
    seed: int
    timeout: float = 10
    memory: int = 1024
    is_comparison: bool = False
    field: int = 0  # In an exam, the first so many players are the field.
    stages: tuple[Stage, ...] = ()  # Empty unless someone came late.
    changes: tuple[int, ...] = ()  # By player: how often it has changed, or come late.
    later_seed: int = 0  # For the deals of those who have.
    absent: frozenset[int] = frozenset()  # They no longer load, so their games do not count.
    too_slow: frozenset[int] = frozenset()  # The stand-in plays for them from the start.
    private: tuple[str, ...] = ()  # Paths that no confined entry may read.

    @property
    def seats(self) -> int:
        return self.settings.seats

    @property
    def rivals(self) -> range:
        """Those who never meet, and take the same seat in turn."""
        return range(self.field, len(self.bots)) if self.field else range(2 * self.is_comparison)

    @property
    def games_in_a_deal(self) -> int:
        return (len(self.rivals) or 1) * (1 if self.field else self.seats)

    @property
    def has_unconfined(self) -> bool:
        present = (bot for player, bot in enumerate(self.bots) if player not in self.absent)
        return any(bot.is_entry and not bot.is_confined for bot in present)

    def labels(self) -> list[str]:
        return labelled(bot.name for bot in self.bots)

    def deal(self, game: int) -> int:
        return game // self.games_in_a_deal

    def table(self, game: int) -> str:
        return f"deal-{self.deal(game) + 1}"

    def game_id(self, game: int) -> str:
        return seeds.game_id(game + 1, (self.bot_seed(game, seat) for seat in range(self.seats)))

    def deck_seed(self, game: int) -> bytes:
        return fixed_seed(self._seed_of(game), self.table(game))

    def bot_seed(self, game: int, seat: int) -> int:
        return seeds.seat_seed(self._seed_of(game), self.deal(game), seat)

    def sharers(self, game: int) -> Iterable[int]:
        """If one of these changes, the game needs other cards: its record may be known by now."""
        return range(len(self.bots)) if self.rivals else self.lineup(game)

    def lineup(self, game: int) -> list[int]:
        """The player in each seat, as an index into `bots`."""
        deal, rotation = divmod(game, self.games_in_a_deal)
        count, seats = len(self.bots), self.seats
        if self.field:
            lineup = self._draw(range(self.field), seats - 1, 0, deal)
            lineup.insert(deal % seats, self.field + rotation)
            return lineup
        if self.is_comparison:
            rotation, version = divmod(rotation, 2)
            drawn = [version, *self._draw(range(2, count), seats - 1, 0, deal)]
        else:
            begun = [stage for stage in self.stages if stage.first_deal <= deal]
            first, count, late = begun[-1] if begun else Stage(0, count)
            drawn = [count - 1] * late + self._draw(range(count - late), seats - late, first, deal)
        order = _shuffled(tuple(drawn), self.seed, "order", deal)
        return [order[seat - rotation] for seat in range(seats)]

    def with_latecomers(self, early: int, games: int) -> "Tournament":
        """The players after the first `early` join after so many games.

        Had a player been there from the start, a part seats / players of all deals would be theirs,
        and the others would be just what has been played. So only that part is added.
        """
        stages = list(self.stages or [Stage(0, early)])
        deals = math.ceil(games / self.seats)
        for players in range(early + 1, len(self.bots) + 1):
            stages.append(Stage(deals, players, catching_up=True))
            deals += max(round(deals * self.seats / (players - self.seats)), 1)
        return replace(self, stages=(*stages, Stage(deals, len(self.bots))))

    def fewest_games(self) -> int:
        """With fewer, a latecomer would not have caught up."""
        return self.stages[-1].first_deal * self.seats if self.stages else 0

    def _seed_of(self, game: int) -> int:
        changes = self.changes and sum(self.changes[player] for player in self.sharers(game))
        return int.from_bytes(seeds.derived(self.later_seed, changes)) if changes else self.seed

    def _draw(self, players: range, seats: int, first_deal: int, deal: int) -> list[int]:
        """They come in turn from a queue, shuffled anew when all have had equally many seats."""
        count = len(players)
        block, within = divmod(deal - first_deal, count // math.gcd(count, seats))
        queue = _shuffled(players, self.seed, "queue", first_deal + block)
        return [queue[(within * seats + seat) % count] for seat in range(seats)]


@lru_cache(64)
def _shuffled(players: range | tuple[int, ...], seed: int, *purpose: object) -> list[int]:
    return shuffle(players, seeds.derived(seed, *purpose), 0)
