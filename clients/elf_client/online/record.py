"""Fetches, checks and saves the record of a game that has just ended."""

import asyncio
from collections.abc import Iterable

from elf import v1 as pb
from elf_client.storage.records import save_record
from elf_sdk import Connection, Refused
from elf_words.language import _
from elf_words.result import check_shuffle

RECORD_SECONDS = 5  # The result waits no longer than this for the record.


async def keep_record(
    connection: Connection, view: pb.View, events: Iterable[pb.Event]
) -> tuple[pb.GameRecord | None, list[str]]:
    """Also gives a sentence on the shuffle and, if there is a record, one on where it is."""
    try:
        record = await asyncio.wait_for(connection.get_game(view.game_id), RECORD_SECONDS)
    except (Refused, TimeoutError):
        return None, [_("The server gave no record, so the shuffle is not checked.")]
    return record, [check_shuffle(record, view, events), save_record(record)]
