"""The record of a game that has just ended, and whether it fits what the person saw."""

import asyncio
from collections import deque
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from elf import v1 as pb
from elf_rules import RecordError, replay
from elf_rules.outlook import own_seat
from elf_sdk import Connection, Refused
from elf_words.result import NO_RECORD, SHUFFLE_CHECKED, SHUFFLE_WRONG

RECORD_SECONDS = 5  # The result waits no longer than this for the record,
EVENTS_A_SECOND = 10_000  # and a little longer for that of a very long game.


class Ending(NamedTuple):
    record: pb.GameRecord | None
    shuffle: str  # A sentence, yet to be translated.


async def fetch_ending(connection: Connection, view: pb.View, events: Sequence[pb.Event]) -> Ending:
    patience = RECORD_SECONDS + len(events) / EVENTS_A_SECOND
    try:
        async with asyncio.timeout(patience):
            record = await connection.get_game(view.game_id)
    except (Refused, TimeoutError):
        return Ending(None, NO_RECORD)
    fits = await asyncio.to_thread(shuffle_fits, record, view, events)
    return Ending(record, SHUFFLE_CHECKED if fits else SHUFFLE_WRONG)


def shuffle_fits(record: pb.GameRecord, view: pb.View, events: Sequence[pb.Event]) -> bool:
    """Whether the seed promised at the start gives the very cards that were seen."""
    was_shared = any(e.decided.carried and e.decided.motion == pb.MOTION_ADMIT for e in events)
    with suppress(RecordError):
        [game] = deque(replay(record), maxlen=1)
        true, seen = _cards_seen(game.events(own_seat(view))), _cards_seen(events)
        # While another had the seat, its cards were dealt to that other.
        is_same = len(true) == len(seen) and all(
            a == b or (was_shared and a[:2] == b[:2] and 2 in (len(a), len(b)))
            for a, b in zip(true, seen, strict=True)
        )
        return is_same and record.result == view.result
    return False


def _cards_seen(events: Iterable[pb.Event]) -> list[tuple[object, ...]]:
    """The commitment, and every card that was dealt to the viewer or played."""
    return [
        (event.started.commitment, *map(_face, [event.played.card, *event.dealt.cards]))
        for event in events
        if event.WhichOneof("kind") in ("started", "dealt", "played")
    ]


def _face(card: pb.Card) -> int:
    return card.rank * 10 + card.suit
