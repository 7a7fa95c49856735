"""Fetches, checks and saves the record of a game that has just ended."""

import asyncio
from collections.abc import Mapping

from elf import v1 as pb
from elf_client.online.stream import SeatStream
from elf_client.storage.placings import save_placing
from elf_client.storage.records import save_record
from elf_sdk import Connection, Refused
from elf_words.language import _
from elf_words.past_games import placing_of
from elf_words.result import check_shuffle

RECORD_SECONDS = 5  # The result waits no longer than this for the record,
EVENTS_A_SECOND = 10_000  # and a little longer for that of a very long game.


async def keep_record(
    connection: Connection, view: pb.View, stream: SeatStream, levels: Mapping[str, str]
) -> tuple[pb.GameRecord | None, list[str]]:
    """Also gives a sentence on the shuffle and, if there is a record, one on where it is."""
    patience = RECORD_SECONDS + len(stream.events) / EVENTS_A_SECOND
    try:
        record = await asyncio.wait_for(connection.get_game(view.game_id), patience)
    except (Refused, TimeoutError):
        return None, [_("The server gave no record, so the shuffle is not checked.")]
    saved = await asyncio.to_thread(save_record, record)
    if view.HasField("seat") and record.result == view.result:
        save_placing(record, placing_of(record, view.seat, levels))
    seen = view, stream.events, stream.may_have_gaps
    return record, [await asyncio.to_thread(check_shuffle, record, *seen), saved]
