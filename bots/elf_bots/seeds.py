"""The chance that a bot has in a tournament, so that `--retry` can give it the same."""

import re
from collections.abc import Iterable
from hashlib import sha256

from elf import v1 as pb


def game_id(number: int, seat_seeds: Iterable[int]) -> str:
    """It tells each seat's chance in this game, and nothing about any other deal."""
    return f"arena-game-{number}-" + "".join(f"{seed:08x}" for seed in seat_seeds)


def seed_in_record(record: pb.GameRecord, seat: int) -> int | None:
    """That seat's `seat_seed`, if the game is an arena's. In 0.1 the id held the whole seed."""
    if found := re.fullmatch(
        rf"arena-game-\d+-(?:\w{{8}}){{{seat}}}([0-9a-f]{{8}})\w*", record.game_id
    ):
        return int(found[1], 16)
    found = re.fullmatch(
        r"arena-(\d{1,999})-\d+ deal-(\d{1,9})", f"{record.game_id} {record.table}"
    )
    return seat_seed(int(found[1]), int(found[2]) - 1, seat) if found else None


def seat_seed(seed: int, deal: int, seat: int) -> int:
    """A bot's own luck stays with the seat, as the cards do, so rotation cancels it too."""
    return int.from_bytes(derived(seed, "bot", deal, seat)[:4]) >> 1


def derived(seed: int, *purpose: object) -> bytes:
    return sha256(":".join(map(str, (*purpose, seed))).encode()).digest()
