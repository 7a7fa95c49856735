"""What the terminal can show. All text passes through `printable` on its way out."""

import codecs
import os
import sys
import unicodedata
from functools import lru_cache

from elf_words.language import symbols

_SUBSTITUTES = {
    **dict(zip("●─│·–←→↑↓“”„�×┌┐└┘╔╗╚╝═║✓✗", 'o-|--<>^v"""?x++++####=#+-', strict=True)),
    **{"…": "...", "ß": "ss", "ä": "ae", "ö": "oe", "ü": "ue", "Ä": "Ae", "Ö": "Oe", "Ü": "Ue"},
}
_CONTROLS = ("Cc", "Cs", "Zl", "Zp")
_DIRECTION_OVERRIDES = ("LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI")

_encoding = "utf-8"


def is_capable_terminal() -> bool:
    """Whether input and output are a terminal that can do more than lines."""
    ends = (stream and stream.isatty() for stream in (sys.stdin, sys.stdout))
    return all(ends) and os.environ.get("TERM") not in ("dumb", "unknown")


def terminal_encoding() -> str:
    """Python writes UTF-8 even in the C locale, where the terminal may not understand it."""
    env = os.environ.get
    set_by_python = sys.flags.utf8_mode and env("LC_CTYPE") in ("C.UTF-8", "C.utf8", "UTF-8")
    name = env("LC_ALL") or (None if set_by_python else env("LC_CTYPE")) or env("LANG")
    return "ascii" if name in ("C", "POSIX") else sys.stdout.encoding


def use_charset(encoding: str, plain: bool) -> None:
    global _encoding
    _encoding = codecs.lookup(encoding).name
    symbols.set(_encoding == "utf-8" and not plain)


def printable(text: str) -> str:
    """The text without anything that would steer the terminal, or that it cannot show."""
    return text if text.isascii() and text.isprintable() else _printable(text, _encoding)


def harmless(text: str) -> str:
    """The text with a mark for each character that would steer the terminal."""
    return "".join("�" if _steers(character) else character for character in text)


def _steers(character: str) -> bool:
    return (
        unicodedata.category(character) in _CONTROLS
        or unicodedata.bidirectional(character) in _DIRECTION_OVERRIDES
    )


@lru_cache(4096)
def _printable(text: str, encoding: str) -> str:
    return "".join(_character(character, encoding) for character in harmless(text))


def _character(character: str, encoding: str) -> str:
    if character.encode(encoding, "ignore"):
        return character
    unaccented = unicodedata.normalize("NFD", character).encode("ascii", "ignore").decode()
    return _SUBSTITUTES.get(character) or unaccented or "?"
