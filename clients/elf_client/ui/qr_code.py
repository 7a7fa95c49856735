"""The QR code for phones, beside a page."""

from collections.abc import Callable
from itertools import zip_longest

from elf_client.ui.charset import printable
from elf_client.ui.text import cell
from elf_session.qr import qr_lines
from elf_words.text import Line, Span, line

NARROWEST_PAGE = 44


def beside_code(
    link: str, draw: Callable[[int, int], list[Line]], width: int, height: int
) -> list[Line]:
    """Only the page, if there is no link, or the terminal cannot show the whole code."""
    code = qr_lines(link) if link and printable("▀▄█") == "▀▄█" else []
    left = min(width - len(code[0]) - 2, 80) if code else 0
    if left < NARROWEST_PAGE or height < len(code):
        return draw(width, height)
    rows = zip_longest(
        draw(left, height), [line(Span(row, "qr")) for row in code], fillvalue=line()
    )
    return [line(cell(page, left), "  ", part) for page, part in rows]
