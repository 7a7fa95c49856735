"""The paging of lists. A page token is the row number at which the last page ended."""

from elf import v1 as pb
from elf_rules import Refusal
from elf_server import limits


def read_page(page_size: int, page_token: str) -> tuple[int, int | None]:
    """How many to list, and where the last page ended."""
    if page_size < 0:
        raise Refusal(pb.REASON_BAD_PAGE, "page_size is negative. Leave it unset, or give a size.")
    if page_token and not (page_token.isascii() and page_token.isdigit() and len(page_token) < 18):
        raise Refusal(pb.REASON_BAD_PAGE, "page_token is not from this server. Start without one.")
    size = min(page_size or limits.DEFAULT_PAGE, limits.LARGEST_PAGE)
    return size, int(page_token) if page_token else None
