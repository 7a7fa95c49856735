"""What each character wins against plain bots of its level. Run it with the seats and the games."""

import sys

from elf_bots.catalog import load_strategy
from elf_bots.strategies.characters import CAST, played_by
from tests.strategies.evenings import evening, interval

if __name__ == "__main__":
    seats, games = map(int, sys.argv[1:3])
    for name in sys.argv[3:] or ("easy", "steady", "expert"):
        level = load_strategy(name)
        for character in CAST:
            kind = played_by(character, level)
            shares = [evening(kind, [level], seats, number, 1)[0] for number in range(games)]
            print(f"{name}, {character.__name__}: {interval(shares)}", flush=True)
