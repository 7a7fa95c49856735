"""A link as a QR code made of letters."""

from functools import lru_cache
from itertools import zip_longest


@lru_cache(4)
def qr_lines(link: str) -> list[str]:
    """For dark ink on a light ground. Each line holds two rows of the code."""
    import segno  # Here, because it would add a twentieth to the client's start.

    rows = list(segno.make_qr(link).matrix_iter(border=2))
    pairs = zip_longest(rows[::2], rows[1::2], fillvalue=[0] * len(rows))
    return ["".join(" ▄▀█"[2 * a + b] for a, b in zip(*pair, strict=True)) for pair in pairs]
