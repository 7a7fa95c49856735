"""Keeps an evening's seat and its games in the player's files."""

import asyncio
from contextlib import suppress

from elf import v1 as pb
from elf_client.storage.placings import save_placing
from elf_client.storage.records import save_record
from elf_client.storage.seats import SavedSeat, save_seat
from elf_session.files import why
from elf_session.past_games import Placing
from elf_session.place import Keeper, Place
from elf_words.language import _


class FileKeeper(Keeper):
    def __init__(
        self, place: Place, address: str, way_back: dict[str, object], saved: SavedSeat | None
    ) -> None:
        """A seat is saved with `address` and `way_back`. With no address it is not."""
        self.place = place
        self.remarks: list[str] = []  # For the waiting table.
        self.records: list[str] = []  # Where each game's record is, or why it is not.
        self._address, self._way_back, self._saved = address, way_back, saved

    @property
    def is_saved(self) -> bool:
        return self._saved is not None

    def save(self) -> None:
        place = self.place
        bots = {name: token for name, token in place.bots.items() if token}
        if not place.token:
            self.forget()
        elif self._saved:
            with suppress(OSError):  # Then the stand-in plays after a quit.
                self._saved.note(table=place.table, token=place.token, bots=bots, level=place.level)
        elif self._address and not place.watch:
            try:
                more = self._way_back | {"bots": bots, "level": place.level}
                self._saved = save_seat(self._address, place.name, place.table, place.token, **more)
            except OSError as error:
                text = _("Cannot save your seat ({why}), so you cannot return after a quit.")
                self.remarks.append(text.format(why=why(error)))
                self._address = ""

    async def keep_game(self, record: pb.GameRecord, placing: Placing | None) -> None:
        self.records.append(await asyncio.to_thread(save_record, record))
        if placing:
            save_placing(record, placing)

    def forget(self) -> None:
        if self._saved:
            self._saved.forget()
        self._saved, self._address = None, ""

    def release(self) -> None:
        if self._saved:
            self._saved.release()
