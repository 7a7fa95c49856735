"""What bots are called."""

import re

from elf_rules.names import NAME_LENGTH


def numbered(number: int, stem: str = "bot") -> str:
    suffix = f"-{number}"
    return stem[: NAME_LENGTH - len(suffix)] + suffix


def seat_name(seat: int) -> str:
    """It says nothing about the strategy, so copies of one cannot find each other by name."""
    return numbered(seat + 1)


def name_in_record(player: str, seat: int) -> str:
    """As many of the last words of an arena's player as fit in a name, and the seat."""
    words = re.findall(r"\w+", player.split(":", 1)[-1]) or ["bot"]
    while words[1:] and len(f"{'-'.join(words)}-{seat + 1}") > NAME_LENGTH:
        del words[0]
    return numbered(seat + 1, "-".join(words))
