"""Characters for the clients' named bots. Each can be played at any level."""

from elf_bots.strategies.characters.cast import Grudging, Hoarder, Loyal, Swindler
from elf_bots.strategies.characters.character import Character
from elf_bots.strategy import Strategy
from elf_words.names import bot_number

CAST: tuple[type[Character], ...] = Swindler, Loyal, Hoarder, Grudging  # Fox, Owl, Hare, Badger.


def character_of(name: str) -> type[Character]:
    return CAST[bot_number(name) % len(CAST)]


def played_by(character: type[Character], level: type[Strategy]) -> type[Strategy]:
    return type(f"{character.__name__}{level.__name__}", (character, level), {})
