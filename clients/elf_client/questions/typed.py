"""Numbers and names, as people type them."""

import re
from collections.abc import Sequence

from elf_rules.names import fold
from elf_session.errors import Mistake
from elf_words.language import _


def read_numbers(text: str, count: int, lowest: int, highest: int) -> list[int]:
    """Reads "3 4 4", "3,4,4", "(3, 4, 4)" and the like."""
    if re.fullmatch(r"[\d\s,;/()\[\]]+\.?", text) and not re.search(r"\d{5}", text):
        numbers = [int(number) for number in re.findall(r"\d+", text)]
        if len(numbers) == count and lowest <= min(numbers) and max(numbers) <= highest:
            return numbers
    mistake = _("That must be {count} numbers, each from {lowest} to {highest}.")
    raise Mistake(mistake.format(count=count, lowest=lowest, highest=highest))


def find_name(text: str, names: Sequence[str]) -> int | None:
    """The seat with that name, or the only one whose name begins so."""
    wanted = fold(text)
    folded = [fold(name) for name in names]
    if wanted in folded:
        return folded.index(wanted)
    seats = [seat for seat, name in enumerate(folded) if name.startswith(wanted)]
    return seats[0] if len(seats) == 1 and len(wanted) > 1 else None


def read_seat(text: str, names: Sequence[str], own: int) -> int:
    """A seat's number from 1, a name, or "me"."""
    numbers = [str(seat + 1) for seat in range(len(names))]
    if text in numbers:
        return numbers.index(text)
    if text.casefold() in ("me", _("me")) and text not in names:
        return own
    seat = find_name(text, names)
    if seat is None:
        raise Mistake(_("Nobody here has that name or number."))
    return seat
