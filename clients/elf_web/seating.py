"""Finds a guest a table, and a seat there."""

from collections.abc import Iterable

from elf import v1 as pb
from elf_rules.names import fold
from elf_session.place import Place
from elf_session.tables import company, has_people, has_room, people_there
from elf_web.guests import Guest
from elf_web.site import Site

FIRST_TABLE = "elf"  # Where friends meet while there is no other.
SOLO = "solo-"  # Nobody is sent to a table whose name begins so.
PLACES_PER_GUEST = 5


def best_table(tables: Iterable[pb.Table], name: str = "") -> pb.Table | None:
    """One that misses that player; else where people wait, where they play, or one with room."""
    social = [t for t in tables if not t.name.startswith(SOLO) and (has_people(t) or has_room(t))]

    def rank(table: pb.Table) -> tuple[int, ...]:
        absent = [fold(each.name) for each in company(table) if not (each.connected or each.bot)]
        is_lively, is_open = people_there(table) > 0, has_room(table)
        if is_lively and fold(name) in absent:
            return (2,)
        is_on = is_lively or table.phase == pb.PHASE_WAITING
        return is_on, is_lively, has_people(table), is_open, people_there(table), len(table.players)

    return max(social, key=rank, default=None)


async def sit(site: Site, guest: Guest, place: Place, address: str, claim: bool) -> None:
    """Raises `Refused`."""
    async with site.connect() as connection:
        seat = await place.join(connection, claim)
    place.move_to(seat)
    site.guests.keep(guest, place)
    for oldest in guest.places[:-PLACES_PER_GUEST]:
        await site.evenings.at(guest, oldest, address).evening.leave()
