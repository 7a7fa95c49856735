"""Players' names, each in the colour of its seat, and names for bots."""

from collections.abc import Iterable, Sequence
from contextvars import copy_context

from elf import v1 as pb
from elf_words.language import LANGUAGES, _, use_language
from elf_words.text import Span


def seat_style(seat: int) -> str:
    return f"player-{seat}"


def name_span(names: Sequence[str], seat: int) -> Span:
    return Span(names[seat], seat_style(seat))


def names_of(view: pb.View) -> list[str]:
    return [player.name for player in view.players]


def bot_name(taken: Iterable[str]) -> str:
    """The first animal that nobody is called."""
    from elf_rules.names import fold  # The first screen must not wait for the rules.

    folded = {fold(name) for name in taken}
    names = (f"{name} {lap}" if lap > 1 else name for lap in range(1, 99) for name in _animals())
    return next(name for name in names if fold(name) not in folded)


def bot_number(name: str) -> int:
    """The place of its animal, in whichever language. Any other name gets a number too."""

    def animals_in(language: str) -> list[str]:
        use_language(language)
        return _animals()

    animal = name.partition(" ")[0]
    for language in LANGUAGES:
        if animal in (animals := copy_context().run(animals_in, language)):
            return animals.index(animal)
    return sum(map(ord, name))


def _animals() -> list[str]:
    return _(
        "Fox, Owl, Hare, Badger, Lynx, Otter, Raven, Stag, Wolf, Bear, Mole, Heron, Beaver, Toad, "
        "Swan, Marten, Boar, Finch, Weasel, Elk, Stork, Pike, Newt, Crane, Hawk, Mouse, Seal, "
        "Wren, Hedgehog"
    ).split(", ")


def initials(names: Sequence[str]) -> list[str]:
    """A letter for each, and a second where that tells two apart: Ba and Be, or M1 and M2."""
    short = []
    for seat, name in enumerate(names):
        first = name[:1].upper()
        alike = [
            other for at, other in enumerate(names) if at != seat and other[:1].upper() == first
        ]
        own = (c for at, c in enumerate(name) if at and all(o[at : at + 1] != c for o in alike))
        short.append(first + next(filter(str.isalnum, own), "") if alike else first)
    return [text if short.count(text) == 1 else str(seat + 1) for seat, text in enumerate(short)]
