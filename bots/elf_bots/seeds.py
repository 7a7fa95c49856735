"""The chance that a strategy has in a tournament, so that `--retry` can give it the same."""

import re
from hashlib import sha256

from elf import v1 as pb


def seed_in_record(record: pb.GameRecord, seat: int) -> int | None:
    """That seat's `bot_seed`, if the game is an arena's."""
    found = re.fullmatch(r"arena-(\d+)-\d+ deal-(\d+)", f"{record.game_id} {record.table}")
    return seat_seed(int(found[1]), int(found[2]) - 1, seat) if found else None


def seat_seed(seed: int, deal: int, seat: int) -> int:
    """A bot's own luck stays with the seat, as the cards do, so rotation cancels it too."""
    return int.from_bytes(derived(seed, "bot", deal, seat)[:4]) >> 1


def derived(seed: int, *purpose: object) -> bytes:
    return sha256(":".join(map(str, (*purpose, seed))).encode()).digest()
