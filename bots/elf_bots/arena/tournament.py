"""Who plays which game. It follows from the seed and the game's number, and from nothing else."""

import math
from collections import Counter
from dataclasses import dataclass
from hashlib import sha256

from elf import v1 as pb
from elf_rules.shuffle import fixed_seed, shuffle

COMMAND_PREFIX = "cmd:"


class ArenaError(Exception):
    """The tournament cannot go on. The text is a sentence for the user."""


@dataclass(frozen=True)
class Tournament:
    """Games count from 0. Each deal is played `seats` times, with the players one seat further."""

    players: tuple[str, ...]
    settings: pb.Settings  # With `seats` set.
    seed: int
    timeout: float = 10

    @property
    def seats(self) -> int:
        return self.settings.seats

    def name(self, player: int) -> str:
        return self.players[player]

    def labels(self) -> list[str]:
        """A player who is named again is a player of their own: steady, steady #2."""
        seen: Counter[str] = Counter()
        labels = []
        for player in self.players:
            seen[player] += 1
            labels.append(player if seen[player] == 1 else f"{player} #{seen[player]}")
        return labels

    def deal(self, game: int) -> int:
        return game // self.seats

    def table(self, game: int) -> str:
        return f"deal-{self.deal(game) + 1}"

    def deck_seed(self, game: int) -> bytes:
        """The seed that `elf-server --seed` gives the game's table."""
        return fixed_seed(self.seed, self.table(game))

    def bot_seed(self, game: int, seat: int) -> int:
        """A bot's own luck stays with the seat, as the cards do, so rotation cancels it too."""
        return int.from_bytes(self._hash("bot", self.deal(game), seat)[:4]) >> 1

    def lineup(self, game: int) -> list[int]:
        """The player in each seat, as an index into `players`.

        Players take the seats in turn from a shuffled queue. It is shuffled anew whenever all have
        had equally many seats.
        """
        deal, rotation = divmod(game, self.seats)
        count = len(self.players)
        block, within = divmod(deal, count // math.gcd(count, self.seats))
        queue = shuffle(range(count), self._hash("queue", block), 0)
        drawn = [queue[(within * self.seats + seat) % count] for seat in range(self.seats)]
        order = shuffle(drawn, self._hash("order", deal), 0)
        return [order[seat - rotation] for seat in range(self.seats)]

    def _hash(self, *purpose: object) -> bytes:
        return sha256(":".join(map(str, (*purpose, self.seed))).encode()).digest()
