"""What each character wins at four seats. Run it with a level and the plain opponents' level."""

import sys

from elf_bots.catalog import load_strategy
from elf_bots.strategies.characters import CAST, played_by
from tests.strategies.evenings import evening, interval

if __name__ == "__main__":
    level, field = map(load_strategy, sys.argv[1:])
    for kind in [played_by(character, level) for character in CAST] + [level] * (level != field):
        shares = [evening(kind, [field], 4, number, 1)[0] for number in range(300)]
        print(f"{kind.__name__} against {field.__name__}: {interval(shares)}", flush=True)
