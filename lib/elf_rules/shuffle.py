"""A shuffle that anyone can check with nothing but SHA-256."""

from collections.abc import Sequence
from hashlib import sha256

SEED_BYTES = 32
LOT = 0xFFFFFFFF  # The shuffle that draws the first challenger. 0 is the deck, r is after round r.


def shuffle(items: Sequence[int], seed: bytes, k: int) -> list[int]:
    """Sorts the items by SHA-256(seed, k, position), the numbers as 4 bytes big-endian."""
    prefix = seed + k.to_bytes(4, "big")
    keys = [sha256(prefix + i.to_bytes(4, "big")).digest() for i in range(len(items))]
    return [item for _, item in sorted(zip(keys, items, strict=True))]


def commit_to(seed: bytes) -> bytes:
    return sha256(seed).digest()


def fixed_seed(number: int, table: str) -> bytes:
    """The seed of that table's games under `elf-server --seed NUMBER`."""
    return sha256(f"{number}:{table}".encode()).digest()
