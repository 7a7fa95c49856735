"""A link as a QR code made of letters."""

from functools import lru_cache
from io import StringIO


@lru_cache(4)
def qr_lines(link: str) -> list[str]:
    """For light ink on a dark ground."""
    import segno  # Here, because it would add a twentieth to the terminal's start.

    segno.make_qr(link).terminal(out := StringIO(), border=2, compact=True)
    return out.getvalue().splitlines()
