"""Finds a guest a table, and a seat there."""

from collections.abc import Iterable

from elf import v1 as pb
from elf_sdk import Connection, Refused, Seat
from elf_web.errors import Mistake
from elf_web.guests import Guest, Place
from elf_web.site import Site
from elf_words.language import _
from elf_words.tables import has_people, has_room

FIRST_TABLE = "elf"  # Where friends meet while there is no other.
SOLO = "solo-"  # Nobody is sent to a table whose name begins so.
PLACES_PER_GUEST = 5


def is_lively(table: pb.Table | pb.View) -> bool:
    return any(player.connected and not player.bot for player in table.players)


def best_table(tables: Iterable[pb.Table]) -> pb.Table | None:
    """One where people wait, or else one where they play, or else one with room."""
    social = [t for t in tables if not t.name.startswith(SOLO) and (has_people(t) or has_room(t))]

    def rank(table: pb.Table) -> tuple[bool, ...]:
        return is_lively(table), has_people(table), has_room(table), bool(table.players)

    return max(social, key=rank, default=None)


async def sit(site: Site, connection: Connection, guest: Guest, place: Place) -> None:
    """Takes a seat, or else a place to watch from. It makes the table if need be."""
    seat = await _join(connection, place)
    for name in place.bots:
        place.bots[name] = ""
    if seat.table != place.table and guest.place_at(seat.table) not in (None, place):
        await seat.leave()  # The server takes two spellings for one table.
        raise Mistake(_("You already have a place at the table {table}.").format(table=seat.table))
    place.table = seat.table
    site.guests.move(guest, place, seat.token)
    for oldest in guest.places[:-PLACES_PER_GUEST]:
        await leave(site, connection, guest, oldest)


async def leave(site: Site, connection: Connection, guest: Guest, place: Place) -> None:
    """Bots leave first, or they might start a game alone. Others may play on with them."""
    token = place.token
    site.guests.move(guest, place, "")
    if place.bots:
        tables = [table for table in await connection.list_tables() if table.name == place.table]
        people = sum(not player.bot for table in tables for player in table.players)
        if people < 2 or tables[0].phase == pb.PHASE_WAITING:
            await site.bots.unseat(guest, place, list(place.bots))
    await connection.seat(token).leave()


async def _join(connection: Connection, place: Place) -> Seat:
    settings = pb.Settings.FromString(bytes.fromhex(place.settings))
    try:
        return await connection.join(
            place.name, place.table, spectator=place.watch, create=None if place.watch else settings
        )
    except Refused as refused:
        if refused.reason not in (pb.REASON_GAME_STARTED, pb.REASON_TABLE_FULL):
            raise
        return await connection.join(place.name, place.table, spectator=True)
