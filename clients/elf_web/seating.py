"""Finds a guest a table, and a seat there."""

from collections.abc import Iterable

from elf import v1 as pb
from elf_session.place import Place
from elf_session.tables import has_people, has_room
from elf_web.guests import Guest
from elf_web.site import Site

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


async def sit(site: Site, guest: Guest, place: Place, address: str) -> None:
    """Raises `Refused`."""
    async with site.connect() as connection:
        seat = await place.join(connection)
    place.move_to(seat)
    site.guests.keep(guest, place)
    for oldest in guest.places[:-PLACES_PER_GUEST]:
        await site.evenings.at(guest, oldest, address).evening.leave()
